//! The board in the browser: a local server, and the page that it serves.
//!
//! The page knows no rules and keeps no game. It sends a [`Request`](messages::Request) for each
//! thing that the person does, and draws the [`Update`](messages::Update)s that come back. All the
//! state is on the [`Desk`], whose one thread takes requests in turn, so any number of tabs show the
//! same games and none can undo another's work.

mod desk;
mod game_room;
mod messages;
mod scene;
mod state_folder;
mod study_room;

pub use desk::{Desk, Input};
pub use state_folder::{Memo, StateFolder};
