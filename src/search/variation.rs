//! What a search found.

use std::fmt;

use crate::game::Point;
use crate::tactics::Proof;

/// What decided a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mcts => "mcts",
            Self::AlphaBeta => "alphabeta",
            Self::Proof => "proof",
            Self::Force => "force",
            Self::Book => "book",
        })
    }
}

/// A move, the play expected after it, and what it is worth to the side that makes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variation {
    /// The move, then the expected play. Never empty.
    pub line: Vec<Point>,
    /// The expected score from 0 to 1, where a draw counts a half.
    pub win_rate: f32,
    /// Set if the move is proved to win or to lose.
    pub proof: Option<Proof>,
    /// The depth that alpha-beta finished, or the length of the line.
    pub depth: u32,
    /// What decided the move.
    pub source: Source,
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
        Self { depth: line.len() as u32, line, win_rate, proof: None, source }
    }

    pub(crate) fn proved(line: Vec<Point>, proof: Proof) -> Self {
        let win_rate = if proof.is_win() { 1.0 } else { 0.0 };
        Self { depth: line.len() as u32, line, win_rate, proof: Some(proof), source: Source::Proof }
    }
}

/// A move that MCTS visited from the root.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub point: Point,
    pub visits: u32,
    /// From 0 to 1, for the side that makes the move. Exactly 0 if it is refuted.
    pub win_rate: f32,
    pub draw_rate: f32,
}
