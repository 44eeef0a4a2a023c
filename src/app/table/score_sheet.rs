//! The score sheet: all of a game that has to outlive a crash.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{GameClock, GameTerms, Level, Span, Turns};
use crate::game::{Color, Size, Variant};
use crate::records::Step;
use crate::sys::files::{as_text, read_versioned, write_atomically};

const VERSION: u32 = 2;

pub struct ScoreSheet {
    pub turns: Turns,
    pub level: Level,
    /// The most that Mizi thinks about a move.
    pub turn_time: Option<Duration>,
    pub clock: Option<GameClock>,
    /// Only the web board keeps one.
    pub persons_clock: Option<GameClock>,
    /// Set if an operator relays the game: what their hands add to each of Mizi's moves.
    pub lag: Option<Duration>,
}

/// Version 1 ends at `moves`.
#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    #[serde(with = "as_text")]
    rule: Variant,
    #[serde(with = "as_text")]
    size: Size,
    #[serde(with = "ColorName")]
    color: Color,
    clock_ms: Option<u64>,
    moves: String,
    #[serde(default)]
    undone: String,
    #[serde(default)]
    swap2: bool,
    #[serde(default)]
    level: Level,
    turn_ms: Option<u64>,
    match_ms: Option<u64>,
    operator_lag_ms: Option<u64>,
    /// Set if the clock was running: the Unix time at which it showed `clock_ms`.
    running_at_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    persons_clock_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    persons_running_at_ms: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Color", rename_all = "lowercase")]
enum ColorName {
    Black,
    White,
}

impl ScoreSheet {
    /// A casual game at the top level.
    pub fn new(terms: GameTerms) -> Self {
        Self {
            turns: Turns::new(terms),
            level: Level::TOP,
            turn_time: None,
            clock: None,
            persons_clock: None,
            lag: None,
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let saved: Saved = read_versioned(path, VERSION)?;
        let turns = saved.turns().with_context(|| format!("cannot read {}", path.display()))?;
        let time = Duration::from_millis;
        let read_clock = |left: u64, running_at: Option<u64>| {
            let mut clock = GameClock::new(time(saved.match_ms.unwrap_or(left)));
            clock.set(time(left));
            running_at.into_iter().for_each(|since| clock.run(true, time(since)));
            clock
        };
        let clock = saved.clock_ms.map(|left| read_clock(left, saved.running_at_ms));
        let persons_clock =
            saved.persons_clock_ms.map(|left| read_clock(left, saved.persons_running_at_ms));
        let (turn_time, lag) = (saved.turn_ms.map(time), saved.operator_lag_ms.map(time));
        Ok(Self { turns, level: saved.level, turn_time, clock, persons_clock, lag })
    }

    pub(super) fn write(&self, path: &Path, now: Duration) -> Result<()> {
        let ms = |time: Duration| time.as_millis().try_into().unwrap_or(u64::MAX);
        let GameTerms { variant, size, person } = self.turns.terms();
        let saved = Saved {
            version: VERSION,
            rule: variant,
            size,
            color: person,
            clock_ms: self.clock.map(|clock| ms(clock.left(now))),
            moves: Step::join(self.turns.steps()),
            undone: Step::join(self.turns.undone()),
            swap2: variant.opening.has_swap2(),
            level: self.level,
            turn_ms: self.turn_time.map(ms),
            match_ms: self.clock.map(|clock| ms(clock.match_time)),
            operator_lag_ms: self.lag.map(ms),
            running_at_ms: self.clock.and_then(|clock| clock.running_for(now)).map(|_| ms(now)),
            persons_clock_ms: self.persons_clock.map(|clock| ms(clock.left(now))),
            persons_running_at_ms: self
                .persons_clock
                .and_then(|clock| clock.running_for(now))
                .map(|_| ms(now)),
        };
        write_atomically(path, serde_json::to_string_pretty(&saved)? + "\n")
    }
}

impl Saved {
    fn turns(&self) -> Result<Turns> {
        let Self { rule, size, color: person, swap2, .. } = *self;
        let mut turns = Turns::new(GameTerms { variant: rule.with_swap2(swap2), size, person });
        let (moves, undone) = (Step::parse_all(&self.moves)?, Step::parse_all(&self.undone)?);
        moves.iter().try_for_each(|&step| turns.push(step).map(drop))?;
        // Moves that were put right by hand may leave no room for what was undone.
        let redone = undone.iter().take_while(|&&step| turns.push(step).is_ok()).count();
        turns.undo(Span::Steps(redone))?;
        Ok(turns)
    }
}
