//! Mizi's game clock. Each `now` is the time since the Unix epoch, which outlives the process.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct GameClock {
    /// What a new game starts with.
    pub match_time: Duration,
    /// As of `running_since`, if it runs.
    left: Duration,
    running_since: Option<Duration>,
}

impl GameClock {
    pub fn new(match_time: Duration) -> Self {
        Self { match_time, left: match_time, running_since: None }
    }

    pub(super) fn left(&self, now: Duration) -> Duration {
        self.left.saturating_sub(self.running_for(now).unwrap_or_default())
    }

    /// `None` if it is stopped.
    pub(super) fn running_for(&self, now: Duration) -> Option<Duration> {
        self.running_since.map(|since| now.saturating_sub(since))
    }

    /// Stops it at `left`.
    pub(super) fn set(&mut self, left: Duration) {
        (self.left, self.running_since) = (left, None);
    }

    pub(super) fn run(&mut self, is_running: bool, now: Duration) {
        (self.left, self.running_since) = (self.left(now), is_running.then_some(now));
    }

    pub(super) fn charge(&mut self, time: Duration) {
        self.left = self.left.saturating_sub(time);
    }

    /// Takes up a clock that was saved while it ran, and returns the time that has gone since.
    ///
    /// The clock on the table runs on through a crash. But a gap in which its flag would have
    /// fallen means that it was stopped, or that the game is being taken up on another day.
    pub(super) fn resume(&mut self, has_run_on: bool, now: Duration) -> Option<Duration> {
        let gap = self.running_for(now).filter(|&gap| has_run_on && gap < self.left);
        if gap.is_none() {
            self.set(self.left);
        }
        gap
    }
}
