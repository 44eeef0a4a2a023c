//! Proving a draw, which the other searches cannot: they would go on until their time is up.

use std::collections::BTreeMap;

use super::{Meter, Replies, Verdict, verdict};
use crate::game::{Bitboard, Board, Color, Direction, Point, Threat};

/// Up to this many empty points, every way to fill them is tried.
const MOST_EMPTY_POINTS: usize = 16;

/// Whether [`drawing_moves`] has anything to say.
pub fn is_endgame(board: &Board) -> bool {
    board.empty_points().len() <= MOST_EMPTY_POINTS || is_dead(board)
}

/// The moves among `points` that draw, if a draw is proved to be the best that they give.
pub fn drawing_moves(
    board: &mut Board,
    points: &Bitboard,
    meter: &mut impl Meter,
) -> Option<Bitboard> {
    if board.empty_points().len() > MOST_EMPTY_POINTS {
        return is_dead(board).then_some(*points);
    }
    let mut draws = Bitboard::EMPTY;
    let mut search = Search { board, meter, known: BTreeMap::new() };
    for point in points.iter() {
        if search.achieves(point, Goal::Win)? {
            return None;
        }
        if search.achieves(point, Goal::Draw)? {
            draws.insert(point);
        }
    }
    (!draws.is_empty()).then_some(draws)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    Win,
    /// A draw or better.
    Draw,
}

struct Search<'a, M> {
    board: &'a mut Board,
    meter: &'a mut M,
    /// By the position after a move, whether that move reaches a goal.
    known: BTreeMap<(u64, Goal), bool>,
}

impl<M: Meter> Search<'_, M> {
    /// Whether `point` reaches `goal` against any defence. `None` once the meter has run out.
    fn achieves(&mut self, point: Point, goal: Goal) -> Option<bool> {
        if self.board.threat(point, self.board.side()) == Threat::Five {
            return Some(true);
        }
        let key = (self.board.hash_after(point), goal);
        if let Some(&known) = self.known.get(&key) {
            return Some(known);
        }
        self.meter.spend(1);
        if self.meter.is_spent() {
            return None;
        }
        self.board.make(point);
        let is_thwarted = self.can_achieve(if goal == Goal::Win { Goal::Draw } else { Goal::Win });
        self.board.unmake();
        self.known.insert(key, !is_thwarted?);
        is_thwarted.map(|is_thwarted| !is_thwarted)
    }

    fn can_achieve(&mut self, goal: Goal) -> Option<bool> {
        match verdict(self.board) {
            Some(Verdict::Win(..)) => return Some(true),
            Some(Verdict::Draw) => return Some(goal == Goal::Draw),
            None => {}
        }
        let replies = Replies::complete(self.board).points;
        let mut answers = replies.iter().map(|reply| self.achieves(reply, goal));
        answers.find(|&answer| answer != Some(false)).unwrap_or(Some(false))
    }
}

/// Whether neither side has room for a five, and so for a foul, anywhere.
fn is_dead(board: &Board) -> bool {
    let size = board.size();
    !Color::BOTH.into_iter().any(|color| {
        let room = board.stones(color) | *board.empty_points();
        let starts_five = |from: Point, direction: Direction| {
            let (dx, dy) = direction.vector();
            let at = |steps: i32| {
                size.point(
                    (from.x() as i32 + steps * dx).into(),
                    (from.y() as i32 + steps * dy).into(),
                )
            };
            (1..5).all(|steps| at(steps).is_some_and(|point| room.contains(point)))
        };
        room.iter().any(|from| Direction::ALL.into_iter().any(|way| starts_five(from, way)))
    })
}
