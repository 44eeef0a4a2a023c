//! The games in a store.

use crate::game::{Color, Key, Point};

/// What a record says of a game. Any of it may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub black: String,
    pub white: String,
    pub event: String,
    pub round: String,
    pub date: String,
    /// The winner, or within that none for a draw.
    pub result: Option<Option<Color>>,
}

impl Facts {
    /// Whether two records with the same moves may be of one game, as formats keep different facts.
    pub fn agree(&self, other: &Self) -> bool {
        let texts = |it: &Self| {
            [&it.black, &it.white, &it.event, &it.round, &it.date].map(|it| it.to_lowercase())
        };
        let mut pairs = texts(self).into_iter().zip(texts(other));
        pairs.all(|(a, b)| a.is_empty() || b.is_empty() || a == b)
            && self.result.zip(other.result).is_none_or(|(a, b)| a == b)
    }
}

pub struct NewGame {
    pub start: Key,
    /// Each is on a free point, or is a pass.
    pub moves: Vec<Option<Point>>,
    pub facts: Facts,
    /// The whole record.
    pub sgf: String,
}

/// A game in a list.
pub struct Listing {
    pub number: u32,
    pub plies: usize,
    pub facts: Facts,
}

/// Games by how they ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, derive_more::Add, derive_more::Sum)]
pub struct Tally {
    pub black: u64,
    pub white: u64,
    pub draws: u64,
    pub unknown: u64,
}

impl Tally {
    pub fn games(self) -> u64 {
        self.black + self.white + self.draws + self.unknown
    }

    /// From 0 to 1, over the games that have a result.
    pub fn score(self, side: Color) -> Option<f32> {
        let (wins, ended) = ([self.black, self.white][side.index()], self.games() - self.unknown);
        (ended > 0).then(|| (wins as f32 + self.draws as f32 / 2.0) / ended as f32)
    }
}
