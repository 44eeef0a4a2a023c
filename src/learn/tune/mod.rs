//! Tuning the engine's numeric options, in games against itself or on hard positions.

mod external;
mod on_positions;
pub mod problem;
pub mod screen;
mod spsa;

pub use external::ExternalBrain;
pub use on_positions::OnPositions;
pub use spsa::{Parameter, Spsa};
