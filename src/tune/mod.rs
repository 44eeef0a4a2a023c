//! Tuning the engine's numeric options by playing it against itself.

mod spsa;

pub use spsa::{Parameter, Spsa};
