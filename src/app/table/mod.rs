//! A game against a person, with all of its rules: turns, guards, clocks, undo and what is kept.
//!
//! It has no thread, file or clock of its own. A front end gives it each [`Request`], the engine's
//! news, and a tick every second or so, each with the time, and then carries out its [`Event`]s.

mod act;
pub mod command;
mod level;
#[cfg(test)]
mod opening_tests;
mod request;
mod score_sheet;
#[cfg(test)]
mod tests;
pub mod timeline;
mod turns;

use std::time::Duration;

use anyhow::Result;

pub use self::level::Level;
pub use self::request::Request;
pub use self::score_sheet::ScoreSheet;
pub use self::turns::{Span, Turns};
use super::jobs::{Answer, Job, Jobs, News, Order, Task};
use crate::engine::search::{Limits, Source, Variation};
use crate::engine::{Options, Turn};
use crate::game::Clock;
use crate::records::findings::Line;
pub use crate::records::saved::Player;
use crate::records::saved::{SavedGame, Stamp, milliseconds};

/// An operator takes about this long to type a move and to play the answer, on Mizi's clock.
pub const OPERATOR_LAG: Duration = Duration::from_secs(5);
pub const EVENT_MATCH_TIME: Duration = Duration::from_secs(30 * 60);
const CASUAL_TURN_TIME: Duration = Duration::from_secs(1);
/// How often a running clock is saved, which is the most that a crash can hide from it.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

pub enum Event {
    /// The game was taken up with Mizi's clock running, and that has been charged this long.
    RanOn(Duration),
    Moved(Turn),
    Hint(Turn),
    /// The game has ended, or has been given up, and belongs in the list of games.
    Finished(Box<SavedGame>),
    /// Another game has taken the place of this one.
    Replaced(Box<ScoreSheet>),
    Order(Order),
    /// The score sheet has to be saved.
    Changed,
}

/// A search that is under way, other than pondering.
#[derive(Clone)]
pub struct Thought {
    pub is_hint: bool,
    pub since: Duration,
    pub leader: Option<Variation>,
}

pub struct Table {
    sheet: ScoreSheet,
    /// Mizi plays both sides.
    is_watching: bool,
    options: Options,
    jobs: Jobs,
    thought: Option<Thought>,
    events: Vec<Event>,
    is_changed: bool,
}

impl Table {
    /// Every time is one since the Unix epoch.
    pub fn open(mut sheet: ScoreSheet, is_watching: bool, now: Duration) -> Result<Self> {
        // The clock on an event's table runs on through a crash. But a gap in which its flag would
        // have fallen means that it was stopped, or that the game is being taken up on another day.
        let (runs, gap) = (sheet.timeline.runs(), now.saturating_sub(sheet.saved));
        let has_time =
            runs.and_then(|it| sheet.timeline.left(it, now)).is_some_and(|it| !it.is_zero());
        let has_run_on = sheet.lag.is_some() && has_time;
        if runs.is_some() && !has_run_on {
            sheet.timeline.0.push(Stamp {
                at: milliseconds(sheet.saved),
                did: "break".to_owned(),
                ..Stamp::default()
            });
        }
        let events =
            Vec::from_iter((has_run_on && runs == Some(Player::Mizi)).then_some(Event::RanOn(gap)));
        let (options, jobs) = (sheet.options(sheet.level)?, Jobs::default());
        let mut table =
            Self { sheet, is_watching, options, jobs, thought: None, events, is_changed: true };
        let runs = if has_run_on { runs } else { table.whose_clock_runs() };
        if runs != table.sheet.timeline.runs() {
            table.stamp(Stamp { did: "resume".to_owned(), runs, ..Stamp::default() }, now);
        }
        table.think_if_due(now);
        Ok(table)
    }

    pub fn sheet(&self) -> &ScoreSheet {
        &self.sheet
    }

    /// `None` once the game is over.
    pub fn mover(&self) -> Option<Player> {
        let mover = self.sheet.turns.mover()?;
        Some(if self.is_watching { Player::Mizi } else { mover })
    }

    /// Whether it is Mizi's turn, and it has to be told to think.
    pub fn is_waiting(&self) -> bool {
        self.mover() == Some(Player::Mizi) && self.sheet.waits
    }

    /// Whether an event's game has begun and not ended.
    pub fn is_live(&self) -> bool {
        self.sheet.lag.is_some() && self.sheet.turns.has_begun() && self.mover().is_some()
    }

    /// What `player` has left, and whether it is running.
    pub fn clock(&self, player: Player, now: Duration) -> Option<(Duration, bool)> {
        let timeline = &self.sheet.timeline;
        Some((timeline.left(player, now)?, timeline.runs() == Some(player)))
    }

    pub fn thought(&self) -> Option<&Thought> {
        self.thought.as_ref()
    }

    pub fn hear(&mut self, news: News, now: Duration) {
        let Some(thought) = self.thought.as_mut().filter(|_| self.jobs.wants(&news)) else {
            return;
        };
        match news.answer {
            Answer::Lines(report) => thought.leader = Some(report.best().clone()),
            Answer::Turn(turn) if thought.is_hint => self.events.push(Event::Hint(turn)),
            Answer::Turn(turn) => self.make_turn(turn, now),
            _ => {}
        }
        if news.is_final {
            self.stop_thinking();
            self.think_if_due(now);
        }
    }

    /// All that has happened, and that has to be done, since the last call.
    pub fn take_events(&mut self, now: Duration) -> Vec<Event> {
        let is_running = self.sheet.timeline.runs().is_some_and(|it| self.clock(it, now).is_some());
        let is_due = is_running && now.abs_diff(self.sheet.saved) >= SAVE_INTERVAL;
        self.events.extend(self.jobs.orders.drain(..).map(Event::Order));
        if std::mem::take(&mut self.is_changed) || is_due {
            self.sheet.saved = now;
            self.events.push(Event::Changed);
        }
        std::mem::take(&mut self.events)
    }

    /// The sheet to save, with the time that has been used since the last save.
    pub fn close(self, now: Duration) -> ScoreSheet {
        ScoreSheet { saved: now, ..self.sheet }
    }

    /// Mizi thinks whenever it is to move and has not been told to wait, whoever is looking.
    fn think_if_due(&mut self, now: Duration) {
        let may_ponder = self.options.ponders && self.sheet.turns.game.is_settled();
        match self.mover().filter(|_| self.thought.is_none()) {
            Some(Player::Mizi) if !self.sheet.waits => {
                self.sheet.turns.begin_turn_again();
                self.think(Task::Decide, self.limits(now), self.options.clone(), now);
            }
            Some(Player::Person) if may_ponder && !self.jobs.has_job() => {
                self.think(Task::Ponder, Limits::default(), self.options.clone(), now);
            }
            _ => {}
        }
    }

    fn think(&mut self, task: Task, limits: Limits, options: Options, now: Duration) {
        let thought = Thought { is_hint: matches!(task, Task::Hint), since: now, leader: None };
        self.thought = (!matches!(task, Task::Ponder)).then_some(thought);
        self.jobs.start(Job { task, game: self.sheet.turns.game.clone(), limits, options });
    }

    fn stop_thinking(&mut self) {
        self.jobs.cancel();
        self.thought = None;
    }

    fn limits(&self, now: Duration) -> Limits {
        let ScoreSheet { turn_time, lag, .. } = self.sheet;
        let limits = Limits { turn_time, ..Limits::default() };
        match self.clock(Player::Mizi, now) {
            Some((left, _)) => {
                limits.on_clock(Clock { lag: lag.unwrap_or_default(), ..Clock::new(left) })
            }
            None => limits.turn_time(turn_time.unwrap_or(CASUAL_TURN_TIME)),
        }
    }

    fn make_turn(&mut self, turn: Turn, now: Duration) {
        let (mut turns, before) = (self.sheet.turns.clone(), self.sheet.turns.game.actions().len());
        turn.actions.iter().for_each(|&it| turns.push(it).expect("Mizi's turn is legal"));
        // Nothing has weighed a first stone that is known in advance.
        let best = turn.report.as_ref().map(|it| it.best()).filter(|it| it.source != Source::Book);
        if let (Some(best), Some(note)) = (best, turns.notes.last_mut()) {
            note.line =
                Some(Line::from(best)).map(|line| Line { moves: line.taught().to_vec(), ..line });
        }
        let stones = turn.actions.iter().filter_map(|it| it.at()).count().max(1);
        let did = turns.words()[before..].join(" ");
        self.events.push(Event::Moved(turn));
        self.change_to(turns, false, (did, stones), now);
    }

    /// `did` says how, and how many stones the operator has had to place for Mizi.
    fn change_to(
        &mut self,
        mut turns: Turns,
        waits: bool,
        (did, stones): (String, usize),
        now: Duration,
    ) {
        self.stop_thinking();
        let is_new =
            |index: &usize| self.sheet.turns.line().nth(*index) != turns.line().nth(*index);
        let made = self.sheet.turns.game.actions().len();
        if let Some(index) = Some(made).filter(|it| *it < turns.game.actions().len() && is_new(it))
        {
            turns.notes[index].ms = milliseconds(self.sheet.timeline.since(now)).max(1);
        }
        self.sheet.started = self.sheet.started.or(turns.has_begun().then_some(now));
        (self.sheet.turns, self.sheet.waits) = (turns, waits);
        let hands = self
            .sheet
            .lag
            .filter(|_| stones > 0)
            .map(|lag| milliseconds(lag).saturating_mul(stones as u64));
        self.stamp(Stamp { did, runs: self.whose_clock_runs(), hands, ..Stamp::default() }, now);
        self.keep_if_finished();
    }

    fn keep_if_finished(&mut self) {
        if self.mover().is_none() && self.sheet.turns.has_begun() && !self.is_watching {
            self.events.push(Event::Finished(Box::new(self.sheet.to_saved())));
        }
    }

    fn stamp(&mut self, stamp: Stamp, now: Duration) {
        self.sheet.timeline.0.push(Stamp { at: milliseconds(now), ..stamp });
        self.is_changed = true;
    }

    fn whose_clock_runs(&self) -> Option<Player> {
        let ScoreSheet { turns, lag, .. } = &self.sheet;
        // An event's clock does not wait while the operator puts things right.
        let is_mending = lag.is_some() && turns.undone.iter().any(|it| it.point().is_some());
        self.mover().and(is_mending.then_some(Player::Mizi)).or(self.movers_clock())
    }

    /// The person's clock starts with the first stone, and in a casual game Mizi's stops while it waits.
    fn movers_clock(&self) -> Option<Player> {
        self.mover().filter(|&mover| match mover {
            Player::Mizi => self.sheet.lag.is_some() || !self.sheet.waits,
            Player::Person => self.sheet.turns.has_begun(),
        })
    }
}
