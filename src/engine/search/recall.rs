//! What the search can ask of a store of earlier results.

use crate::engine::tactics::Proof;
use crate::game::{Bitboard, Board, Point};

/// For the side to move.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only a store makes one"))]
pub enum Recalled {
    Proof(Proof),
    /// A reward from -1 to 1, and the nodes behind it.
    Estimate(f32, u64),
}

pub trait Recall: Send + Sync {
    fn at(&self, board: &Board) -> Option<Recalled>;
    /// What is known of the position after each of `points`, which are legal and make no five.
    fn after(&self, board: &Board, points: &Bitboard) -> Vec<(Point, Recalled)>;
}
