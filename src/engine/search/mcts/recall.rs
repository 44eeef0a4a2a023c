//! Earlier searches in this one. A stored proof settles its node, and a stored estimate stands in
//! for the node's value until this search has gone as deep.

use super::Mcts;
use super::node::{Node, point_of};
use crate::engine::search::{Recall, Recalled};
use crate::game::Bitboard;

/// A look-up costs about a playout, so a node has to earn one.
const LEAST_VISITS: u32 = 16;
/// About the nodes that an analysis spends for each visit to the root.
const NODES_PER_VISIT: f32 = 6.0;

impl Mcts<'_> {
    /// For a `node` that has just been visited, and whose position is on the board.
    #[cold]
    pub(super) fn recall(&mut self, store: &dyn Recall, node: &Node, visits_before: u32) {
        let hash = self.ctx.board.hash();
        let is_due = node.visits() >= LEAST_VISITS && node.has_doubled_since(visits_before);
        if is_due && node.proof().is_none() && !self.recalled.contains_key(&hash) {
            store.at(self.ctx.board).into_iter().for_each(|it| self.take_recalled(node, hash, it));
        }
        if let (None, Some(&(reward, nodes))) = (node.proof(), self.recalled.get(&hash)) {
            let share = (1.0 - node.visits() as f32 * NODES_PER_VISIT / nodes as f32).max(0.0);
            node.set_estimate(reward);
            node.set_value(node.value() + share * (reward - node.value()));
        }
    }

    /// Takes in all that is stored of the root's moves, however unlikely they look.
    #[cold]
    pub(super) fn recall_moves(&mut self, store: &dyn Recall, points: &Bitboard) {
        let (known, mut estimated) = (store.after(self.ctx.board, points), Bitboard::EMPTY);
        for child in self.options(points).filter(|child| child.proof().is_none()) {
            let Some(&(point, recalled)) = known.iter().find(|it| it.0 == point_of(child)) else {
                continue;
            };
            self.take_recalled(child, self.ctx.board.hash_after(point), recalled);
            match child.proof() {
                Some(_) => child.add_visits(u32::from(child.visits() == 0)),
                None => estimated.insert(point),
            }
        }
        // Selection looks no further than the first move with no visit.
        for child in self.options(points).filter(|child| child.proof().is_none()) {
            if estimated.is_empty() || self.is_full {
                break;
            }
            if estimated.contains(point_of(child)) || child.visits() == 0 {
                self.tree.root.add_visits(self.descend(child, 1));
            }
            estimated.remove(point_of(child));
        }
    }

    fn take_recalled(&mut self, node: &Node, hash: u64, recalled: Recalled) {
        match recalled {
            Recalled::Proof(proof) => self.settle(node, proof),
            Recalled::Estimate(reward, nodes) => drop(self.recalled.insert(hash, (reward, nodes))),
        }
    }
}
