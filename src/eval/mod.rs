//! What a position is worth, and which moves look good, without searching.

mod moves;
mod patterns;
mod score;

pub use moves::{Logit, MoveList, RatedMove};
pub use patterns::PatternEvaluator;
pub use score::Score;

use crate::game::{Bitboard, Board, Point};
use crate::tactics::MoveOrder;

/// The seam between search and knowledge.
///
/// There are no make and unmake hooks. An evaluator with incremental state catches up with the
/// board when it is asked, so that the many moves of a threat search cost it nothing.
pub trait Evaluator {
    /// The worth of a position to the side to move.
    fn value(&mut self, board: &Board) -> Score;

    /// Fills `moves` with the members of `points`, each rated for the side to move.
    fn policy(&mut self, board: &Board, points: &Bitboard, moves: &mut MoveList);
}

impl<E: Evaluator> MoveOrder for E {
    #[inline(never)]
    fn rate(&mut self, board: &Board, points: &Bitboard, mut rated: impl FnMut(Point, i32)) {
        let mut moves = MoveList::default();
        self.policy(board, points, &mut moves);
        moves.iter().for_each(|each| rated(each.point(), each.logit().into()));
    }
}
