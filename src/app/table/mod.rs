//! A game against a person: turns, clock, undo and saving, with no front end.
//!
//! A front end passes each of the person's [`Request`]s to [`Table::act`], and calls [`Table::poll`]
//! after that, when it is woken, and every second or so. Neither waits for a search.

mod act;
pub mod command;
mod level;
mod request;
mod score_sheet;
#[cfg(test)]
mod tests;
mod turns;
pub mod wording;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;

pub use self::level::Level;
pub use self::request::Request;
pub use self::score_sheet::ScoreSheet;
pub use self::turns::{Player, Span, Turns};
use super::worker::{Answer, Job, Task, Wake, Worker};
use crate::engine::search::{Limits, Variation};
use crate::engine::{Options, Turn};
use crate::game::Clock;
use crate::sys::files::{MAX_TEXT_BYTES, Output, create_new};

/// An operator takes about this long to type a move and to play the answer, on Mizi's clock.
pub const OPERATOR_LAG: Duration = Duration::from_secs(5);
pub const EVENT_MATCH_TIME: Duration = Duration::from_secs(30 * 60);
const CASUAL_TURN_TIME: Duration = Duration::from_secs(1);
/// How often a running clock is saved, which is the most that a crash can hide from it.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// What a front end gives a table.
pub struct Host {
    /// Where the game is saved.
    pub file: Option<Output>,
    /// Mizi plays both sides.
    pub is_watching: bool,
    /// The time since the Unix epoch.
    pub now: Box<dyn Fn() -> Duration + Send>,
    pub wake: Wake,
}

impl Host {
    pub fn new(file: Option<Output>, wake: Wake) -> Self {
        let now = Box::new(|| SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        Self { file, is_watching: false, now, wake }
    }
}

pub enum Event {
    /// The game was taken up with its clock running, and has been charged this long.
    RanOn(Duration),
    Moved(Turn),
    Hint(Turn),
    /// The game before has been put in this file.
    Kept(PathBuf),
    /// A full disk is no reason to abandon a game.
    NotSaved(anyhow::Error),
}

/// A search that is under way, other than pondering.
#[derive(Clone)]
pub struct Thought {
    pub is_hint: bool,
    since: Duration,
    pub leader: Option<Variation>,
}

pub struct Table {
    sheet: ScoreSheet,
    host: Host,
    worker: Worker,
    options: Options,
    thought: Option<Thought>,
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
        let now = (host.now)();
        // The clock on the table runs on through a crash. But a gap in which its flag would have
        // fallen means that it was stopped, or that the game is being taken up on another day.
        let resume = |clock: &mut Clock| {
            let is_stopped = sheet.lag.is_none() || clock.at(now, false).left.is_zero();
            clock.running_since.take_if(|_| is_stopped);
            clock.running_since.map(|since| now.saturating_sub(since))
        };
        let [gap, _] =
            [&mut sheet.clock, &mut sheet.persons_clock].map(|it| it.as_mut().and_then(resume));
        let table = Self {
            options: sheet.options(sheet.level)?,
            sheet,
            worker: Worker::new(host.wake.clone()),
            host,
            thought: None,
            saved_at: now,
            is_paused: false,
            is_resting: false,
            is_mending: gap.is_some(),
            has_save_failed: false,
            events: gap.map(Event::RanOn).into_iter().collect(),
        };
        table.write().map(|()| table)
    }

    /// Starts another game, and keeps the present one beside the file.
    pub fn start(&mut self, sheet: ScoreSheet) -> Result<()> {
        let options = sheet.options(sheet.level)?;
        self.keep_game()?;
        self.worker.clear();
        (self.sheet, self.options, self.thought) = (sheet, options, None);
        (self.is_paused, self.is_mending) = (false, false);
        self.settle();
        Ok(())
    }

    fn keep_game(&mut self) -> Result<()> {
        let has_begun = self.sheet.turns.game.actions().len() > 0;
        let Some(file) = self.host.file.as_ref().filter(|it| has_begun && !it.is_device()) else {
            return Ok(());
        };
        let text = self.sheet.to_json(self.now())?;
        for path in (1..).map(|number| file.path().with_extension(format!("{number}.json"))) {
            if let Some(kept) = create_new(&path, text.as_bytes())? {
                file.path().metadata().and_then(|it| kept.set_permissions(it.permissions())).ok();
                self.events.push_back(Event::Kept(path));
                break;
            }
        }
        Ok(())
    }

    pub fn sheet(&self) -> &ScoreSheet {
        &self.sheet
    }

    /// `None` once the game is over.
    pub fn mover(&self) -> Option<Player> {
        let mover = self.sheet.turns.mover()?;
        Some(if self.host.is_watching { Player::Mizi } else { mover })
    }

    /// Mizi's clock and the person's, as they are now.
    pub fn clocks(&self) -> [Option<Clock>; 2] {
        let shown = |clock: Clock| clock.at(self.now(), clock.running_since.is_some());
        [self.sheet.clock.map(shown), self.sheet.persons_clock.map(shown)]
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

    pub fn thought(&self) -> Option<&Thought> {
        self.thought.as_ref()
    }

    pub fn is_moving(&self) -> bool {
        self.thought().is_some_and(|thought| !thought.is_hint)
    }

    /// Moves the game on, and returns the next thing that the person should be told.
    pub fn poll(&mut self) -> Result<Option<Event>> {
        for news in self.worker.take_news() {
            match (news.answer, &mut self.thought) {
                (Answer::Lines(report), Some(it)) => it.leader = Some(report.best().clone()),
                (Answer::Turn(turn), Some(Thought { is_hint: true, .. })) => {
                    self.events.push_back(Event::Hint(turn))
                }
                (Answer::Turn(turn), _) => self.make_turn(turn),
                _ => {}
            }
            if news.is_final && self.thought.is_some() {
                self.stop_thinking();
                self.settle();
            }
        }
        if self.events.is_empty() && self.thought.is_none() && !self.is_resting {
            self.start_thinking()?;
        }
        let is_running = self.clocks().iter().flatten().any(|it| it.running_since.is_some());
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
        (self.host.now)()
    }

    fn start_thinking(&mut self) -> Result<()> {
        let may_ponder = self.options.ponders && self.sheet.turns.game.is_settled();
        match self.mover() {
            Some(Player::Mizi) if !self.is_paused => {
                // Swap2's stones are balanced as a set.
                self.sheet.turns.undo(Span::Actions(self.sheet.turns.unfinished()))?;
                self.sheet.turns.undone.clear();
                self.think(Task::Decide, self.limits(), self.options.clone())?;
                self.settle();
            }
            Some(Player::Person) if may_ponder && !self.worker.has_job() => {
                self.think(Task::Ponder, Limits::default(), self.options.clone())?;
            }
            _ => {}
        }
        Ok(())
    }

    fn think(&mut self, task: Task, limits: Limits, options: Options) -> Result<()> {
        let thought =
            Thought { is_hint: matches!(task, Task::Hint), since: self.now(), leader: None };
        let thought = (!matches!(task, Task::Ponder)).then_some(thought);
        let job = Job { task, game: self.sheet.turns.game.clone(), limits, options };
        self.worker.start(job).map(|()| self.thought = thought)
    }

    fn stop_thinking(&mut self) {
        self.worker.cancel();
        self.thought = None;
    }

    fn limits(&self) -> Limits {
        let ScoreSheet { level, turn_time, lag, .. } = &self.sheet;
        let limits = Limits { turn_time: *turn_time, ..level.limits() };
        match self.clocks() {
            [Some(clock), _] => limits.on_clock(Clock { lag: lag.unwrap_or_default(), ..clock }),
            _ => limits.turn_time(turn_time.unwrap_or(CASUAL_TURN_TIME)),
        }
    }

    fn make_turn(&mut self, turn: Turn) {
        let turns = &mut self.sheet.turns;
        turn.actions.iter().for_each(|&it| turns.push(it).expect("Mizi's turn is legal"));
        self.charge_hands(turn.actions.iter().filter_map(|it| it.point()).count().max(1));
        self.is_mending = false;
        self.events.push_back(Event::Moved(turn));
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
        self.sheet.clock = self.sheet.clock.map(|clock| clock.at(now, is_running));
        // The person's clock starts with the first stone.
        let is_persons = self.mover() == Some(Player::Person)
            && !is_running
            && self.sheet.turns.game.actions().len() > 0
            && (self.sheet.lag.is_some() || !self.is_resting);
        self.sheet.persons_clock = self.sheet.persons_clock.map(|clock| clock.at(now, is_persons));
        self.save();
    }

    fn write(&self) -> Result<()> {
        self.host
            .file
            .iter()
            .try_for_each(|it| it.write(self.sheet.to_json(self.saved_at)?, MAX_TEXT_BYTES))
    }

    fn save(&mut self) {
        self.saved_at = self.now();
        let error = self.write().err();
        let had_failed = std::mem::replace(&mut self.has_save_failed, error.is_some());
        self.events.extend(error.filter(|_| !had_failed).map(Event::NotSaved));
    }
}
