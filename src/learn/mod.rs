//! Learning from self-play: games, the data sets that hold them, the trainer, and the loop of
//! generations that joins them; opening books; and the tuning of options.

mod adjudication;
pub mod book;
pub mod dataset;
mod duel;
mod game;
mod game_v1;
mod gate;
pub mod generations;
mod mix;
mod plot;
pub mod selfplay;
pub mod spsa;
pub mod tabular;
pub mod train;
mod workers;

pub use duel::Pace;
pub use mix::Mix;
pub use workers::Crew;
