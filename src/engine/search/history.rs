//! Alpha-beta's history and counter-move heuristics: move ordering learned from the search so far.

use super::depth::{Depth, PLY};
use crate::engine::eval::{Logit, MoveList};
use crate::game::{Board, Point};

/// The bound that a point's record approaches, before it is scaled to a logit.
const SATURATION: i32 = 4096;
const RECORD_PER_LOGIT: i16 = 32;
const COUNTER_MOVE_BONUS: Logit = 80;

pub struct History {
    /// How often each point has caused a cutoff, for each colour.
    records: [[i16; Point::SLOTS]; 2],
    /// The move that last refuted each of the opponent's moves.
    counter_moves: [[Option<Point>; Point::SLOTS]; 2],
}

impl Default for History {
    fn default() -> Self {
        Self { records: [[0; Point::SLOTS]; 2], counter_moves: [[None; Point::SLOTS]; 2] }
    }
}

impl History {
    #[inline]
    pub fn adjust(&self, board: &Board, moves: &mut MoveList) {
        let side = board.side().index();
        let counter = board.recent_move(0).and_then(|last| self.counter_moves[side][last.index()]);
        for rated in moves.iter_mut() {
            let point = rated.point();
            let bonus = if counter == Some(point) { COUNTER_MOVE_BONUS } else { 0 };
            rated.boost(self.records[side][point.index()] / RECORD_PER_LOGIT + bonus);
        }
    }

    /// Credits the move that caused a cutoff, and blames those that were tried before it.
    ///
    /// `record += bonus - record * |bonus| / SATURATION`, where `bonus = ±(8 * depth² + 16)`. It has
    /// not been measured alone.
    pub fn record_cutoff(&mut self, board: &Board, cutoff: Point, tried: &[Point], depth: Depth) {
        let side = board.side().index();
        let bonus = (depth * depth * 8 / (PLY * PLY) + 16).min(SATURATION / 4);
        let mut nudge = |point: Point, change: i32| {
            let record = &mut self.records[side][point.index()];
            *record += (change - i32::from(*record) * change.abs() / SATURATION) as i16;
        };
        nudge(cutoff, bonus);
        tried.iter().for_each(|&point| nudge(point, -bonus));
        if let Some(last) = board.recent_move(0) {
            self.counter_moves[side][last.index()] = Some(cutoff);
        }
    }
}
