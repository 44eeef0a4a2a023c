//! The limits that the manager has set, and the brain's own record of its clock.

use std::time::Duration;

use crate::engine::search::Limits;

/// For a manager that sets no limit of time or nodes.
pub const DEFAULT_TURN_TIME: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct TimeControl {
    pub turn_time: Option<Duration>,
    pub match_time: Option<Duration>,
    pub increment: Duration,
    pub max_nodes: Option<u64>,
    pub max_depth: Option<u32>,
    /// The `time_left` sent for the coming move.
    announced: Option<Duration>,
    /// What we reckon is left, in case the manager does not say.
    reckoned: Option<Duration>,
}

impl TimeControl {
    pub fn announce(&mut self, left: Duration) {
        self.announced = Some(left);
    }

    pub fn new_game(&mut self) {
        self.reckoned = None;
    }

    fn left(&self) -> Option<Duration> {
        // Piskvork sends the largest 32-bit number for a match with no clock.
        let is_real = |left: &Duration| left.as_millis() < i32::MAX as u128;
        self.announced.or(self.reckoned).or(self.match_time).filter(is_real)
    }

    /// The limits of a move whose clock has been running for `spent` already.
    pub fn limits(&self, spent: Duration) -> Limits {
        let left = self.left();
        let is_unbounded = left.is_none() && self.max_nodes.is_none();
        let turn_time = self.turn_time.or(is_unbounded.then_some(DEFAULT_TURN_TIME));
        let limits = Limits {
            turn_time: turn_time.map(|turn| turn.saturating_sub(spent)),
            clock: None,
            nodes: self.max_nodes,
            depth: self.max_depth,
        };
        match left {
            Some(left) => limits.match_time(left.saturating_sub(spent), self.increment),
            None => limits,
        }
    }

    pub fn charge(&mut self, spent: Duration) {
        let after = |left: Duration| left.saturating_sub(spent).saturating_add(self.increment);
        self.reckoned = self.left().map(after);
        self.announced = None;
    }
}
