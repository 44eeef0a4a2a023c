//! Learning from self-play: games, the data sets that hold them, the trainer, and the run that
//! joins them.

mod adjudication;
pub mod bookmaker;
pub mod dataset;
mod duel;
pub mod game;
mod game_v1;
pub mod run;
pub mod selfplay;
pub mod train;
pub mod tune;

pub use duel::GameLimit;
