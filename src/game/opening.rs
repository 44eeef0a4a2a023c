//! Opening rules: how the first stones are placed, and who gets which colour.

use super::color::Color;
use super::point::Point;
use super::size::Size;

/// The stones of a Swap2 offer, and the stones on the board once two have been added to it.
pub const OFFER_STONES: usize = 3;
const ADDED_STONES: usize = 5;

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
        let is_outer = |at: usize, side: usize| at < 2 || at + 2 >= side;
        !self.starts_outside()
            || is_outer(point.x(), size.width())
            || is_outer(point.y(), size.height())
    }

    pub(crate) fn starts_outside(self) -> bool {
        matches!(self, Self::OuterOpen | Self::OuterOpenSwap2)
    }

    pub(crate) fn has_swap2(self) -> bool {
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

    pub(crate) fn first_phase(self) -> Phase {
        if self.has_swap2() { Phase::Offer } else { Phase::Play }
    }
}

/// How far a game has come through its opening rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// The first player places three stones.
    Offer,
    /// The second takes a colour, or decides to add two.
    Choice,
    Addition,
    /// After five stones, the first player takes a colour.
    LastChoice,
    Play,
}

/// What a player does with a whole turn of Swap2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Offer,
    Take(Color),
    AddTwo,
}

impl Phase {
    /// The turn of Swap2 that starts with this many stones on the board.
    pub fn of_swap2(stones: usize) -> Option<Self> {
        match stones {
            0 => Some(Self::Offer),
            OFFER_STONES => Some(Self::Choice),
            ADDED_STONES => Some(Self::LastChoice),
            _ => None,
        }
    }

    /// Who acts, by the colour that they started with. In ordinary play it is the side to move.
    pub fn seat(self) -> Option<Color> {
        match self {
            Self::Offer | Self::LastChoice => Some(Color::Black),
            Self::Choice | Self::Addition => Some(Color::White),
            Self::Play => None,
        }
    }

    pub fn is_choice(self) -> bool {
        matches!(self, Self::Choice | Self::LastChoice)
    }

    /// The phase after a stone that brings the board to `stones`.
    pub fn after_stone(self, stones: usize) -> Self {
        match (self, stones) {
            (Self::Offer, OFFER_STONES) => Self::Choice,
            (Self::Addition, ADDED_STONES) => Self::LastChoice,
            _ => self,
        }
    }

    /// What an answer of `placed` stones means, if it is allowed. A brain takes White by making
    /// White's move, and Black by making none.
    pub fn decision(self, placed: usize) -> Option<Decision> {
        match (self, placed) {
            (Self::Offer, OFFER_STONES) => Some(Decision::Offer),
            (Self::Choice | Self::LastChoice, 0) => Some(Decision::Take(Color::Black)),
            (Self::Choice | Self::LastChoice, 1) => Some(Decision::Take(Color::White)),
            (Self::Choice, 2) => Some(Decision::AddTwo),
            _ => None,
        }
    }

    /// The phase once `decision` has been made, and its stones placed.
    pub fn after(decision: Decision) -> Self {
        match decision {
            Decision::Offer => Self::Choice,
            Decision::AddTwo => Self::LastChoice,
            Decision::Take(_) => Self::Play,
        }
    }
}

/// An answer in Swap2.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Swap2 {
    /// Take Black.
    Swap,
    /// Three stones to offer, two to add to an offer, or one with which to take White.
    Place(Vec<Point>),
}

impl Swap2 {
    /// The stones that it places, in the order of play.
    pub fn stones(&self) -> &[Point] {
        match self {
            Self::Swap => &[],
            Self::Place(stones) => stones,
        }
    }
}
