//! Tuning the engine's numeric options by playing it against itself.

mod external;
mod spsa;

pub use external::ExternalBrain;
pub use spsa::{Parameter, Spsa};
