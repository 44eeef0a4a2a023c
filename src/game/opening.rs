//! Opening rules: how the first stones are placed, and who gets which colour.

use super::{Color, IllegalMove, Point, Size};

/// An opening rule: each step, with the colour whose holder takes it. Stones alternate from Black's,
/// whoever places them, and ordinary play follows the last step.
pub type Steps = &'static [(Color, Step)];

const STONE: Step = Step::Stone(Zone::Anywhere);
const OUTER_STONE: Step = Step::Stone(Zone::Outer);
const SWAP2_CHOICE: Step = Step::Choice(&[
    (Color::White, STONE),
    (Color::White, STONE),
    (Color::Black, Step::Choice(&[])),
]);

/// The stones of a Swap2 offer.
pub const OFFER_STONES: usize = 3;

/// What a game expects next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum Step {
    /// A stone of the side to move.
    #[display("the opening's stones take turns, Black first")]
    Stone(Zone),
    /// Taking a colour. If there are steps here, the player may decline, and go on by them instead.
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

/// Where a stone may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Zone {
    /// On any empty point.
    Anywhere,
    /// On the outer two lines.
    Outer,
}

impl Zone {
    pub(super) fn check(self, point: Point, size: Size) -> Result<(), RefusedMove> {
        let is_outer = |at: usize, side: usize| at < 2 || at + 2 >= side;
        let is_outer = is_outer(point.x(), size.width()) || is_outer(point.y(), size.height());
        if self == Self::Anywhere || is_outer { Ok(()) } else { Err(RefusedMove::NotOuter(point)) }
    }
}

/// Why a game does not take an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RefusedMove {
    /// The stone cannot be placed.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// The stone is outside its zone.
    #[error("{0} is not on the outer two lines")]
    NotOuter(Point),
    /// The stone would be a foul.
    #[error("{0} is forbidden to Black")]
    Forbidden(Point),
    /// The game expects this step instead.
    #[error("{0}")]
    Unexpected(Step),
    /// The game expects a stone.
    #[error("there is no colour to choose now")]
    NoChoice,
    /// The game has ended.
    #[error("the game is over")]
    Over,
}

/// How a game starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
pub enum OpeningRule {
    /// Black starts anywhere.
    #[default]
    Free,
    /// Black's first stone goes on the outer two lines.
    OuterOpen,
    /// One player offers three stones. The other takes a colour, or adds two stones and leaves
    /// that choice to the first.
    Swap2,
    /// Swap2, with the offer's first stone on the outer two lines.
    OuterOpenSwap2,
}

impl OpeningRule {
    /// Whether Black's first stone may go on `point`.
    pub fn allows_first_move(self, point: Point, size: Size) -> bool {
        !self.starts_outside() || Zone::Outer.check(point, size).is_ok()
    }

    /// The rule as a table.
    pub fn steps(self) -> Steps {
        use Color::{Black, White};
        match self {
            Self::Free => &[],
            Self::OuterOpen => &[(Black, OUTER_STONE)],
            Self::Swap2 => &[(Black, STONE), (Black, STONE), (Black, STONE), (White, SWAP2_CHOICE)],
            Self::OuterOpenSwap2 => {
                &[(Black, OUTER_STONE), (Black, STONE), (Black, STONE), (White, SWAP2_CHOICE)]
            }
        }
    }

    pub(crate) fn starts_outside(self) -> bool {
        matches!(self, Self::OuterOpen | Self::OuterOpenSwap2)
    }

    /// Whether the players choose their colours by Swap2.
    pub fn has_swap2(self) -> bool {
        matches!(self, Self::Swap2 | Self::OuterOpenSwap2)
    }

    /// Files and flags give Swap2 apart from the rule's name.
    pub(crate) fn with_swap2(self, has_swap2: bool) -> Self {
        match (self.starts_outside(), has_swap2) {
            (false, false) => Self::Free,
            (true, false) => Self::OuterOpen,
            (false, true) => Self::Swap2,
            (true, true) => Self::OuterOpenSwap2,
        }
    }
}
