//! One training on fixed data sets, at a rate that falls from its peak.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cpu_time::ProcessTime;

use super::activity::Activity;
use super::checkpoint::Checkpoint;
use super::loss::Losses;
use super::sample::Sample;
use super::trainer::{DEAL, PROBED, Pace, Trainer};
use super::window::Window;
use super::worker::{probe, test};
use super::yardstick;
use crate::arena::jobs::{JobPool, job_rng};
use crate::engine::eval::net::Lineage;
use crate::learn::game::{SelfPlayGame, Tally};
use crate::sys::files::checksum;

/// The share of the peak rate that is left at the end. Averaging does the rest of the cooling.
const LAST_RATE: f32 = 0.1;
/// The average looks back over about this share of the examples so far.
const AVERAGED: f32 = 0.1;
/// A unit is revived only while so many examples are left to train it.
const RECOVERY: u64 = 2_000_000;
/// One family of games in this many is held out of training.
const HELD_OUT: u32 = 25;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(120);
/// The positions that a loss is measured on.
const TESTED: u64 = 25_000;

pub struct Training<'a> {
    pub data: &'a [PathBuf],
    /// With none, a share of `data` serves.
    pub held_out: &'a [PathBuf],
    pub epochs: f32,
    pub learning_rate: f32,
    pub seed: u64,
    /// Where the state is saved. If that holds a state of this same training, it resumes.
    pub checkpoint: &'a Path,
}

/// The averaged net at a checkpoint, and how it does.
pub struct Report {
    /// As a file.
    pub net: Vec<u8>,
    pub lineage: Lineage,
    examples: u64,
    training: Losses,
    held_out: Losses,
    yardstick: Losses,
    activity: Box<Activity>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { examples, training, held_out, yardstick, activity, .. } = self;
        let gaps = [held_out.value() - training.value(), held_out.policy() - training.policy()];
        write!(f, "{examples} examples: {training}; held out, {held_out}; ")?;
        write!(f, "gaps {:+.4} and {:+.3}; yardstick, {yardstick}; {activity}", gaps[0], gaps[1])
    }
}

impl Training<'_> {
    /// Trains until the examples are done or the pool is stopped, and returns the last report.
    /// It calls `on_progress` with the examples done and those in all, and `on_report` with the
    /// earlier reports, of which the first is on the net that it starts from.
    pub fn run(
        &self,
        start: Checkpoint,
        pool: &JobPool,
        mut on_progress: impl FnMut(u64, u64),
        mut on_report: impl FnMut(&Report) -> Result<()>,
    ) -> Result<Report> {
        let (mut state, tested) = self.first_state(start)?;
        let total = (state.window.positions() as f64 * f64::from(self.epochs)) as u64;
        let mut trainer = Trainer::new(pool.threads, state.shape())?;
        on_report(&report(&state, &tested))?;
        let (mut saved, mut charged) = (Instant::now(), ProcessTime::now());
        loop {
            let is_last = state.examples >= total || pool.stop.is_stopped();
            if is_last || saved.elapsed() >= CHECKPOINT_INTERVAL {
                state.lineage.work = state.lineage.work.saturating_add(charged.elapsed());
                (saved, charged) = (Instant::now(), ProcessTime::now());
                state.write(self.checkpoint)?;
                if is_last {
                    return Ok(report(&state, &tested));
                }
                on_report(&report(&state, &tested))?;
            }
            let (first, last) = (state.examples, total.min(state.examples + DEAL));
            let rate = |done: u64| {
                self.learning_rate * (1.0 - (1.0 - LAST_RATE) * done as f32 / total as f32)
            };
            let pace = Pace {
                examples: last - first,
                uses: self.epochs,
                rates: [first, last].map(rate),
                memory: AVERAGED * last as f32,
                revives: total - first >= RECOVERY,
                seed: self.seed,
            };
            trainer
                .train(&mut state.optimiser, &mut state.window, &pace)
                .pop()
                .map_or(Ok(()), Err)?;
            state.examples = last;
            on_progress(last, total);
        }
    }

    /// With the samples to test on: some that are trained on, and some that are held out.
    fn first_state(&self, mut start: Checkpoint) -> Result<(Checkpoint, [Vec<Sample>; 2])> {
        let origin = checksum(&start.net()) ^ start.job ^ start.examples;
        let facts =
            [origin, self.epochs.to_bits().into(), self.learning_rate.to_bits().into(), self.seed];
        let (mut job, mut tally) =
            (checksum(facts.map(u64::to_le_bytes).as_flattened()), Tally::default());
        let is_held_out = |game: &SelfPlayGame| game.family.is_multiple_of(HELD_OUT);
        let (mut window, mut held_out) = (Window::default(), Window::default());
        for file in self.data {
            window.read(file, |game| {
                job = checksum(
                    [job, game.number, game.family.into()].map(u64::to_le_bytes).as_flattened(),
                );
                tally.add(game);
                !is_held_out(game)
            })?;
        }
        ensure!(window.positions() > 0, "there are no positions to train on");
        match self.held_out {
            [] => self.data.iter().try_for_each(|file| held_out.read(file, is_held_out))?,
            files => files.iter().try_for_each(|file| held_out.read(file, |_| true))?,
        }
        let tested = [spread(window.clone())?, spread(held_out)?];

        let saved =
            self.checkpoint.exists().then(|| Checkpoint::read(self.checkpoint)).transpose()?;
        if let Some(saved) = saved.filter(|saved| saved.job == job) {
            window.go_on_from(&saved.window);
            return Ok((Checkpoint { window, ..saved }, tested));
        }
        start.lineage = start.lineage.next(tally.positions, tally.work);
        Ok((Checkpoint { job, examples: 0, window, ..start }, tested))
    }
}

/// The same few samples each time, from all over `window`.
fn spread(mut window: Window) -> Result<Vec<Sample>> {
    let (samples, mut errors) =
        window.deal(window.positions().min(TESTED), 1.0, &mut job_rng(0, 0));
    errors.pop().map_or(Ok(samples), Err)
}

/// It measures the net as a file will hold it.
fn report(state: &Checkpoint, [training, held_out]: &[Vec<Sample>; 2]) -> Report {
    let weights = state.optimiser.average.quantised().dequantised();
    Report {
        net: state.net(),
        lineage: state.lineage,
        examples: state.examples,
        training: test(&weights, training),
        held_out: test(&weights, held_out),
        yardstick: yardstick::measure(&weights, yardstick::samples()),
        activity: probe(&weights, &training[..training.len().min(PROBED)]),
    }
}
