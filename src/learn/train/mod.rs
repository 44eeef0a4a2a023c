//! The trainer: the net in floats, its optimiser, and the samples that it learns from.

mod activity;
mod cells;
pub mod checkpoint;
mod dense;
pub mod example;
mod factors;
mod loss;
mod math;
mod mixing;
mod model;
mod muon;
mod optimiser;
mod policy;
mod revive;
pub mod sample;
mod targets;
#[cfg(test)]
mod tests;
pub mod trainer;
mod training;
mod window;
mod worker;
pub mod yardstick;

pub use checkpoint::Checkpoint;
pub use training::{Data, Report, Training};
