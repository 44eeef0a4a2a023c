//! The moves that keep beating their priors. A point that matters in one line of a game usually
//! matters in the others, and the policy that overlooks it once overlooks it in all of them.
//!
//! `logit += surprise_bonus * record / SATURATION`, and a surprise moves a record by
//! `change - record * |change| / SATURATION`. Part of a bundle worth 124 Elo.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use super::Mcts;
use super::node::Node;
use crate::engine::eval::{Logit, MoveList};
use crate::game::{Color, Point};

/// The bound that a point's record approaches.
const SATURATION: i32 = 4096;
/// What a surprise counts, for each doubling of its node's visits.
const PER_DOUBLING: i32 = 75;
/// A node's most visited move means little before this.
const LEAST_VISITS: u32 = 16;

/// A record for each colour and point.
pub struct Surprises(Box<[[AtomicI16; Point::SLOTS]; 2]>);

impl Surprises {
    pub fn new() -> Self {
        Self(Box::new([const { [const { AtomicI16::new(0) }; _] }; _]))
    }

    fn nudge(&self, side: Color, point: Point, change: i32) {
        let record = &self.0[side.index()][point.index()];
        let old = i32::from(record.load(Relaxed));
        record.store((old + change - old * change.abs() / SATURATION) as i16, Relaxed);
    }
}

impl Mcts<'_> {
    pub(super) fn favour_surprises(&self, moves: &mut MoveList) {
        let records = &self.tree.surprises.0[self.ctx.board.side().index()];
        let logits_per_record = 100.0 * self.settings().surprise_bonus / SATURATION as f32;
        for rated in moves.iter_mut() {
            let record = f32::from(records[rated.point().index()].load(Relaxed));
            rated.boost((record * logits_per_record) as Logit);
        }
    }

    /// Each time that `node`'s visits double, credits its best move at the cost of those with
    /// higher priors. Its position is on the board.
    pub(super) fn note_surprise(&self, node: &Node, visits_before: u32) {
        if node.visits() < LEAST_VISITS || !node.has_doubled_since(visits_before) {
            return;
        }
        let doublings = node.visits().ilog2();
        let tried = self.tree.children(node).filter(|child| child.visits() > 0);
        let Some(best) = self.best_of(tried).filter(|best| !best.is_refuted()) else { return };
        let overtaken = || self.tree.children(node).take_while(|&child| !std::ptr::eq(child, best));
        let (credit, count) = (PER_DOUBLING * doublings as i32, overtaken().count() as i32);
        if count > 0 {
            let changes = overtaken().map(|child| (child, -credit / count)).chain([(best, credit)]);
            for (child, change) in changes {
                let point = child.point().expect("a child has a move");
                self.tree.surprises.nudge(self.ctx.board.side(), point, change);
            }
        }
    }
}
