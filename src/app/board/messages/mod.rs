//! All that passes between the page and the engine. `pages/board/messages.d.ts` is generated from it.

mod requests;
mod updates;

pub use requests::{
    GameRequest, Link, NewGame, PuzzleRequest, Request, Room, StudyRequest, Turning,
};
pub use updates::{
    BookView, Choice, ClockView, Collection, Column, FindingView, GameView, Label, Listed,
    NodeView, PuzzleStage, PuzzleView, Scene, SearchKind, SearchView, Stone, StudyView, Update,
    Whose,
};

pub use crate::records::study::NodeId;
