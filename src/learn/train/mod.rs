//! The trainer: batches of examples, shared among threads.

mod factors;
mod loss;
mod math;
mod model;
mod optimiser;
pub mod sample;
#[cfg(test)]
mod tests;

use std::ops::Add;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

pub use loss::Losses;

use self::model::Pass;
use self::optimiser::Optimiser;
use self::sample::{Boards, Example, Sample};
use super::Crew;
use super::game::Game;
use crate::eval::net::inputs::ROWS;
use crate::eval::net::simd::with_simd;
use crate::eval::net::weights::{Format, Weights};
use crate::eval::net::{Lineage, Net};

const BATCH: usize = 512;
/// Steps over which the learning rate rises, while Adam's moments settle.
const WARM_UP: u64 = 60;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);
const MOST_HELD_OUT: usize = 30_000;

pub struct Training<'a> {
    pub games: &'a [Game],
    /// With none, it starts from random weights.
    pub from: Option<&'a Net>,
    /// Of the net to be, before this training's own work is added.
    pub lineage: Lineage,
    pub examples: u64,
    pub learning_rate: f32,
    pub seed: u64,
}

pub struct Checkpoint {
    pub net: Net,
    pub examples: u64,
    /// Since the checkpoint before.
    pub training: Losses,
    pub held_out: Losses,
}

/// One thread's share of a batch.
struct Worker {
    rng: Xoshiro256PlusPlus,
    boards: Boards,
    examples: Vec<Example>,
    /// How many of the examples are filled, and which rows they use.
    filled: usize,
    touched: Vec<bool>,
    pass: Pass,
    gradient: Weights<f32>,
}

impl Worker {
    fn new(seed: u64, examples: usize) -> Self {
        Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            boards: Boards::default(),
            examples: std::iter::repeat_with(Example::default).take(examples).collect(),
            filled: 0,
            touched: vec![false; ROWS],
            pass: Pass::new(),
            gradient: Weights::zeroed(),
        }
    }

    fn draw(&mut self, samples: &[Sample<'_>]) {
        self.filled = 0;
        self.touched.fill(false);
        for _ in 0..self.examples.len() {
            let (example, sample) =
                (&mut self.examples[self.filled], samples.choose(&mut self.rng));
            if sample.is_some_and(|&sample| self.boards.fill(example, sample, &mut self.rng)) {
                example
                    .cells
                    .iter()
                    .flat_map(|cell| cell.rows)
                    .for_each(|row| self.touched[usize::from(row)] = true);
                self.filled += 1;
            }
        }
    }

    fn learn(&mut self, weights: &Weights<f32>) -> Losses {
        let mut losses = Losses::default();
        for example in &self.examples[..self.filled] {
            losses = losses + run(&mut self.pass, weights, example, Some(&mut self.gradient));
        }
        losses
    }

    /// The same samples always give the same examples.
    fn test(&mut self, weights: &Weights<f32>, samples: &[Sample<'_>]) -> Losses {
        let (mut rng, mut example) = (Xoshiro256PlusPlus::seed_from_u64(0), Example::default());
        samples.iter().fold(Losses::default(), |losses, &sample| {
            match self.boards.fill(&mut example, sample, &mut rng) {
                true => losses + run(&mut self.pass, weights, &example, None),
                false => losses,
            }
        })
    }
}

#[inline(never)]
fn run(
    pass: &mut Pass,
    weights: &Weights<f32>,
    example: &Example,
    gradient: Option<&mut Weights<f32>>,
) -> Losses {
    with_simd!(true, |_simd| pass.run(weights, example, gradient))
}

impl Training<'_> {
    /// Trains until the examples are done or the crew is stopped, and returns the last checkpoint.
    /// It calls `on_progress` with the examples done, and `on_checkpoint` with the earlier checkpoints.
    pub fn run(
        &self,
        crew: &Crew,
        mut on_progress: impl FnMut(u64) + Send,
        mut on_checkpoint: impl FnMut(&Checkpoint) -> Result<()> + Send,
    ) -> Result<Checkpoint> {
        let [samples, mut held_out] = sample::split(self.games)?;
        ensure!(!samples.is_empty(), "there are no positions to train on");
        held_out = held_out.iter().copied().step_by(held_out.len() / MOST_HELD_OUT + 1).collect();
        let threads = crew.threads.get().min(BATCH / 32);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let seed = |index: usize| self.seed.wrapping_mul(BATCH as u64).wrapping_add(index as u64);
        let mut workers: Vec<Worker> =
            (0..threads).map(|index| Worker::new(seed(index), BATCH / threads)).collect();
        let mut optimiser = match self.from {
            Some(net) => Optimiser::resume(net.weights.clone().convert(dequantise)),
            None => Optimiser::random(&mut workers[0].rng),
        };

        let (started, steps) = (Instant::now(), self.examples.div_ceil(BATCH as u64));
        let (mut training, mut due) = (Losses::default(), CHECKPOINT_INTERVAL);
        pool.install(|| {
            let mut step = 0;
            loop {
                let (examples, is_last) =
                    (step * BATCH as u64, step == steps || crew.stop.is_stopped());
                if is_last || started.elapsed() >= due {
                    let work = self.lineage.work.saturating_add(started.elapsed() * threads as u32);
                    let (net, held_out) = finish(
                        &mut optimiser,
                        &mut workers,
                        &held_out,
                        Lineage { work, ..self.lineage },
                    );
                    let checkpoint = Checkpoint {
                        net,
                        examples,
                        training: std::mem::take(&mut training),
                        held_out,
                    };
                    if is_last {
                        return Ok(checkpoint);
                    }
                    on_checkpoint(&checkpoint)?;
                    due = started.elapsed() + CHECKPOINT_INTERVAL;
                }
                let (rise, fall) =
                    ((step + 1) as f32 / WARM_UP as f32, 1.0 - step as f32 / steps as f32);
                training = training
                    + learn_batch(
                        &mut optimiser,
                        &mut workers,
                        &samples,
                        self.learning_rate * rise.min(fall),
                    );
                on_progress(examples);
                step += 1;
            }
        })
    }
}

fn learn_batch(
    optimiser: &mut Optimiser,
    workers: &mut [Worker],
    samples: &[Sample<'_>],
    rate: f32,
) -> Losses {
    workers.par_iter_mut().for_each(|worker| worker.draw(samples));
    let rows: Vec<usize> =
        (0..ROWS).filter(|&row| workers.iter().any(|worker| worker.touched[row])).collect();
    with_simd!(true, |_simd| optimiser.fold(rows.iter().copied()));
    let losses: Vec<Losses> =
        workers.par_iter_mut().map(|worker| worker.learn(&optimiser.weights)).collect();
    let mut gradients: Vec<_> = workers.iter_mut().map(|worker| &mut worker.gradient).collect();
    with_simd!(true, |_simd| optimiser.step(&mut gradients, &rows, rate));
    losses.into_iter().fold(Losses::default(), Losses::add)
}

/// The net as it stands, and its losses on `held_out`.
fn finish(
    optimiser: &mut Optimiser,
    workers: &mut [Worker],
    held_out: &[Sample<'_>],
    lineage: Lineage,
) -> (Net, Losses) {
    optimiser.fold(0..ROWS);
    let shares = held_out.par_chunks(held_out.len() / workers.len() + 1).zip(workers);
    let losses: Vec<Losses> =
        shares.map(|(share, worker)| worker.test(&optimiser.weights, share)).collect();
    let net = Net::new(optimiser.weights.clone().convert(quantise), lineage);
    (net, losses.into_iter().fold(Losses::default(), Losses::add))
}

fn quantise(weight: f32, format: Format) -> i16 {
    (weight.clamp(-format.limit, format.limit) * (1 << format.bits) as f32).round() as i16
}

fn dequantise(weight: i16, format: Format) -> f32 {
    f32::from(weight) / (1 << format.bits) as f32
}
