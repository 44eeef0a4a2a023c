//! Moves that are known without a search.

use crate::game::{Board, Point};

/// The first stone of a game: the centre, or in Outer-Open the allowed point nearest to it.
pub fn known_move(board: &Board, is_outer_open: bool) -> Option<Point> {
    let centre = board.size().centre();
    let point = if is_outer_open { Point::at(centre.x(), 1) } else { centre };
    (board.ply() == 0 && board.empty_points().contains(point)).then_some(point)
}
