//! What a person can do at the table.

use std::time::Duration;

use super::{Level, Player, Span};
use crate::game::{Action, Color, Point};

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// A stone, an offer or a pick: the person's, or Mizi's while it waits.
    Stone(Point),
    /// A choice or a declaration, likewise.
    Choose(Action),
    /// Whether to change colours.
    Swap(bool),
    /// Fifth moves. Under Taraguchi that is also the choice to offer them.
    Offer(Vec<Point>),
    Pass,
    /// Stones of one colour, in turn or not. Mizi then waits for [`Request::Go`].
    Place(Color, Vec<Point>),
    /// Replaces the game's moves, after which Mizi waits too.
    SetPosition(Vec<Action>),
    Undo(Span),
    Redo(Span),
    /// Lets a waiting Mizi think.
    Go,
    MoveNow,
    Hint,
    /// For this colour, or else for the person.
    Resign(Option<Color>),
    /// A loss on time, likewise.
    Flag(Option<Color>),
    Draw,
    /// With the person on this colour, or else the one that they started on.
    NewGame(Option<Color>),
    SetLevel(Level),
    SetClock(Player, Duration),
    SetEvent(String),
    SetOpponent(String),
}
