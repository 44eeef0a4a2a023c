//! A player's clock under GTP: main time, then Canadian overtime.

use std::time::Duration;

use crate::brain::protocol::gtp::Overtime;
use crate::engine::search::Limits;
use crate::game::Board;

#[derive(Clone, Copy)]
pub struct Clock {
    left: Duration,
    /// The moves that have to be made in `left`. During the main time there are none.
    stones: u32,
    overtime: Option<Overtime>,
}

impl Clock {
    pub fn new(left: Duration, stones: u32, overtime: Option<Overtime>) -> Self {
        match overtime {
            Some(Overtime { time, stones: all }) if stones == 0 && left.is_zero() => {
                Self { left: time, stones: all, overtime }
            }
            _ => Self { left, stones, overtime },
        }
    }

    /// `limits`, and what the clock allows a move that takes `lag` to reach it.
    pub fn limit(&self, limits: Limits, lag: Duration, board: &Board) -> Limits {
        match (self.stones, self.overtime) {
            (0, None) => limits.relayed_match_time(self.left, lag, board),
            // Running out of main time only starts the overtime.
            (0, Some(Overtime { time, stones })) => {
                let share = (time / stones).saturating_sub(lag);
                limits.match_time(self.left.saturating_add(share), share)
            }
            (stones, _) => {
                let share = (self.left / stones).saturating_sub(lag);
                let turn_time = limits.turn_time.map_or(share, |most| most.min(share));
                limits.turn_time(turn_time)
            }
        }
    }

    /// Keeps the count, for a controller that does not send `time_left`.
    pub fn charge(&mut self, spent: Duration) {
        let left = self.left.saturating_sub(spent);
        match (self.stones, self.overtime) {
            (0, Some(_)) if left.is_zero() => {
                let excess = spent - self.left;
                *self = Self::new(Duration::ZERO, 0, self.overtime);
                self.charge(excess);
            }
            (1, Some(_)) => *self = Self::new(Duration::ZERO, 0, self.overtime),
            (stones, _) => (self.left, self.stones) = (left, stones.saturating_sub(1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Position, Rule, Size};

    #[test]
    fn main_time_runs_into_overtime_which_renews_itself() {
        let seconds = Duration::from_secs;
        let empty = Position::new(Rule::Freestyle, Size::default());
        let overtime = Overtime { time: seconds(30), stones: 3 };
        let mut clock = Clock::new(seconds(60), 0, Some(overtime));
        for (spent, share) in [(64, 13), (6, 20), (19, 10), (12, 9)] {
            clock.charge(seconds(spent));
            let limits = clock.limit(Limits::default(), Duration::ZERO, empty.board());
            assert_eq!(limits, Limits::default().turn_time(seconds(share)));
        }
    }
}
