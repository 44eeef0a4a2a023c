//! Balanced openings, for matches and for self-play.

mod generator;
mod rule_mix;

pub use generator::{Generator, Recipe};
pub use rule_mix::RuleMix;
