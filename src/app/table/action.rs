//! What a person can do at the table.

use std::time::Duration;

use super::{Level, Span};
use crate::game::{Color, Point};
use crate::records::Step;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// A stone or a choice of Swap2, for whichever player is to move.
    Make(Step),
    /// Stones of one colour, in turn or not. Mizi then waits for [`Action::Go`].
    Place(Color, Vec<Point>),
    /// Replaces the game's moves, after which Mizi waits too.
    SetPosition(Vec<Step>),
    Undo(Span),
    Redo(Span),
    /// Lets a waiting Mizi think.
    Go,
    MoveNow,
    Hint,
    /// For this colour, or else for the person.
    Resign(Option<Color>),
    /// With the person on this colour, or else the one that they started on.
    NewGame(Option<Color>),
    SetLevel(Level),
    SetClock(Duration),
    SetPersonsClock(Duration),
}
