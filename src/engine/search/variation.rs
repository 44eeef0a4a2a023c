//! What a search found.

use std::fmt;

use super::Budget;
use crate::engine::tactics::Proof;
use crate::game::{Board, Point, Threat};

/// Called with the best lines so far.
pub type LinesObserver<'a> = &'a mut dyn FnMut(Vec<Variation>, &Budget);

/// What decided a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Source {
    /// Monte Carlo tree search.
    Mcts,
    /// Alpha-beta search.
    AlphaBeta,
    /// The position is proved won or lost.
    Proof,
    /// Every other move loses at once.
    Force,
    /// The move was known in advance.
    Book,
    /// A low `level` chose it, and may have overlooked some stones.
    Glance,
    /// Nothing did: an analysis ended before it came to this move.
    Unsearched,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mcts => "mcts",
            Self::AlphaBeta => "alphabeta",
            Self::Proof => "proof",
            Self::Force => "force",
            Self::Book => "book",
            Self::Glance => "glance",
            Self::Unsearched => "unsearched",
        })
    }
}

/// A move, the play expected after it, and what it is worth to the side that makes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Variation {
    /// The move, then the expected play. Never empty.
    pub line: Vec<Point>,
    /// The expected score from 0 to 1, where a draw counts a half. For a move whose `source` is
    /// [`Source::Unsearched`] it means nothing.
    pub win_rate: f32,
    /// Set if the move is proved to win or to lose.
    pub proof: Option<Proof>,
    /// The depth that alpha-beta finished, or the length of the line.
    pub depth: u32,
    /// What decided the move.
    pub source: Source,
    /// The visits that MCTS gave the move, if it searched it. Few visits make a thin estimate.
    pub visits: u64,
    /// The chance of a draw, if MCTS estimated one.
    pub draw_rate: f32,
    /// With a proof, how the winner of the line forces it.
    pub attack: Option<Attack>,
}

/// How a win is forced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Attack {
    /// Every move is a four (VCF).
    Fours,
    /// Some moves are threes, or quieter threats (VCT).
    Threats,
}

impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Fours { "by fours" } else { "by threats" })
    }
}

impl Variation {
    /// The first move of the line.
    pub fn best_move(&self) -> Point {
        self.line[0]
    }

    /// `reward` runs from -1 to 1.
    pub(crate) fn estimated(line: Vec<Point>, reward: f32, source: Source) -> Self {
        // Certainty is kept for proofs.
        let win_rate = f32::midpoint(reward, 1.0).clamp(0.001, 0.999);
        let depth = line.len() as u32;
        Self { depth, line, win_rate, proof: None, source, visits: 0, draw_rate: 0.0, attack: None }
    }

    pub(crate) fn proved(line: Vec<Point>, proof: Proof) -> Self {
        let win_rate = if proof.is_win() { 1.0 } else { 0.0 };
        Self { win_rate, proof: Some(proof), ..Self::estimated(line, 0.0, Source::Proof) }
    }

    /// The order of an analysis, in which only a proved loss is below a move that is unsearched.
    pub(crate) fn best_first(a: &Self, b: &Self) -> std::cmp::Ordering {
        let merit = |it: &Self| {
            if it.source == Source::Unsearched { f32::MIN_POSITIVE } else { it.win_rate }
        };
        merit(b).total_cmp(&merit(a))
    }

    /// The same play one ply earlier, as the side that played `point` sees it.
    pub(crate) fn preceded_by(mut self, point: Point) -> Self {
        self.line.insert(0, point);
        let (win_rate, proof) = (1.0 - self.win_rate, self.proof.map(Proof::before));
        Self { win_rate, proof, depth: self.depth + 1, ..self }
    }

    /// Fills in `attack`, for a line from `board`. One that stops short may hide a three.
    pub(crate) fn with_attack(self, board: &Board) -> Self {
        let Some(proof) = self.proof else { return self };
        let (mut board, winner) =
            (board.clone(), if proof.is_win() { board.side() } else { !board.side() });
        let (mut is_by_fours, mut last) = (true, Threat::None);
        for &point in &self.line {
            if board.side() == winner {
                last = board.threat(point, winner);
                is_by_fours &= last >= Threat::Four;
            }
            board.make(point);
        }
        let is_whole =
            last >= Threat::OpenFour || self.line.len() + 2 >= usize::from(proof.plies());
        Self {
            attack: Some(if is_by_fours && is_whole { Attack::Fours } else { Attack::Threats }),
            ..self
        }
    }
}

/// A move that MCTS visited from the root.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    pub point: Point,
    /// The descents that began with it.
    pub visits: u32,
    /// From 0 to 1, for the side that makes the move. Exactly 0 if it is refuted.
    pub win_rate: f32,
    /// The chance of a draw after it.
    pub draw_rate: f32,
}
