//! A game against a person: turns, clock, undo and saving, with no front end.
//!
//! A front end passes each of the person's [`Action`]s to [`Table::act`], and calls [`Table::poll`]
//! after that, when it is woken, and every second or so. Neither waits for a search.

mod act;
mod action;
mod clock;
pub mod command;
mod level;
mod score_sheet;
#[cfg(test)]
mod tests;
mod thinker;
mod turns;
pub mod wording;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

pub use self::action::Action;
pub use self::clock::GameClock;
pub use self::level::Level;
pub use self::score_sheet::ScoreSheet;
pub use self::thinker::Answer;
use self::thinker::Thinker;
pub use self::turns::{GameTerms, Player, Span, Turns};
use crate::engine::search::{Limits, Variation};
use crate::game::Phase;

/// An operator takes about this long to type a move and to play the answer, on Mizi's clock.
pub const OPERATOR_LAG: Duration = Duration::from_secs(5);
pub const EVENT_MATCH_TIME: Duration = Duration::from_secs(30 * 60);
const CASUAL_TURN_TIME: Duration = Duration::from_secs(1);
/// How often a running clock is saved, which is the most that a crash can hide from it.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// What a front end gives a table.
pub struct Host {
    /// Where the game is saved.
    pub file: Option<PathBuf>,
    /// The user's engine options, each as `KEY=VALUE`.
    pub options: Vec<String>,
    /// Mizi plays both sides.
    pub is_watching: bool,
    /// The time since the Unix epoch.
    pub now: Box<dyn Fn() -> Duration + Send>,
    /// Called from another thread when there is something to poll.
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

pub enum Event {
    /// The game was taken up with its clock running, and has been charged this long.
    RanOn(Duration),
    Moved(Answer),
    Hint(Answer),
    /// A full disk is no reason to abandon a game.
    NotSaved(anyhow::Error),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Move,
    Hint,
}

/// A search that is under way.
pub struct Thought {
    pub task: Task,
    pub elapsed: Duration,
    pub leader: Option<Variation>,
}

pub struct Table {
    sheet: ScoreSheet,
    thinker: Thinker,
    file: Option<PathBuf>,
    chosen_options: Vec<String>,
    is_watched: bool,
    now: Box<dyn Fn() -> Duration + Send>,
    /// What the thinker is doing, unless that is pondering, and since when.
    task: Option<(Task, Duration)>,
    /// The board has been edited, so Mizi waits to be told that it is right.
    is_paused: bool,
    /// No front end is showing the game, so Mizi does not think.
    is_resting: bool,
    /// Moves have just been taken back, which an operator does on Mizi's time.
    is_mending: bool,
    saved_at: Duration,
    has_save_failed: bool,
    events: VecDeque<Event>,
}

impl Table {
    /// Fails if the file cannot be written, which is best known before the game.
    pub fn open(mut sheet: ScoreSheet, host: Host) -> Result<Self> {
        let Host { file, options, is_watching, now, wake } = host;
        let thinker =
            Thinker::new(sheet.level.options(sheet.turns.terms().variant, &options)?, wake);
        let gap = sheet.clock.as_mut().and_then(|clock| clock.resume(sheet.lag.is_some(), now()));
        sheet
            .persons_clock
            .iter_mut()
            .for_each(|clock| _ = clock.resume(sheet.lag.is_some(), now()));
        file.iter().try_for_each(|file| sheet.write(file, now()))?;
        Ok(Self {
            sheet,
            thinker,
            file,
            chosen_options: options,
            is_watched: is_watching,
            saved_at: now(),
            now,
            task: None,
            is_paused: false,
            is_resting: false,
            is_mending: gap.is_some(),
            has_save_failed: false,
            events: gap.map(Event::RanOn).into_iter().collect(),
        })
    }

    pub fn sheet(&self) -> &ScoreSheet {
        &self.sheet
    }

    /// `None` once the game is over.
    pub fn mover(&self) -> Option<Player> {
        self.sheet.turns.mover().map(|player| if self.is_watched { Player::Mizi } else { player })
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.sheet.clock.map(|clock| clock.left(self.now()))
    }

    pub fn is_clock_running(&self) -> bool {
        self.sheet.clock.is_some_and(|clock| clock.running_for(self.now()).is_some())
    }

    /// The person's time, and whether it is running.
    pub fn persons_clock(&self) -> Option<(Duration, bool)> {
        self.sheet
            .persons_clock
            .map(|clock| (clock.left(self.now()), clock.running_for(self.now()).is_some()))
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// While it rests Mizi does not think, and only an event's clocks run on.
    pub fn set_resting(&mut self, is_resting: bool) {
        self.is_resting = is_resting;
        if is_resting {
            self.stop_thinking();
        }
        self.settle();
    }

    pub fn thought(&self) -> Option<Thought> {
        let (task, since) = self.task?;
        Some(Thought {
            task,
            elapsed: self.now().saturating_sub(since),
            leader: self.thinker.leader(),
        })
    }

    /// Moves the game on, and returns the next thing that the person should be told.
    pub fn poll(&mut self) -> Result<Option<Event>> {
        if let Some(answer) = self.thinker.take_answer() {
            match self.task.take() {
                Some((Task::Hint, _)) => self.events.push_back(Event::Hint(answer)),
                _ => self.make_answer(answer),
            }
            self.settle();
        }
        if self.events.is_empty() && self.task.is_none() && !self.is_resting {
            self.start_thinking()?;
        }
        let is_running =
            self.is_clock_running() || self.persons_clock().is_some_and(|(_, runs)| runs);
        if is_running && !self.is_resting && self.now().abs_diff(self.saved_at) >= SAVE_INTERVAL {
            self.save();
        }
        Ok(self.events.pop_front())
    }

    /// Saves the time that Mizi has used since the last save.
    pub fn close(mut self) {
        self.stop_thinking();
        self.save();
    }

    fn now(&self) -> Duration {
        (self.now)()
    }

    fn start_thinking(&mut self) -> Result<()> {
        match self.mover() {
            Some(Player::Mizi) if !self.is_paused => {
                // Swap2's stones are balanced as a set.
                self.sheet.turns.undo(Span::Steps(self.sheet.turns.unfinished_steps()))?;
                self.sheet.turns.forget_undone();
                self.thinker.think(&self.sheet.turns, self.limits(), None)?;
                self.task = Some((Task::Move, self.now()));
                self.settle();
            }
            Some(Player::Person) if self.sheet.turns.phase() == Phase::Play => {
                self.thinker.ponder(self.sheet.turns.position())?;
            }
            _ => {}
        }
        Ok(())
    }

    fn stop_thinking(&mut self) {
        self.thinker.cancel();
        self.task = None;
    }

    fn limits(&self) -> Limits {
        let ScoreSheet { turns, level, turn_time, lag, .. } = &self.sheet;
        let limits = Limits { turn_time: *turn_time, ..level.limits() };
        match self.time_left() {
            Some(left) => {
                limits.relayed_match_time(left, lag.unwrap_or_default(), turns.position().board())
            }
            None => limits.turn_time(turn_time.unwrap_or(CASUAL_TURN_TIME)),
        }
    }

    fn make_answer(&mut self, answer: Answer) {
        for &step in &answer.steps {
            self.sheet.turns.push(step).expect("Mizi's steps are legal");
        }
        self.charge_hands(answer.steps.iter().filter_map(|step| step.point()).count().max(1));
        self.is_mending = false;
        self.events.push_back(Event::Moved(answer));
    }

    fn charge_hands(&mut self, stones: usize) {
        if let (Some(clock), Some(lag)) = (&mut self.sheet.clock, self.sheet.lag) {
            clock.charge(lag.saturating_mul(stones as u32));
        }
    }

    fn change_to(&mut self, turns: Turns, is_paused: bool) {
        self.stop_thinking();
        (self.sheet.turns, self.is_paused, self.is_mending) = (turns, is_paused, false);
    }

    /// Starts or stops the clock as the game now stands, and saves it.
    fn settle(&mut self) {
        let is_mizis_turn = self.mover() == Some(Player::Mizi);
        let is_running = match self.sheet.lag {
            // The real clock does not wait while the operator puts things right.
            Some(_) => is_mizis_turn || self.is_mending,
            None => is_mizis_turn && !self.is_paused && !self.is_resting,
        };
        let now = self.now();
        self.sheet.clock.iter_mut().for_each(|clock| clock.run(is_running, now));
        // The person's clock starts with the first stone.
        let is_persons = self.mover() == Some(Player::Person)
            && !is_running
            && self.sheet.turns.steps().next().is_some()
            && (self.sheet.lag.is_some() || !self.is_resting);
        self.sheet.persons_clock.iter_mut().for_each(|clock| clock.run(is_persons, now));
        self.save();
    }

    fn save(&mut self) {
        self.saved_at = self.now();
        let error = self.file.as_ref().and_then(|file| self.sheet.write(file, self.saved_at).err());
        let had_failed = std::mem::replace(&mut self.has_save_failed, error.is_some());
        self.events.extend(error.filter(|_| !had_failed).map(Event::NotSaved));
    }
}
