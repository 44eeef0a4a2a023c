//! Learning from self-play: games, the data sets that hold them, the trainer, and the loop of
//! generations that joins them; and opening books.

pub mod book;
pub mod dataset;
mod game;
mod gate;
pub mod generations;
mod mix;
mod plot;
pub mod selfplay;
pub mod tabular;
pub mod train;
mod workers;

pub use mix::Mix;
pub use workers::Crew;
