//! One thread's share of a batch, and the same passes with no gradient.

use super::activity::Activity;
use super::example::{Boards, Example};
use super::loss::{Losses, emphasis};
use super::model::Pass;
use super::sample::Sample;
use crate::engine::eval::net::Shape;
use crate::engine::eval::net::inputs::ROWS;
use crate::engine::eval::net::simd::Backend;
use crate::engine::eval::net::weights::Weights;

/// The examples of a batch that the running means are taken from.
const WATCHED: usize = 16;

pub struct Worker {
    boards: Boards,
    examples: Vec<Example>,
    /// How many of the examples are filled, and which rows they use.
    filled: usize,
    pub touched: Vec<bool>,
    pub gradient: Weights<f32>,
}

impl Worker {
    pub fn new(shape: Shape) -> Self {
        Self {
            boards: Boards::default(),
            examples: Vec::new(),
            filled: 0,
            touched: vec![false; ROWS],
            gradient: Weights::zeroed(shape),
        }
    }

    pub fn read(&mut self, samples: &[Sample]) {
        self.examples.resize_with(self.examples.len().max(samples.len()), Example::new);
        self.filled = 0;
        self.touched.fill(false);
        for sample in samples {
            let example = &mut self.examples[self.filled];
            if self.boards.fill(example, sample) {
                example.rows().for_each(|row| self.touched[usize::from(row)] = true);
                self.filled += 1;
            }
        }
    }

    /// Adds up the gradient of the examples that it has read, and returns the activity on the first few.
    pub fn learn(&mut self, weights: &Weights<f32>) -> Box<Activity> {
        let (mut pass, mut activity) =
            (Pass::new(weights, Backend::widest()), Activity::new(weights.layers.shape));
        for (index, example) in self.examples[..self.filled].iter().enumerate() {
            pass.forward(example);
            if index < WATCHED {
                pass.record(&mut activity);
            }
            pass.learn(example, emphasis(&pass.outputs, &example.target), &mut self.gradient);
        }
        activity
    }
}

/// Shows `look` each example after its forward pass.
pub fn inspect(
    weights: &Weights<f32>,
    samples: &[Sample],
    mut look: impl FnMut(&mut Pass<'_>, &Example),
) {
    let (mut pass, mut boards, mut example) =
        (Pass::new(weights, Backend::widest()), Boards::default(), Example::new());
    for sample in samples {
        if boards.fill(&mut example, sample) {
            pass.forward(&example);
            look(&mut pass, &example);
        }
    }
}

pub fn test(weights: &Weights<f32>, samples: &[Sample]) -> Losses {
    let mut losses = Losses::default();
    inspect(weights, samples, |pass, example| losses = losses + pass.losses(example, 1.0));
    losses
}

pub fn probe(weights: &Weights<f32>, samples: &[Sample]) -> Box<Activity> {
    let mut activity = Activity::new(weights.layers.shape);
    inspect(weights, samples, |pass, _| pass.record(&mut activity));
    activity
}
