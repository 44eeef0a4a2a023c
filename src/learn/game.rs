//! A game of self-play, and what its searches found. Its fields, in order, are the file's format.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::game::{Bitboard, Color, Point, Rule, Size};
use crate::records::GameResult;

/// A win rate or a draw rate in a byte. A win rate is for the side that makes the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate(u8);

impl Rate {
    pub fn new(rate: f32) -> Self {
        Self((rate * 254.0).round() as u8)
    }

    pub fn get(self) -> f32 {
        (f32::from(self.0) / 254.0).min(1.0)
    }
}

/// A column and a row, which [`SelfPlayGame::check`] holds to the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackedPoint(u8, u8);

impl From<Point> for PackedPoint {
    fn from(point: Point) -> Self {
        Self(point.x() as u8, point.y() as u8)
    }
}

impl PackedPoint {
    pub fn point(self) -> Point {
        Point::at(self.0.into(), self.1.into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SelfPlayGame {
    pub number: u64,
    /// The same for all the games that grew from one opening, which are held out together.
    pub family: u32,
    /// The processor time that it took.
    pub milliseconds: u32,
    pub rule: u8,
    pub size: (u8, u8),
    pub result: GameResult,
    /// The moves before the first turn: the balanced opening, and the way to a branch.
    pub opening: Vec<PackedPoint>,
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub played: PackedPoint,
    /// Of the best move.
    pub win_rate: Rate,
    pub draw_rate: Rate,
    /// The visits behind those rates, or [`Turn::PROVED`].
    pub visits: u16,
    /// The moves that were searched. Empty if nothing is to be learned about the policy.
    pub choices: Box<[Choice]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub at: PackedPoint,
    pub visits: u16,
    /// False if all its visits were forced on it, which earns no share of the policy.
    pub is_chosen: bool,
    pub win_rate: Rate,
}

impl Turn {
    pub const PROVED: u16 = u16::MAX;

    /// `visits`, as many as fit short of a proof.
    pub fn count(visits: u64) -> u16 {
        visits.min(u64::from(Self::PROVED - 1)) as u16
    }
}

impl SelfPlayGame {
    /// A family is a hash below this round number, so that it divides evenly into parts.
    pub const FAMILIES: u64 = 1_000_000_000;

    /// The game's rule and board.
    pub fn field(&self) -> Result<(Rule, Size)> {
        Ok((self.rule.to_string().parse()?, Size::new(self.size.0.into(), self.size.1.into())?))
    }

    /// Whether it has a field, and every move and choice is an empty point of that.
    pub fn check(&self) -> Result<()> {
        let (_, size) = self.field()?;
        let mut empty: Bitboard = size.points().collect();
        let opening = self.opening.iter().map(|&at| (at, &[][..]));
        for (played, choices) in
            opening.chain(self.turns.iter().map(|turn| (turn.played, &*turn.choices)))
        {
            let is_free = |PackedPoint(x, y)| {
                size.point(x.into(), y.into()).is_some_and(|point| empty.contains(point))
            };
            let all_free = is_free(played) && choices.iter().all(|choice| is_free(choice.at));
            ensure!(all_free, "game {} has an impossible move", self.number);
            empty.remove(played.point());
        }
        Ok(())
    }

    /// The moves that were made before turn `index`.
    pub fn moves_before(&self, index: usize) -> impl Iterator<Item = Point> {
        let turns = self.turns[..index].iter().map(|turn| turn.played);
        self.opening.iter().copied().chain(turns).map(PackedPoint::point)
    }

    pub fn winner(&self) -> Option<Color> {
        match self.result {
            GameResult::Black => Some(Color::Black),
            GameResult::White => Some(Color::White),
            GameResult::Draw => None,
        }
    }
}

/// What some games come to.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub games: u64,
    pub positions: u64,
    pub work: Duration,
}

impl Tally {
    pub fn add(&mut self, game: &SelfPlayGame) {
        self.games += 1;
        self.positions += game.turns.len() as u64;
        self.work += Duration::from_millis(game.milliseconds.into());
    }
}
