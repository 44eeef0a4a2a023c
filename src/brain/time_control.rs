//! The limits that the manager has set, and the brain's own record of its clock.

use std::time::Duration;

use crate::engine::search::Limits;
use crate::game::Clock;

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
    pub announced: Option<Duration>,
    /// What we reckon is left, in case the manager does not say.
    reckoned: Option<Duration>,
}

impl TimeControl {
    pub fn new_game(&mut self) {
        self.reckoned = None;
    }

    fn clock(&self) -> Option<Clock> {
        // Piskvork sends the largest 32-bit number for a match with no clock.
        let is_real = |left: &Duration| left.as_millis() < i32::MAX as u128;
        let left = self.announced.or(self.reckoned).or(self.match_time).filter(is_real)?;
        Some(Clock { increment: self.increment, ..Clock::new(left) })
    }

    /// The limits of a move whose clock has been running for `spent` already.
    pub fn limits(&self, spent: Duration) -> Limits {
        let clock = self.clock().map(|it| Clock { left: it.left.saturating_sub(spent), ..it });
        let is_unbounded = clock.is_none() && self.max_nodes.is_none();
        let turn_time = self.turn_time.or(is_unbounded.then_some(DEFAULT_TURN_TIME));
        let turn_time = turn_time.map(|turn| turn.saturating_sub(spent));
        Limits { turn_time, clock, nodes: self.max_nodes, depth: self.max_depth }
    }

    pub fn charge(&mut self, spent: Duration) {
        let mut clock = self.clock();
        clock.iter_mut().for_each(|clock| clock.charge(spent));
        (self.reckoned, self.announced) = (clock.map(|clock| clock.left), None);
    }
}
