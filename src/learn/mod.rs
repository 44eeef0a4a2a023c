//! Learning from self-play: games, the data sets that hold them, the trainer, and the loop of
//! generations that joins them.

mod adjudication;
pub mod dataset;
mod duel;
mod game;
mod game_v1;
mod gate;
mod generation;
mod plot;
pub mod run;
pub mod selfplay;
pub mod train;

pub use duel::GameLimit;
