//! Noticing that the referee itself was stopped, by Ctrl-Z or by a machine's sleep. Its clocks then
//! say nothing about the brains.

use std::time::{Duration, Instant, SystemTime};

/// A gap that no load on a working machine explains.
const LONG: Duration = Duration::from_secs(1);
/// A gap that could have cost a brain its game.
const SHORT: Duration = Duration::from_millis(100);

/// It has to be shown each wait, and measures by how much they overrun.
pub struct StallWatch {
    /// Only the wall clock runs during a machine's sleep.
    last: (Instant, SystemTime),
    longest: Duration,
}

impl StallWatch {
    pub fn new() -> Self {
        Self { last: (Instant::now(), SystemTime::now()), longest: Duration::ZERO }
    }

    /// Starts again after a time in which no clock ran.
    pub fn resume(&mut self) {
        self.last = Self::new().last;
    }

    /// Takes note that the time since the last call should have been at most `expected`.
    pub fn tick(&mut self, expected: Duration) {
        let gap = self.last.0.elapsed().max(self.last.1.elapsed().unwrap_or_default());
        self.longest = self.longest.max(gap.saturating_sub(expected));
        self.resume();
    }

    pub fn was_stopped(&self) -> bool {
        self.longest >= LONG
    }

    pub fn was_delayed(&self) -> bool {
        self.longest >= SHORT
    }
}
