//! Balanced openings, for matches and for self-play.

mod generator;
mod rule_mix;

pub use generator::Brief;
pub use rule_mix::RuleMix;
