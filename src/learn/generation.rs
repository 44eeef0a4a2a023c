//! The record of one generation.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::stats::{Elo, Pentanomial, difference};

#[derive(Clone, Serialize, Deserialize)]
pub struct Generation {
    pub number: u64,
    pub positions: u64,
    /// The new net's pairs of games against the best before it, by points.
    pub gate: Pentanomial,
    pub is_promoted: bool,
}

impl Generation {
    pub fn gain(&self) -> Elo {
        difference(&self.gate)
    }
}

impl fmt::Display for Generation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.is_promoted { "promoted" } else { "not promoted" };
        write!(
            f,
            "Generation {}: {} new positions, Elo {}, {verdict}",
            self.number,
            self.positions,
            self.gain()
        )
    }
}
