//! Tuning the engine's numeric options by playing it against itself.

mod external;
pub mod screen;
mod spsa;

pub use external::ExternalBrain;
pub use spsa::{Parameter, Spsa};
