//! A bug in the search may cost a move its quality, but must not cost the game.

use std::panic::{self, AssertUnwindSafe};

use crate::game::{Point, Position, Swap2};

/// Sends panic messages to the log instead of stderr.
pub fn silence_panics() {
    panic::set_hook(Box::new(|panic| log::error!("{panic}")));
}

/// The result of `search`, or if it panics a legal move that is found without one.
pub fn catch<T>(position: &Position, search: impl FnOnce() -> T) -> Result<T, Point> {
    panic::catch_unwind(AssertUnwindSafe(search)).map_err(|_| emergency_move(position))
}

/// The move that makes or stops the most, and is no foul if that can be helped.
fn emergency_move(position: &Position) -> Point {
    let (board, us) = (position.board(), position.side_to_move());
    let urgency = |&point: &Point| {
        let (making, stopping) = (board.threat(point, us), board.threat(point, !us));
        (!position.is_forbidden(point), making.max(stopping), making)
    };
    board.empty_points().iter().max_by_key(urgency).unwrap_or(position.size().centre())
}

/// A legal answer to `SWAP2BOARD` on any board.
pub fn emergency_swap2(position: &Position) -> Swap2 {
    match position.board().ply() {
        0 => Swap2::Place(vec![Point::at(1, 1), Point::at(3, 3), Point::at(4, 1)]),
        _ => Swap2::Swap,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::naive::position;
    use crate::game::{Color, Rule};

    #[test]
    fn a_panic_is_answered_with_a_legal_move() {
        let answer = |rule| {
            let game = position(rule, "f8 g8 h6 h7 m13", "i9 j10 k11 l12 a1", Color::Black);
            let point = catch::<()>(&game, || panic!("a bug")).unwrap_err();
            assert!(game.stone_at(point).is_none() && !game.is_forbidden(point));
            point.to_string()
        };
        assert_eq!(answer(Rule::Freestyle), "h8");
        assert_ne!(answer(Rule::Renju), "h8");
    }
}
