//! What a caller allows one search.

use std::time::Duration;

use crate::game::Board;

/// A relayed game keeps back the lag of this many more moves, for a slip or a restart.
const SPARE_MOVES: u32 = 12;

/// The limits of one search. It ends at the first one reached, and the default has none.
///
/// ```
/// # use std::time::Duration;
/// let limits = mizi::Limits::default().turn_time(Duration::from_secs(2)).nodes(1_000_000);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    pub(crate) turn_time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    pub(crate) nodes: Option<u64>,
    pub(crate) depth: Option<u32>,
}

/// The mover's match clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub left: Duration,
    pub increment: Duration,
}

impl Limits {
    /// The move has to be made within `time`.
    pub fn turn_time(self, time: Duration) -> Self {
        Self { turn_time: Some(time), ..self }
    }

    /// The rest of the game has to be played in `left`, plus `increment` for each move.
    pub fn match_time(self, left: Duration, increment: Duration) -> Self {
        Self { clock: Some(Clock { left, increment }), ..self }
    }

    /// As [`Limits::match_time`], where the clock also runs for `lag` while each move is passed on.
    ///
    /// That is kept back for every move that could still come, with a quarter as much again. Once
    /// the rest is spent, moves are planned on a clock of one `lag`, so they take that quarter.
    pub(crate) fn relayed_match_time(self, left: Duration, lag: Duration, board: &Board) -> Self {
        let moves = board.empty_points().len().div_ceil(2) as u32 + SPARE_MOVES;
        let reserve = lag.saturating_add(lag / 4).saturating_mul(moves);
        self.match_time(left.saturating_sub(reserve).max(lag.min(left / 2)), Duration::ZERO)
    }

    /// For each half of a decision that takes two searches.
    pub(crate) fn halved(&self) -> Self {
        let halve = |Clock { left, increment }| Clock { left: left / 2, increment: increment / 2 };
        Self {
            turn_time: self.turn_time.map(|time| time / 2),
            clock: self.clock.map(halve),
            nodes: self.nodes.map(|nodes| nodes / 2),
            depth: self.depth,
        }
    }

    /// Search about this many nodes. With no time limit, the result is reproducible.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Stop once alpha-beta has finished this depth, or the main line of MCTS is this long.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }
}
