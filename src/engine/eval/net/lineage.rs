//! Where a net came from.

use std::time::Duration;

/// The work behind a net, its ancestors' included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, derive_more::Display)]
#[display("generation {generation}, {positions} positions, {:.2} core-hours", work.as_secs_f64() / 3600.0)]
pub struct Lineage {
    pub generation: u64,
    pub positions: u64,
    /// Summed over the cores.
    pub work: Duration,
}

#[cfg(feature = "cli")]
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
