//! Where a net came from.

use std::fmt;
use std::time::Duration;

/// The work behind a net, its ancestors' included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lineage {
    pub generation: u64,
    pub positions: u64,
    /// Summed over the cores.
    pub work: Duration,
}

impl Lineage {
    /// Of the net that is trained from this one on `positions` that took `work`.
    pub fn next(self, positions: u64, work: Duration) -> Self {
        Self {
            generation: self.generation.saturating_add(1),
            positions: self.positions.saturating_add(positions),
            work: self.work.saturating_add(work),
        }
    }
}

impl fmt::Display for Lineage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { generation, positions, .. }, hours) = (self, self.work.as_secs_f64() / 3600.0);
        write!(f, "generation {generation}, {positions} positions, {hours:.2} core-hours")
    }
}
