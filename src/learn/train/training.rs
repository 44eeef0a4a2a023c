//! One training on fixed data sets, at a rate that falls from its peak.

use std::fmt;
use std::path::PathBuf;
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
use crate::engine::eval::Outlook;
use crate::engine::eval::net::Lineage;
use crate::learn::game::{SelfPlayGame, Tally};
use crate::sys::files::{Output, checksum};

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

pub struct Training {
    pub epochs: f32,
    pub learning_rate: f32,
    pub seed: u64,
}

/// The games of a training.
pub struct Data {
    window: Window,
    pub tally: Tally,
    pub checksum: u64,
    /// Samples to test on: some that are trained on, and some that are held out.
    tested: [Vec<Sample>; 2],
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

impl Training {
    /// Trains until the examples are done or the pool is stopped, and returns the last report.
    /// It calls `on_progress` with the examples done and those in all, and `on_report` with the
    /// earlier reports, of which the first is on the net that it starts from.
    pub fn run(
        &self,
        mut state: Checkpoint,
        Data { mut window, tested, .. }: Data,
        checkpoint: &Output,
        pool: &JobPool,
        mut on_progress: impl FnMut(u64, u64),
        mut on_report: impl FnMut(&Report) -> Result<()>,
    ) -> Result<Report> {
        if state.examples > 0 {
            window.go_on_from(&state.window);
        }
        state.window = window;
        state.write(checkpoint)?;
        let total = (state.window.positions() as f64 * f64::from(self.epochs)) as u64;
        let mut trainer = Trainer::new(pool.threads, state.shape())?;
        on_report(&report(&state, &tested))?;
        let (mut saved, mut charged) = (Instant::now(), ProcessTime::now());
        loop {
            let is_last = state.examples >= total || pool.stop.is_stopped();
            if is_last || saved.elapsed() >= CHECKPOINT_INTERVAL {
                state.lineage.work = state.lineage.work.saturating_add(charged.elapsed());
                (saved, charged) = (Instant::now(), ProcessTime::now());
                state.write(checkpoint)?;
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
}

impl Data {
    /// With no files to be `held_out`, a share of the others serves.
    pub fn read(files: &[PathBuf], held_out: &[PathBuf]) -> Result<Self> {
        let is_held_out = |game: &SelfPlayGame| game.family.is_multiple_of(HELD_OUT);
        let (mut window, mut unseen, mut tally, mut sum) =
            (Window::default(), Window::default(), Tally::default(), 0);
        for file in files {
            window.read(file, |game| {
                tally.add(game);
                let facts = [sum, game.number, game.family.into(), tally.positions];
                sum = checksum(facts.map(u64::to_le_bytes).as_flattened());
                !is_held_out(game)
            })?;
        }
        ensure!(window.positions() > 0, "there are no positions to train on");
        match held_out {
            [] => files.iter().try_for_each(|file| unseen.read(file, is_held_out))?,
            others => others.iter().try_for_each(|file| unseen.read(file, |_| true))?,
        }
        Ok(Self {
            tested: [spread(window.clone())?, spread(unseen)?],
            window,
            tally,
            checksum: sum,
        })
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
    let weights = state.optimiser.result().dequantised();
    Report {
        net: state.net(),
        lineage: state.lineage,
        examples: state.examples,
        training: test(&weights, training),
        held_out: test(&weights, held_out),
        yardstick: yardstick::measure(&weights, yardstick::samples(), Outlook::Plain),
        activity: probe(&weights, &training[..training.len().min(PROBED)]),
    }
}
