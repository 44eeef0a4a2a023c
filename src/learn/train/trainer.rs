//! Steps of training: batches of samples, shared among threads.

use std::num::NonZeroUsize;

use anyhow::Result;
use rayon::prelude::*;

use super::optimiser::Optimiser;
use super::sample::Sample;
use super::window::Window;
use super::worker::{Worker, probe};
use super::yardstick;
use crate::arena::jobs::job_rng;
use crate::engine::eval::net::Shape;
use crate::engine::eval::net::inputs::ROWS;
use crate::engine::eval::net::simd::{Backend, with_simd};

pub const BATCH: usize = 1024;
/// The most examples that are read from the disk at once. Training can stop only after such a deal.
pub const DEAL: u64 = 64 * BATCH as u64;
/// Steps over which the learning rate rises, while Adam's moments settle.
const WARM_UP: f32 = 60.0;
/// The steps between two updates of the average.
const STRIDE: usize = 16;
/// Dead units are revived at this interval of steps, and are looked for on so many positions.
const REVIVAL_INTERVAL: u64 = 2048;
pub const PROBED: usize = 2_000;
/// How far each batch moves the running means of the units.
const MEANS_SHARE: f32 = 0.03;
/// A thread with less of a batch would spend its time on adding up gradients.
const LEAST_SHARE: usize = 64;

/// How to train on one deal.
pub struct Pace {
    pub examples: u64,
    /// How often a position may be used before the window has run out.
    pub uses: f32,
    /// The learning rate at the start, and at the end.
    pub rates: [f32; 2],
    /// About how many examples the average looks back over.
    pub memory: f32,
    /// Whether there is enough training left for a revived unit to learn.
    pub revives: bool,
    pub seed: u64,
}

pub struct Trainer {
    threads: rayon::ThreadPool,
    workers: Vec<Worker>,
}

impl Trainer {
    pub fn new(threads: NonZeroUsize, shape: Shape) -> Result<Self> {
        let count = threads.get().min(BATCH / LEAST_SHARE);
        let threads = rayon::ThreadPoolBuilder::new().num_threads(count).build()?;
        Ok(Self { threads, workers: (0..count).map(|_| Worker::new(shape)).collect() })
    }

    /// Trains on one deal from `window`. It returns why any of its files could not be read.
    pub fn train(
        &mut self,
        optimiser: &mut Optimiser,
        window: &mut Window,
        pace: &Pace,
    ) -> Vec<anyhow::Error> {
        let Self { threads, workers } = self;
        threads.install(|| {
            let rng = &mut job_rng(pace.seed, optimiser.steps);
            let (samples, errors) = window.deal(pace.examples, pace.uses, rng);
            let steps = samples.len().div_ceil(BATCH);
            let is_due =
                optimiser.steps.next_multiple_of(REVIVAL_INTERVAL) < optimiser.steps + steps as u64;
            if optimiser.steps == 0 || is_due && pace.revives {
                // A unit that a few games, or games of one rule, have no use for may not be dead.
                let both = [&samples, yardstick::samples()].map(|it| &it[..it.len().min(PROBED)]);
                let probed = both.concat();
                optimiser.revive(rng, |weights| probe(weights, &probed));
            }
            if optimiser.steps == 0 {
                // Or else it would blend the new units with the zeros that they replace.
                optimiser.average = optimiser.weights.clone();
            }
            let mut done = 0;
            for stride in samples.chunks(STRIDE * BATCH) {
                for batch in stride.chunks(BATCH) {
                    let [first, last] = pace.rates;
                    step(
                        workers,
                        optimiser,
                        batch,
                        first + (last - first) * done as f32 / steps as f32,
                    );
                    done += 1;
                }
                let share = (stride.len() as f32 / pace.memory).min(1.0);
                with_simd!(Backend::widest(), |simd| optimiser.update_average(simd, share));
            }
            errors
        })
    }
}

fn step(workers: &mut [Worker], optimiser: &mut Optimiser, batch: &[Sample], rate: f32) {
    let shares = batch.par_chunks(batch.len().div_ceil(workers.len()));
    let workers = &mut workers[..shares.len()];
    workers.par_iter_mut().zip(shares).for_each(|(worker, samples)| worker.read(samples));
    let rows: Vec<usize> =
        (0..ROWS).filter(|&row| workers.iter().any(|worker| worker.touched[row])).collect();
    with_simd!(Backend::widest(), |simd| optimiser.fold(simd, rows.iter().copied()));
    let seen: Vec<_> =
        workers.par_iter_mut().map(|worker| worker.learn(&optimiser.weights)).collect();
    seen[0].pull(&mut optimiser.means, MEANS_SHARE);
    let mut gradients: Vec<_> = workers.iter_mut().map(|worker| &mut worker.gradient).collect();
    let rate = rate * ((optimiser.steps + 1) as f32 / WARM_UP).min(1.0);
    with_simd!(Backend::widest(), |simd| optimiser.step(simd, &mut gradients, &rows, rate));
}
