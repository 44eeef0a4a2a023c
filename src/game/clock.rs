//! A player's clock: main time with an increment, or with Canadian overtime.

use std::time::Duration;

/// A game is likely to be over after this many moves a side, or else to last as long again.
const LIKELY_MOVES: u32 = 40;
/// The lag of this many more moves is kept back, for a slip or a restart.
const SPARE_MOVES: u32 = 15;

/// Canadian byo-yomi: `time` for every `stones` moves, which are at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overtime {
    pub time: Duration,
    pub stones: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub left: Duration,
    /// What has been used beyond that.
    pub owed: Duration,
    pub increment: Duration,
    /// How long it runs on after each move, while an operator or a relay passes that on.
    pub lag: Duration,
    pub overtime: Option<Overtime>,
    /// The moves that have to be made in `left`. During the main time there are none.
    pub stones: u32,
}

impl Clock {
    pub fn new(left: Duration) -> Self {
        Self { left, ..Self::default() }
    }

    /// Takes off a move that was thought about for `time`.
    pub fn charge(&mut self, time: Duration) {
        let spent = time.saturating_add(self.lag).saturating_add(self.owed);
        let had = self.left.saturating_add(self.increment);
        (self.left, self.owed) = (had.saturating_sub(spent), spent.saturating_sub(had));
        if let Some(Overtime { time, stones }) = self.overtime {
            if self.stones == 0 && self.left.is_zero() {
                (self.left, self.stones) = (time.saturating_sub(self.owed), stones);
            }
            if self.stones == 1 {
                (self.left, self.stones) = (time, stones.saturating_add(1));
            }
            self.owed = Duration::ZERO;
        }
        self.stones = self.stones.saturating_sub(1);
    }

    /// The time for thinking in the rest of a game that has had `made` moves a side, and has room
    /// for `to_fill` more. While the clock can pay the lag of all of those, that is never touched.
    /// One that cannot would lose on a full board anyway, so it keeps back only what is likely.
    pub fn for_thought(self, made: u32, to_fill: u32) -> Duration {
        let without = |moves: u32| self.left.checked_sub(self.lag.saturating_mul(moves));
        let likely = LIKELY_MOVES.saturating_sub(made).max(made).min(to_fill);
        let least = self.lag.min(self.left / 2);
        let free = without(to_fill)
            .unwrap_or(without(likely).unwrap_or_default().max(least.saturating_mul(4)));
        free.saturating_sub(self.lag.saturating_mul(SPARE_MOVES)).max(free / 4)
    }
}

#[cfg(feature = "records")]
impl Clock {
    /// The longest that a move may take, under a limit on the `turn` and a referee's `tolerance`.
    pub fn allows(self, turn: Duration, tolerance: Duration) -> Duration {
        let by_match = self.left.saturating_add(tolerance).saturating_sub(self.owed);
        by_match.min(turn.saturating_add(tolerance))
    }
}
