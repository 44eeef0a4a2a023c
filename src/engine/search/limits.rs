//! What a caller allows one search.

use std::time::Duration;

use crate::game::Clock;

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

impl Limits {
    /// The move has to be made within `time`.
    pub fn turn_time(self, time: Duration) -> Self {
        Self { turn_time: Some(time), ..self }
    }

    /// The rest of the game has to be played in `left`, plus `increment` for each move.
    pub fn match_time(self, left: Duration, increment: Duration) -> Self {
        Self { clock: Some(Clock { increment, ..Clock::new(left) }), ..self }
    }

    /// These limits, and those of the mover's `clock`.
    #[cfg(feature = "app")]
    pub(crate) fn on_clock(self, clock: Clock) -> Self {
        let share = |time: Duration, stones: u32| (time / stones).saturating_sub(clock.lag);
        match (clock.stones, clock.overtime) {
            (0, None) => Self { clock: Some(clock), ..self },
            // Running out of main time only starts the overtime.
            (0, Some(overtime)) => {
                let share = share(overtime.time, overtime.stones);
                if clock.left.is_zero() {
                    self.within(share)
                } else {
                    self.match_time(clock.left.saturating_add(share), share)
                }
            }
            (stones, _) => self.within(share(clock.left, stones)),
        }
    }

    #[cfg(feature = "app")]
    fn within(self, time: Duration) -> Self {
        Self { turn_time: Some(self.turn_time.map_or(time, |most| most.min(time))), ..self }
    }

    /// For each half of a decision that takes two searches.
    pub(crate) fn halved(&self) -> Self {
        let halve = |it: Clock| Clock {
            left: it.left / 2,
            increment: it.increment / 2,
            lag: it.lag / 2,
            ..it
        };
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
