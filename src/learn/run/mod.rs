//! Learning unattended. Self-play and training take turns, the games feed one window, and the
//! average of the weights plays the next games. A folder holds all that a run has done.

pub mod folder;
mod history;
mod plot;
mod start;
pub mod worker;

use std::time::Instant;

use anyhow::Result;
use cpu_time::ProcessTime;

use self::folder::{BEST, CHECKPOINT, Folder, HISTORY, LATEST, PLOT};
use self::history::{Generation, History, Measure};
use super::game::Tally;
use super::selfplay::SelfPlay;
use super::train::Checkpoint;
use super::train::trainer::{DEAL, Pace, Trainer};
use crate::arena::jobs::JobPool;
use crate::engine::eval::net::{Net, Shape};
use crate::sys::files::FolderClaim;

/// A position's tickets for each of its expected uses. The spare ones keep old games in play.
const TICKETS: f32 = 1.5;
/// A net that has learned from more than this trains at the full rate only on a window of so many
/// positions. On a smaller one, it would trade what it knows for what it can memorise.
const FULL_WINDOW: u64 = 4_000_000;
/// The average looks back over this share of all the examples behind the net. The weights themselves
/// follow the noise of their latest labels, which a fixed memory could thin only so far.
const MEMORY_SHARE: f32 = 0.1;
/// However many games the workers bring, a generation trains for no more than so many ordinary ones.
const LONGEST_GENERATION: u64 = 4;
/// A copy is annealed after so many new positions, for half the window and at most so many examples.
const ANNEALING_INTERVAL: u64 = 12_000_000;
const MOST_ANNEALED: u64 = 6_000_000;
const YOUNG_RATE: f32 = 0.003;
const MATURE_RATE: f32 = 0.0002;

/// For a net that has learned from so many `positions`. At a young net's rate, a mature one
/// gains nothing from new games.
fn usual_rate(positions: u64) -> f32 {
    let youth = FULL_WINDOW as f32 / positions.max(FULL_WINDOW) as f32;
    (YOUNG_RATE * youth.powf(0.75)).max(MATURE_RATE)
}

pub struct Plan {
    /// Its net is where a new folder starts from. After that the folder's latest net plays.
    pub selfplay: SelfPlay,
    pub games: u64,
    /// The games of a folder's first generation, which has no earlier ones to train on as well.
    pub first_games: u64,
    /// How many of the latest positions are trained on.
    pub window: u64,
    /// Examples trained on, for each new position.
    pub reuse: f32,
    /// `None` leaves it to [`usual_rate`].
    pub learning_rate: Option<f32>,
    pub shape: Option<Shape>,
    /// Whether a new run may take a folder that holds other files.
    pub is_forced: bool,
}

/// Where a run tells how it goes.
pub trait Audience {
    /// A step's name, how much of it is done, and how much there is.
    fn progress(&self, step: &'static str, done: u64, total: u64);
    fn say(&self, line: String);
}

pub struct Run<'a> {
    folder: &'a Folder,
    plan: &'a Plan,
    pool: &'a JobPool,
    audience: &'a dyn Audience,
    history: History,
    state: Checkpoint,
    trainer: Trainer,
    /// The games that the window has taken in since the last generation.
    new: Tally,
    claim: FolderClaim,
}

impl<'a> Run<'a> {
    /// Opens the run in `folder`, or starts one there.
    pub fn open(
        folder: &'a Folder,
        plan: &'a Plan,
        pool: &'a JobPool,
        audience: &'a dyn Audience,
    ) -> Result<Self> {
        let (claim, mut history) =
            start::claim(folder, &plan.selfplay.options.eval_source, plan.is_forced)?;
        let mut state = start::state(folder, &history, plan.shape.unwrap_or(Shape::STANDARD))?;
        history.selfplay = Some(plan.selfplay.clone());
        // Until it has grown into its new units, a net plays faster without them.
        let net = state.net();
        state.grow(plan.shape)?;
        let trainer = Trainer::new(pool.threads, state.shape())?;
        let mut run = Self {
            folder,
            plan,
            pool,
            audience,
            history,
            state,
            trainer,
            new: Tally::default(),
            claim,
        };
        if run.state.lineage.generation > 0 || run.history.start.is_some() {
            run.publish(&net)?;
        }
        run.write_history().map(|()| run)
    }

    pub fn generations(&self) -> usize {
        self.history.generations.len()
    }

    /// Makes the next generation. A stop cuts its training short, and keeps all that it has.
    pub fn advance(&mut self) -> Result<()> {
        let games = if self.generations() > 0 { self.plan.games } else { self.plan.first_games };
        self.take_in()?;
        while self.new.games < games && !self.pool.stop.is_stopped() {
            self.play(games)?;
        }
        if self.pool.stop.is_stopped() {
            return Ok(());
        }
        let Tally { games: played, positions, work } = self.new;
        self.state.lineage = self.state.lineage.next(positions, work);
        self.state.window.shrink_to(self.plan.window);
        let counted = (games.saturating_mul(LONGEST_GENERATION) as f32 / played as f32).min(1.0);
        let examples = positions as f32 * counted * self.plan.reuse * self.readiness().sqrt();
        self.train("training", (examples as u64).max(1), false);
        self.state.write(&self.claim.file(CHECKPOINT))?;
        self.publish(&self.state.net())?;
        self.write_history()?;
        self.new = Tally::default();

        let unannealed =
            self.history.generations.iter().rev().take_while(|it| it.annealed.is_none());
        if unannealed.map(|generation| generation.positions).sum::<u64>() >= ANNEALING_INTERVAL {
            self.anneal()?;
        }
        Ok(())
    }

    /// Trains a copy at a rate that falls to nothing, unless the latest generation has had one.
    /// The run goes on from where it was.
    pub fn anneal(&mut self) -> Result<()> {
        let is_due = |last: &Generation| last.averaged.is_some() && last.annealed.is_none();
        if !self.history.generations.last().is_some_and(is_due) || self.pool.stop.is_stopped() {
            return Ok(());
        }
        self.state.window.shrink_to(self.plan.window);
        let kept = self.state.clone();
        self.train("annealing", (kept.window.positions() / 2).min(MOST_ANNEALED), true);
        let net = std::mem::replace(&mut self.state, kept).net();
        if let Some(last) =
            self.history.generations.last_mut().filter(|_| !self.pool.stop.is_stopped())
        {
            let (path, measure) = (self.folder.path(BEST), Measure::of(&Net::decode(&net)?));
            self.claim.file(BEST).write(net, Net::MAX_BYTES)?;
            last.annealed = Some(measure);
            self.audience.say(format!("Annealed into {}: {measure}", path.display()));
        }
        self.write_history()
    }

    fn write_history(&self) -> Result<()> {
        self.claim.file(HISTORY).write_json(&self.history)?;
        plot::yardstick(&self.history)
            .map_or(Ok(()), |plot| self.claim.file(PLOT).write(plot, u64::MAX))
    }

    /// Plays until there are `games` new ones, the workers' included.
    fn play(&mut self, games: u64) -> Result<()> {
        let Self { folder, plan, pool, audience, .. } = *self;
        let mut polled = Instant::now();
        worker::play(folder, &plan.selfplay, games - self.new.games, pool, || {
            if polled.elapsed() >= worker::POLL {
                // A folder that cannot be listed is reported below, if that lasts.
                self.take_in().ok();
                polled = Instant::now();
                audience.progress("playing", self.new.games.min(games), games);
            }
            self.new.games < games
        })?;
        self.take_in()
    }

    /// Adds to the window whatever has been played since it last looked.
    fn take_in(&mut self) -> Result<()> {
        for name in self.folder.data_sets()? {
            let read = self.state.window.read(&name, |game| {
                self.new.add(game);
                true
            });
            read.unwrap_or_else(|error| {
                self.audience.say(format!("Leaving out the rest of {error:#}"))
            });
        }
        Ok(())
    }

    /// How far the window is, from 0 to 1, towards one that is safe to train on in full.
    fn readiness(&self) -> f32 {
        let full = self.state.lineage.positions.min(self.plan.window).min(FULL_WINDOW);
        (self.state.window.positions() as f32 / full.max(1) as f32).min(1.0)
    }

    fn train(&mut self, step: &'static str, examples: u64, anneals: bool) {
        let rate = self.plan.learning_rate.unwrap_or(usual_rate(self.state.lineage.positions));
        let (started, rate) = (ProcessTime::now(), rate * self.readiness());
        let rate =
            |done: u64| if anneals { rate * (1.0 - done as f32 / examples as f32) } else { rate };
        let Checkpoint { optimiser, window, lineage, .. } = &mut self.state;
        let behind = lineage.positions as f32 * self.plan.reuse;
        for first in
            (0..examples).step_by(DEAL as usize).take_while(|_| !self.pool.stop.is_stopped())
        {
            self.audience.progress(step, first, examples);
            let last = examples.min(first + DEAL);
            let pace = Pace {
                examples: last - first,
                uses: self.plan.reuse * TICKETS,
                rates: [first, last].map(rate),
                memory: MEMORY_SHARE * behind,
                revives: !anneals,
                seed: self.plan.selfplay.seed ^ lineage.generation,
            };
            for error in self.trainer.train(optimiser, window, &pace) {
                self.audience.say(format!("Leaving out {error:#}"));
            }
        }
        lineage.work = lineage.work.saturating_add(started.elapsed());
    }

    /// Gives `net` to the workers, and records it if it is new to the history.
    fn publish(&mut self, bytes: &[u8]) -> Result<()> {
        self.claim.file(LATEST).write(bytes, Net::MAX_BYTES)?;
        let (net, History { start, origin, generations, .. }) =
            (Net::decode(bytes)?, &mut self.history);
        let (number, measure, positions) =
            (net.lineage.generation, Measure::of(&net), self.new.positions);
        origin.get_or_insert(measure);
        if generations.last().map(|last| last.number).or(*start) < Some(number) {
            generations.push(Generation {
                number,
                positions,
                averaged: Some(measure),
                ..Generation::default()
            });
            let window = self.state.window.positions();
            self.audience.say(format!(
                "Generation {number}: {positions} new positions, {window} in the window, {measure}"
            ));
        } else {
            self.audience.say(format!("Going on from generation {number}: {measure}"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_falls_to_an_eighth_for_sixteen_times_the_positions_and_has_a_floor() {
        let rates = [0, 4_000_000, 64_000_000, 160_000_000, u64::MAX].map(usual_rate);
        assert_eq!(rates, [0.003, 0.003, 0.000375, 0.0002, 0.0002]);
    }
}
