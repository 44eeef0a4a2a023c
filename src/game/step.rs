//! The steps that opening rules are made of, and why an action may not fit one.

use super::{Action, Color, IllegalMove, Point, Size};

/// An opening rule: each step, with the colour whose holder takes it. Stones alternate from Black's,
/// whoever places them, and ordinary play follows the last step.
pub type Steps = &'static [(Color, Step)];

/// What a game expects next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum Step {
    /// A stone of the side to move.
    #[display("the opening's stones take turns, Black first, with no pass")]
    Stone(Zone),
    /// Taking a colour. If there are steps here, the player may go on by them instead.
    #[display("a colour has to be chosen first")]
    Choice(Steps),
    /// Declaring a number of offers, up to this.
    #[display("a number from 1 to {_0} has to be declared")]
    Declaration(u8),
    /// Offering this many moves, or else as many as were declared.
    #[display("another move has to be offered")]
    Offers(Option<u8>),
    /// Picking one of the offers.
    #[display("one of the offers has to be picked")]
    Pick,
}

impl Step {
    /// Whether a player takes a colour in any of `steps`.
    pub(crate) fn has_choice(steps: Steps) -> bool {
        steps.iter().any(|(_, step)| matches!(step, Self::Choice(_)))
    }

    /// The action that takes no colour, where a choice has another way to go on.
    pub fn other_way(self) -> Option<Action> {
        match self {
            Self::Choice([(_, Self::Offers(_)), ..]) => Some(Action::Propose),
            Self::Choice([_, ..]) => Some(Action::Decline),
            _ => None,
        }
    }
}

/// Where a stone may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum Zone {
    /// On any empty point.
    #[display("on the board")]
    Anywhere,
    /// On the outer two lines.
    #[display("on the outer two lines")]
    Outer,
    /// On the middle point.
    #[display("on the centre")]
    Centre,
    /// In the central square with this many points to a side.
    #[display("in the central {_0}x{_0} square")]
    Within(u8),
    /// Outside that square, on a board that reaches so far.
    #[display("outside the central {_0}x{_0} square")]
    Beyond(u8),
}

impl Zone {
    /// Whether `point` is in it.
    pub fn contains(self, point: Point, size: Size) -> bool {
        let centre = size.centre();
        let away = point.x().abs_diff(centre.x()).max(point.y().abs_diff(centre.y()));
        let is_outer = |at: usize, side: usize| at < 2 || at + 2 >= side;
        match self {
            Self::Anywhere => true,
            Self::Outer => is_outer(point.x(), size.width()) || is_outer(point.y(), size.height()),
            Self::Centre => away == 0,
            Self::Within(side) => 2 * away < side.into(),
            Self::Beyond(side) => {
                2 * away > side.into() || size.width().max(size.height()) <= side.into()
            }
        }
    }

    pub(crate) fn check(self, point: Point, size: Size) -> Result<(), RefusedMove> {
        match self {
            _ if self.contains(point, size) => Ok(()),
            Self::Outer => Err(RefusedMove::NotOuter(point)),
            _ => Err(RefusedMove::OutOfZone(point, self)),
        }
    }
}

/// Why a game does not take an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RefusedMove {
    /// The stone cannot be placed.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// Outer-Open's first stone is too far in.
    #[error("{0} is not on the outer two lines")]
    NotOuter(Point),
    /// The stone is not in its zone.
    #[error("{0} is not {1}")]
    OutOfZone(Point, Zone),
    /// The first point is the second, which is on offer already, or a mirror image of it.
    #[error("{0} is the same move as {1}, which is on offer")]
    Offered(Point, Point),
    /// The stone would be a foul.
    #[error("{0} is forbidden to Black")]
    Forbidden(Point),
    /// The game expects this step instead.
    #[error("{0}")]
    Unexpected(Step),
    /// The game expects a stone.
    #[error("there is nothing to choose now: a stone is expected")]
    NoChoice,
    /// The game has ended.
    #[error("the game is over")]
    Over,
}
