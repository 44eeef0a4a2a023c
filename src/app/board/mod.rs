//! All of the board's logic, as a pure function from an [`Input`] and the time to [`Effect`]s.
//!
//! The page knows no rules and keeps no game. It sends a [`Request`](messages::Request) for each
//! thing that the person does, and draws the [`Update`](messages::Update)s that come back. All the
//! state is on the [`Desk`], so any number of tabs show the same games. Its host has the sockets,
//! the engine's threads, the clock and the [`Storage`].

mod desk;
mod game_room;
mod library;
mod link;
mod messages;
mod puzzle_room;
mod scene;
mod storage;
mod study_room;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod types_tests;
mod workers;

pub use desk::{Desk, Effect, Input};
pub use game_room::Settings;
pub use messages::Room;
pub use storage::{GAMES, Storage};
pub use workers::Workers;
