//! A turn of Swap2 as Gomocup's protocol has it, where the number of stones tells the choice.

use super::{Action, Point};
#[cfg(feature = "records")]
use super::{Color, Game, OFFER_STONES, Step};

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

    pub(crate) fn of(actions: &[Action]) -> Self {
        let stones: Vec<Point> = actions.iter().filter_map(|action| action.point()).collect();
        if stones.is_empty() { Self::Swap } else { Self::Place(stones) }
    }

    /// What it means in `game`, if that is a turn with such an answer.
    #[cfg(feature = "records")]
    pub(crate) fn actions(&self, game: &Game) -> Option<Vec<Action>> {
        let choice = match (game.expected()?.1, self.stones().len()) {
            (Step::Stone(_), OFFER_STONES) => None,
            (Step::Choice(_), 0) => Some(Action::Take(Color::Black)),
            (Step::Choice(_), 1) => Some(Action::Take(Color::White)),
            (Step::Choice([_, ..]), 2) => Some(Action::Decline),
            _ => return None,
        };
        let stones = (game.position().moves().len()..).zip(self.stones());
        let stones = stones.map(|(ply, &point)| Action::Stone(Color::after(ply), point));
        Some(choice.into_iter().chain(stones).collect())
    }
}
