//! The score sheet: all that a table knows, and so all that outlives a crash.

use std::time::Duration;

use anyhow::Result;

use super::timeline::Timeline;
use super::{Level, Player, Turns};
use crate::engine::Options;
use crate::game::Action;
use crate::records::saved::{Note, SavedGame, Stamp, StoredTerms, milliseconds};
use crate::sys::files::parse_versioned;
use crate::sys::recipe::Recipe;

#[derive(Clone)]
pub struct ScoreSheet {
    pub turns: Turns,
    pub level: Level,
    /// The most that Mizi thinks about a move.
    pub turn_time: Option<Duration>,
    /// What the clocks start a new game with.
    pub match_time: Option<Duration>,
    /// Set if an operator relays the game: what their hands add to each of Mizi's moves.
    pub lag: Option<Duration>,
    /// The user's options for the engine.
    pub recipe: Recipe,
    pub event: String,
    pub opponent: String,
    /// The board has been edited, so Mizi waits to be told that it is right.
    pub(super) waits: bool,
    pub(super) timeline: Timeline,
    /// As times since the Unix epoch.
    pub(super) started: Option<Duration>,
    pub(super) saved: Duration,
}

impl ScoreSheet {
    /// A game at the top level, with clocks if there is a `match_time`.
    pub fn new(turns: Turns, match_time: Option<Duration>, now: Duration) -> Self {
        let (level, timeline, saved) = (Level::TOP, Timeline::new(match_time, now), now);
        let (turn_time, lag, recipe, event, opponent, waits, started) = Default::default();
        Self {
            turns,
            level,
            turn_time,
            match_time,
            lag,
            recipe,
            event,
            opponent,
            waits,
            timeline,
            started,
            saved,
        }
    }

    /// The engine's options at `level`. They differ from game to game, unless the user gives a seed.
    pub(super) fn options(&self, level: Level) -> Result<Options> {
        let seed = format!("seed={}", self.round());
        let chosen =
            [vec![seed], self.recipe.assignments(), vec![format!("level={level}")]].concat();
        Options::chosen(self.turns.game.variant(), &chosen)
    }

    /// A number that differs from game to game.
    pub fn round(&self) -> u64 {
        self.timeline.0.first().map_or(0, |stamp| stamp.at)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let saved: SavedGame = parse_versioned(text, SavedGame::VERSION)?;
        let (game, time) = (saved.game()?, Duration::from_millis);
        let (mut later, mut undone) =
            (game.clone(), Action::parse_all(&saved.undone, game.position().side_to_move())?);
        // Moves that were put right by hand may leave no room for what was undone.
        undone.truncate(undone.iter().take_while(|&&action| later.apply(action).is_ok()).count());
        let mut notes = saved.notes;
        notes.resize(later.actions().len(), Note::default());
        let mut stamps = saved.stamps;
        let running =
            [(saved.running_at_ms, Player::Mizi), (saved.persons_running_at_ms, Player::Person)];
        let (at, runs) = running.into_iter().find_map(|(at, player)| Some((at?, player))).unzip();
        if stamps.is_empty() {
            let (set_mizis, set_persons) = (saved.clock_ms, saved.persons_clock_ms);
            let (at, did) = (at.unwrap_or(0), "saved".to_owned());
            stamps.push(Stamp { at, did, runs, hands: None, set_mizis, set_persons });
        }
        Ok(Self {
            // Before version 4 that was not saved, and is the only way to have moves left to redo.
            waits: saved.waits || (saved.version < 4 && !undone.is_empty()),
            turns: Turns { game, seat: saved.color, undone, notes },
            level: saved.level.map_or(Ok(Level::TOP), Level::try_from)?,
            turn_time: saved.turn_ms.map(time),
            match_time: saved.match_ms.or(saved.clock_ms).map(time),
            lag: saved.operator_lag_ms.map(time),
            recipe: saved.recipe,
            event: saved.event,
            opponent: saved.opponent,
            timeline: Timeline(stamps),
            started: saved.started_ms.map(time),
            saved: time(saved.saved_ms.or(at).unwrap_or(0)),
        })
    }

    pub fn to_saved(&self) -> SavedGame {
        SavedGame {
            version: SavedGame::VERSION,
            terms: StoredTerms::of(&self.turns.game),
            color: self.turns.seat,
            clock_ms: self.timeline.left(Player::Mizi, self.saved).map(milliseconds),
            moves: self.turns.words().join(" "),
            undone: Action::words(self.turns.undone.clone(), self.turns.position().side_to_move())
                .join(" "),
            level: Some(self.level.0),
            turn_ms: self.turn_time.map(milliseconds),
            match_ms: self.match_time.map(milliseconds),
            operator_lag_ms: self.lag.map(milliseconds),
            recipe: self.recipe.clone(),
            event: self.event.clone(),
            opponent: self.opponent.clone(),
            waits: self.waits,
            started_ms: self.started.map(milliseconds),
            saved_ms: Some(milliseconds(self.saved)),
            notes: self.turns.notes.clone(),
            stamps: self.timeline.0.clone(),
            ..SavedGame::default()
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.to_saved()).expect("its keys are text") + "\n"
    }
}
