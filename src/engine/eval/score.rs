//! Scores, from estimates to proofs.

use std::ops::{Add, Sub};

use crate::engine::tactics::Proof;
use crate::game::Board;

/// The worth of a position to the side to move. It falls in one of three bands:
///
/// | Magnitude | Meaning |
/// |---|---|
/// | up to 6,000 | an estimate: 200 times the log-odds of winning |
/// | about 20,000 | every move that was searched loses, but not every move was searched |
/// | about 30,000 | a proof |
///
/// The upper bands count the stones on the board when the game ends, not plies from the root,
/// so a score means the same wherever it is stored or found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Neg)]
pub struct Score(i32);

impl Score {
    pub const DRAW: Self = Self(0);
    pub const INFINITE: Self = Self(31_000);
    /// The lowest score in the band of likely wins.
    pub const DECISIVE: Self = Self(Self::LIKELY - Self::BAND);

    const MAX_ESTIMATE: i32 = 6_000;
    const LIKELY: i32 = 20_000;
    const PROVED: i32 = 30_000;
    const BAND: i32 = 1_000;
    const PER_LOGIT: f32 = 200.0;

    pub fn estimate(points: i32) -> Self {
        Self(points.clamp(-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE))
    }

    pub fn from_log_odds(log_odds: f32) -> Self {
        Self::estimate((log_odds * Self::PER_LOGIT) as i32)
    }

    pub fn proved(proof: Proof, board: &Board) -> Self {
        let end = |plies: u16| board.ply() as i32 + i32::from(plies);
        match proof {
            Proof::Win(plies) => Self(Self::PROVED - end(plies)),
            Proof::Loss(plies) => Self(end(plies) - Self::PROVED),
        }
    }

    /// What a move that was masked or pruned away is taken to be worth, at the very least.
    pub fn likely_loss(board: &Board) -> Self {
        Self(board.ply() as i32 - Self::LIKELY)
    }

    pub fn proof(self, board: &Board) -> Option<Proof> {
        let plies = (Self::PROVED - self.0.abs() - board.ply() as i32) as u16;
        let proof = if self.0 > 0 { Proof::Win(plies) } else { Proof::Loss(plies) };
        (self.0.abs() > Self::PROVED - Self::BAND).then_some(proof)
    }

    pub fn is_decisive(self) -> bool {
        self.0.abs() >= Self::DECISIVE.0
    }

    /// The expected result, from -1 to 1.
    pub fn reward(self) -> f32 {
        // A rational stand-in for tanh: it is quick, and the same on every platform.
        let x = (self.0 as f32 / (2.0 * Self::PER_LOGIT)).clamp(-3.0, 3.0);
        x * (27.0 + x * x) / (27.0 + 9.0 * x * x)
    }

    pub const fn to_bits(self) -> u16 {
        self.0 as u16
    }

    pub const fn from_bits(bits: u16) -> Self {
        Self(bits as i16 as i32)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    fn add(self, points: i32) -> Self {
        Self(self.0 + points)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    fn sub(self, points: i32) -> Self {
        Self(self.0 - points)
    }
}
