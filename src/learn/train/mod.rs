//! The trainer: batches of examples, shared among threads.

mod activity;
pub mod checkpoint;
mod factors;
mod loss;
mod math;
mod mixing;
mod model;
mod muon;
mod optimiser;
mod revive;
pub mod sample;
mod targets;
#[cfg(test)]
mod tests;
mod uncertainty;
mod worker;

use std::fmt;
use std::ops::Add;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rayon::prelude::*;

pub use checkpoint::Checkpoint;

use self::activity::Activity;
use self::loss::Losses;
use self::model::Pass;
use self::optimiser::Optimiser;
use self::sample::{Example, Sample};
use self::uncertainty::Observation;
use self::worker::Worker;
use super::game::SelfPlayGame;
use crate::eval::net::inputs::ROWS;
use crate::eval::net::simd::{Backend, with_simd};
use crate::eval::net::weights::{Format, Weights};
use crate::eval::net::{Lineage, Net};
use crate::files::checksum;
use crate::jobs::{JobPool, job_rng};

const BATCH: usize = 512;
/// Steps over which the learning rate rises, while Adam's moments settle.
const WARM_UP: f32 = 60.0;
/// The share of the peak rate that is left at the end. Averaging does the rest of the cooling.
const LAST_RATE: f32 = 0.1;
/// The average looks back over about this share of the steps so far.
const AVERAGED: f32 = 0.1;
/// The steps between two updates of the average, which is also when training can stop.
const STRIDE: u64 = 16;
/// Dead units are revived at this interval of steps, while as many are left to train them.
const REVIVAL_INTERVAL: u64 = 128 * STRIDE;
/// How far each batch moves the running means of the units.
const MEANS_SHARE: f32 = 0.03;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(120);
/// The positions that a loss is measured on, and that dead units are looked for on.
const TESTED: usize = 25_000;
const PROBED: usize = 2_000;

pub enum Start {
    Random,
    Net(Arc<Net>),
    Checkpoint(Checkpoint),
}

impl Start {
    pub fn lineage(&self) -> Lineage {
        match self {
            Self::Random => Lineage::default(),
            Self::Net(net) => net.lineage,
            Self::Checkpoint(state) => state.lineage,
        }
    }
}

pub struct Training<'a> {
    pub games: &'a [SelfPlayGame],
    /// With none, a share of `games` serves.
    pub held_out: Option<&'a [SelfPlayGame]>,
    /// Of the net to be, before this training's own work is added.
    pub lineage: Lineage,
    pub examples: u64,
    pub learning_rate: f32,
    pub seed: u64,
    /// Where the state is saved. If that holds a state of this same training, it resumes.
    pub checkpoint: &'a Path,
}

/// The averaged net at a checkpoint, and how it does.
pub struct Report {
    pub net: Net,
    examples: u64,
    training: Losses,
    held_out: Losses,
    activity: Box<Activity>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { examples, training, held_out, activity, .. } = self;
        let gaps = [held_out.value() - training.value(), held_out.policy() - training.policy()];
        write!(f, "{examples} examples: {training}; held out, {held_out}; ")?;
        write!(f, "gaps {:+.4} and {:+.3}; {activity}", gaps[0], gaps[1])
    }
}

impl Training<'_> {
    /// Trains until the examples are done or the pool is stopped, and returns the last report.
    /// It calls `on_progress` with the examples done, and `on_report` with the earlier reports, of
    /// which the first is on the net that it starts from.
    pub fn run(
        &self,
        start: Start,
        pool: &JobPool,
        mut on_progress: impl FnMut(u64) + Send,
        mut on_report: impl FnMut(&Report) -> Result<()> + Send,
    ) -> Result<Report> {
        let [samples, mut held_out] = sample::split(self.games)?;
        ensure!(!samples.is_empty(), "there are no positions to train on");
        if let Some(games) = self.held_out {
            held_out = sample::split(games)?.concat();
        }
        let threads = pool.threads.get().min(BATCH / 32);
        let mut trainer = Trainer {
            training: self,
            steps: self.examples.div_ceil(BATCH as u64),
            state: self.first_state(start)?,
            workers: (0..threads).map(|_| Worker::new(BATCH / threads)).collect(),
            tested: [spread(&samples, TESTED), spread(&held_out, TESTED)],
            probed: spread(&samples, PROBED),
            samples,
        };

        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| {
            on_report(&trainer.report())?;
            let mut saved = Instant::now();
            loop {
                let is_last = trainer.state.step >= trainer.steps || pool.stop.is_stopped();
                if is_last || saved.elapsed() >= CHECKPOINT_INTERVAL {
                    let work = &mut trainer.state.lineage.work;
                    *work = work.saturating_add(saved.elapsed() * threads as u32);
                    saved = Instant::now();
                    trainer.state.write(self.checkpoint)?;
                    if is_last {
                        return Ok(trainer.report());
                    }
                    on_report(&trainer.report())?;
                }
                trainer.stride();
                on_progress(trainer.examples());
            }
        })
    }

    fn first_state(&self, start: Start) -> Result<Checkpoint> {
        let Self { games, lineage, examples, learning_rate, seed, checkpoint, .. } = *self;
        let origin = match &start {
            Start::Random => 0,
            Start::Net(net) => checksum(&net.encode()),
            Start::Checkpoint(state) => state.job ^ state.step,
        };
        let facts = [origin, examples, learning_rate.to_bits().into(), seed].into_iter();
        let facts =
            facts.chain(games.iter().map(|game| game.number ^ u64::from(game.family) << 32));
        let job = checksum(&facts.flat_map(u64::to_le_bytes).collect::<Vec<_>>());
        let saved = checkpoint.exists().then(|| Checkpoint::read(checkpoint)).transpose()?;
        Ok(saved.filter(|saved| saved.job == job).unwrap_or_else(|| {
            let optimiser = match start {
                Start::Random => Optimiser::new(Weights::zeroed()).into(),
                Start::Net(net) => Optimiser::new(net.weights.clone().convert(dequantise)).into(),
                Start::Checkpoint(state) => state.optimiser,
            };
            Checkpoint { job, step: 0, lineage, optimiser }
        }))
    }
}

struct Trainer<'a> {
    training: &'a Training<'a>,
    steps: u64,
    state: Checkpoint,
    workers: Vec<Worker>,
    samples: Vec<Sample<'a>>,
    /// Some that are trained on, and some that are held out.
    tested: [Vec<Sample<'a>>; 2],
    probed: Vec<Sample<'a>>,
}

impl Trainer<'_> {
    fn examples(&self) -> u64 {
        self.state.step * BATCH as u64
    }

    /// Trains as far as the next update of the average.
    fn stride(&mut self) {
        let first = self.state.step;
        if first == 0
            || first.is_multiple_of(REVIVAL_INTERVAL) && first + REVIVAL_INTERVAL <= self.steps
        {
            let rng = &mut job_rng(self.training.seed, !first);
            self.state
                .optimiser
                .revive(rng, |weights| self.workers[0].probe(weights, &self.probed));
        }
        while self.state.step < self.steps.min(first + STRIDE) {
            self.step();
        }
        let share = (STRIDE as f32 / (AVERAGED * self.state.step as f32)).min(1.0);
        with_simd!(Backend::widest(), |_simd| self.state.optimiser.update_average(share));
    }

    fn step(&mut self) {
        let Self { training, steps, state, workers, samples, .. } = self;
        let Checkpoint { step, optimiser, .. } = state;
        let rise = (*step + 1) as f32 / WARM_UP;
        let fall = 1.0 - (1.0 - LAST_RATE) * *step as f32 / *steps as f32;
        let rate = training.learning_rate * rise.min(fall);

        workers.par_iter_mut().enumerate().for_each(|(index, worker)| {
            worker.draw(samples, &mut job_rng(training.seed, *step * BATCH as u64 + index as u64));
        });
        let rows: Vec<usize> =
            (0..ROWS).filter(|&row| workers.iter().any(|worker| worker.touched[row])).collect();
        with_simd!(Backend::widest(), |_simd| optimiser.fold(rows.iter().copied()));
        let seen: Vec<_> =
            workers.par_iter_mut().map(|worker| worker.learn(&optimiser.weights)).collect();
        seen[0].pull(&mut optimiser.means, MEANS_SHARE);
        let mut gradients: Vec<_> = workers.iter_mut().map(|worker| &mut worker.gradient).collect();
        with_simd!(Backend::widest(), |_simd| optimiser.step(&mut gradients, &rows, rate));
        *step += 1;
    }

    /// It measures the net as a file will hold it, and fits its uncertainty.
    fn report(&mut self) -> Report {
        let mut weights =
            self.state.optimiser.average.clone().convert(quantise).convert(dequantise);
        let (training, _) = test(&mut self.workers, &weights, &self.tested[0], |_, _| ());
        let (held_out, errors) =
            test(&mut self.workers, &weights, &self.tested[1], Observation::new);
        let activity = self.workers[0].probe(&weights, &self.probed);
        uncertainty::fit(&mut weights.layers.output, &errors);
        let net = Net::new(weights.convert(quantise), self.state.lineage);
        Report { net, examples: self.examples(), training, held_out, activity }
    }
}

/// The losses on `samples`, and what `observe` makes of each.
fn test<T: Send>(
    workers: &mut [Worker],
    weights: &Weights<f32>,
    samples: &[Sample<'_>],
    observe: fn(&Pass, &Example) -> T,
) -> (Losses, Vec<T>) {
    let shares = samples.par_chunks(samples.len() / workers.len() + 1).zip(workers);
    let test = |(share, worker): (_, &mut Worker)| {
        let mut seen = Vec::new();
        (worker.test(weights, share, |pass, example| seen.push(observe(pass, example))), seen)
    };
    let (losses, seen): (Vec<_>, Vec<_>) = shares.map(test).unzip();
    (losses.into_iter().fold(Losses::default(), Losses::add), seen.into_iter().flatten().collect())
}

/// At most `count` of `samples`, evenly spaced.
fn spread<'a>(samples: &[Sample<'a>], count: usize) -> Vec<Sample<'a>> {
    samples.iter().copied().step_by(samples.len() / count + 1).collect()
}

fn quantise(weight: f32, format: Format) -> i16 {
    (weight.clamp(-format.limit, format.limit) * (1 << format.bits) as f32).round() as i16
}

fn dequantise(weight: i16, format: Format) -> f32 {
    f32::from(weight) / (1 << format.bits) as f32
}
