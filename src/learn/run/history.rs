//! What a run has done, as `learn.json` holds it.

use serde::{Deserialize, Serialize};

use crate::arena::stats::Pentanomial;
use crate::engine::eval::Outlook;
use crate::engine::eval::net::Net;
use crate::learn::selfplay::SelfPlay;
use crate::learn::train::yardstick;

pub const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct History {
    pub version: u32,
    /// The generation of the net that the run started from; none for the hand-scored patterns.
    pub start: Option<u64>,
    /// How the workers are to play. Version 1 had none.
    pub selfplay: Option<SelfPlay>,
    /// Of the first net that the run measured.
    pub origin: Option<Measure>,
    pub generations: Vec<Generation>,
}

/// One turn of self-play and training.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Generation {
    pub number: u64,
    /// Those that were new in it.
    pub positions: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub averaged: Option<Measure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annealed: Option<Measure>,
    /// Version 1 had a match against the best net so far in place of those.
    #[serde(flatten)]
    pub gate: Option<Gate>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Gate {
    gate: Pentanomial,
    is_promoted: bool,
}

/// A net on the yardstick.
#[derive(Clone, Copy, Serialize, Deserialize, derive_more::Display)]
#[display("{core_hours:.2} core-hours, yardstick value {value:.4}, policy {policy:.3}")]
pub struct Measure {
    /// All the work behind the net, earlier runs' included.
    pub core_hours: f64,
    pub value: f64,
    pub policy: f64,
}

impl Measure {
    pub fn of(net: &Net) -> Self {
        let losses =
            yardstick::measure(&net.weights.dequantised(), yardstick::samples(), Outlook::Plain);
        let core_hours = net.lineage.work.as_secs_f64() / 3600.0;
        let [core_hours, value, policy] = [core_hours, losses.value(), losses.policy()]
            .map(|figure| (figure * 1e5).round() / 1e5);
        Self { core_hours, value, policy }
    }
}
