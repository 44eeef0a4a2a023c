//! The score sheet: all of a game that has to outlive a crash.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Level, Turns};
use crate::engine::Options;
use crate::game::{Action, Clock};
use crate::records::{SavedGame, StoredTerms};
use crate::sys::files::read_versioned;
use crate::sys::recipe::Recipe;

pub struct ScoreSheet {
    pub turns: Turns,
    pub level: Level,
    /// The most that Mizi thinks about a move.
    pub turn_time: Option<Duration>,
    /// What the clocks start a new game with.
    pub match_time: Option<Duration>,
    pub clock: Option<Clock>,
    /// Only the web board keeps one.
    pub persons_clock: Option<Clock>,
    /// Set if an operator relays the game: what their hands add to each of Mizi's moves.
    pub lag: Option<Duration>,
    /// The user's options for the engine.
    pub recipe: Recipe,
}

impl ScoreSheet {
    /// A game at the top level, with a clock for Mizi if there is a `match_time`.
    pub fn new(turns: Turns, match_time: Option<Duration>) -> Self {
        let (level, clock, recipe) = (Level::TOP, match_time.map(Clock::new), Recipe::default());
        let (turn_time, persons_clock, lag) = Default::default();
        Self { turns, level, turn_time, match_time, clock, persons_clock, lag, recipe }
    }

    /// The engine's options at `level`.
    pub(super) fn options(&self, level: Level) -> Result<Options> {
        level.options(self.turns.game.variant(), &self.recipe.assignments())
    }

    pub fn read(path: &Path) -> Result<Self> {
        let saved: SavedGame = read_versioned(path, SavedGame::VERSION)?;
        let time = Duration::from_millis;
        let clock = |left: Option<u64>, since: Option<u64>| {
            left.map(|left| Clock { running_since: since.map(time), ..Clock::new(time(left)) })
        };
        let sheet = || {
            let game = saved.game()?;
            let (mut later, mut undone) =
                (game.clone(), Action::parse_all(&saved.undone, game.position().side_to_move())?);
            // Moves that were put right by hand may leave no room for what was undone.
            undone
                .truncate(undone.iter().take_while(|&&action| later.apply(action).is_ok()).count());
            let level = saved.level.map_or(Ok(Level::TOP), Level::try_from);
            anyhow::Ok(Self {
                turns: Turns { game, seat: saved.color, undone },
                level: level.map_err(anyhow::Error::msg)?,
                turn_time: saved.turn_ms.map(time),
                match_time: saved.match_ms.or(saved.clock_ms).map(time),
                clock: clock(saved.clock_ms, saved.running_at_ms),
                persons_clock: clock(saved.persons_clock_ms, saved.persons_running_at_ms),
                lag: saved.operator_lag_ms.map(time),
                recipe: saved.recipe.clone(),
            })
        };
        sheet().with_context(|| format!("cannot read {}", path.display()))
    }

    pub(super) fn to_json(&self, now: Duration) -> Result<String> {
        let ms = |time: Duration| time.as_millis().try_into().unwrap_or(u64::MAX);
        let left = |clock: Option<Clock>| clock.map(|clock| ms(clock.at(now, false).left));
        let since = |clock: Option<Clock>| clock?.running_since.map(|_| ms(now));
        let (variant, position) = (self.turns.game.variant(), self.turns.position());
        let (size, side) = (position.size(), position.side_to_move());
        let saved = SavedGame {
            version: SavedGame::VERSION,
            terms: StoredTerms { rule: variant, size, swap2: variant.opening.has_swap2() },
            color: self.turns.seat,
            clock_ms: left(self.clock),
            moves: self.turns.words().join(" "),
            undone: Action::words(self.turns.undone.clone(), side).join(" "),
            level: Some(self.level.0),
            turn_ms: self.turn_time.map(ms),
            match_ms: self.match_time.map(ms),
            operator_lag_ms: self.lag.map(ms),
            running_at_ms: since(self.clock),
            persons_clock_ms: left(self.persons_clock),
            persons_running_at_ms: since(self.persons_clock),
            recipe: self.recipe.clone(),
        };
        Ok(serde_json::to_string_pretty(&saved)? + "\n")
    }
}
