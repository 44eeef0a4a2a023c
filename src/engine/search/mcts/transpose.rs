//! Transpositions. Each move order to a position has a node of its own, with its own count of
//! visits, and all those nodes share one set of children. It measures as 17 Elo, which is within
//! the noise.

use super::Mcts;
use super::node::Node;
use crate::engine::tactics::Proof;

impl Mcts<'_> {
    /// Gives `node`, if it has no children, those of another move order. Its position is on the board.
    pub(super) fn adopt(&self, node: &Node) -> bool {
        self.settings().transpositions
            && node.children.get().is_none()
            && self.tree.arena.share(&node.children, self.ctx.board.hash())
    }

    /// Counts for `node` up to `limit` of the visits that other move orders gave its children. That
    /// costs no playout, and the nodes above may then prefer to spend theirs elsewhere.
    pub(super) fn catch_up(&mut self, node: &Node, limit: u32) -> u32 {
        // Another thread below the node has yet to count its own visits.
        let missed =
            if node.virtual_losses() > 1 { 0 } else { self.tree.missed_visits(node).min(limit) };
        if missed > 0 {
            self.ctx.budget.spend(1);
            node.add_visits(missed);
            self.learn_from_all(node);
        }
        missed
    }

    pub(super) fn learn_from_all(&mut self, node: &Node) {
        match self.tree.children(node).find(|child| matches!(child.proof(), Some(Proof::Loss(_)))) {
            Some(winner) => self.learn_from(winner, node),
            None => self.back_up(node),
        }
    }
}
