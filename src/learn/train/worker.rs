//! One thread's share of a batch, or of a test.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::activity::Activity;
use super::loss::Losses;
use super::model::Pass;
use super::sample::{Boards, Example, Sample};
use crate::eval::net::inputs::ROWS;
use crate::eval::net::simd::{Backend, with_simd};
use crate::eval::net::weights::Weights;

/// The examples of a batch that the running means are taken from.
const WATCHED: usize = 16;

pub struct Worker {
    boards: Boards,
    examples: Vec<Example>,
    /// How many of the examples are filled, and which rows they use.
    filled: usize,
    pub touched: Vec<bool>,
    pass: Pass,
    pub gradient: Weights<f32>,
}

impl Worker {
    pub fn new(examples: usize) -> Self {
        Self {
            boards: Boards::default(),
            examples: std::iter::repeat_with(Example::new).take(examples).collect(),
            filled: 0,
            touched: vec![false; ROWS],
            pass: Pass::new(),
            gradient: Weights::zeroed(),
        }
    }

    pub fn draw(&mut self, samples: &[Sample<'_>], rng: &mut impl Rng) {
        self.filled = 0;
        self.touched.fill(false);
        for _ in 0..self.examples.len() {
            let (example, sample) = (&mut self.examples[self.filled], samples.choose(rng));
            if sample.is_some_and(|&sample| self.boards.fill(example, sample, rng)) {
                example.rows().for_each(|row| self.touched[usize::from(row)] = true);
                self.filled += 1;
            }
        }
    }

    /// Adds up the gradient of the examples drawn, and returns the activity on the first few.
    pub fn learn(&mut self, weights: &Weights<f32>) -> Box<Activity> {
        let mut activity = Activity::new();
        for (index, example) in self.examples[..self.filled].iter().enumerate() {
            run(&mut self.pass, weights, example, Some(&mut self.gradient));
            if index < WATCHED {
                self.pass.record(&mut activity);
            }
        }
        activity
    }

    pub fn probe(&mut self, weights: &Weights<f32>, samples: &[Sample<'_>]) -> Box<Activity> {
        let mut activity = Activity::new();
        self.test(weights, samples, |pass, _| pass.record(&mut activity));
        activity
    }

    /// The same samples always give the same examples. `inspect` sees each after its pass.
    pub fn test(
        &mut self,
        weights: &Weights<f32>,
        samples: &[Sample<'_>],
        mut inspect: impl FnMut(&Pass, &Example),
    ) -> Losses {
        let (mut rng, mut losses) = (Xoshiro256PlusPlus::seed_from_u64(0), Losses::default());
        let example = &mut Example::new();
        for &sample in samples {
            if self.boards.fill(example, sample, &mut rng) {
                losses = losses + run(&mut self.pass, weights, example, None);
                inspect(&self.pass, example);
            }
        }
        losses
    }
}

#[inline(never)]
pub fn run(
    pass: &mut Pass,
    weights: &Weights<f32>,
    example: &Example,
    gradient: Option<&mut Weights<f32>>,
) -> Losses {
    with_simd!(Backend::widest(), |_simd| pass.run(weights, example, gradient))
}
