//! What a caller allows one search.

use std::time::Duration;

use crate::game::Board;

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
    /// That is kept back for every move that could still come, but never more than half the clock.
    pub(crate) fn relayed_match_time(self, left: Duration, lag: Duration, board: &Board) -> Self {
        let reserve = lag.saturating_mul(board.empty_points().len().div_ceil(2) as u32);
        self.match_time(left - reserve.min(left / 2), Duration::ZERO)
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
