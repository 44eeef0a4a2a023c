//! Moves that are known without a search.

use crate::game::{Board, Point};

/// The centre, on a board with no stones.
pub fn known_move(board: &Board) -> Option<Point> {
    let centre = board.size().centre();
    (board.ply() == 0 && board.empty_points().contains(centre)).then_some(centre)
}
