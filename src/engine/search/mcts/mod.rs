//! Monte Carlo tree search. This file holds the descent; each of its steps has a file of its own.

mod arena;
mod backup;
mod choice;
mod contempt;
mod correction;
mod expand;
mod history;
mod multi_pv;
mod node;
mod prove;
mod recall;
mod refute;
mod root;
mod running_mean;
mod select;
mod simulate;
mod surprises;
#[cfg(test)]
mod tests;
mod transpose;
mod tree;

pub use tree::Tree;

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use self::node::Node;
use super::context::SearchContext;
use super::{Selection, Settings};
use crate::engine::tactics::Proof;
use crate::game::Color;

/// The most visits between two looks at the state of the root.
const MOST_IN_A_BATCH: u32 = 512;

/// A descent spends about a third of a child's visits below it before coming back, so that the
/// moves on the way down are made once for many playouts, the net has few stones to catch up with,
/// and threads seldom meet near the root.
fn batch_for(visits: u32, limit: u32) -> u32 {
    (visits / 3 + 3).min(limit)
}

pub struct Mcts<'a> {
    ctx: SearchContext<'a>,
    tree: &'a Tree,
    /// The one to move at the root.
    side: Color,
    rng: Xoshiro256PlusPlus,
    /// Whether other threads may be in the tree.
    is_shared: bool,
    /// Set when a node could not get a block.
    is_full: bool,
    /// By hash, the reward and the nodes of each stored estimate that has been met.
    recalled: BTreeMap<u64, (f32, u64)>,
}

impl<'a> Mcts<'a> {
    /// The leading thread's number is 0.
    pub fn new(ctx: SearchContext<'a>, tree: &'a Tree, thread: u64) -> Self {
        let seed = ctx.shared.settings.seed ^ ctx.board.hash() ^ thread;
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (side, is_shared) = (ctx.board.side(), thread > 0);
        Self { ctx, tree, side, rng, is_shared, is_full: false, recalled: BTreeMap::new() }
    }

    fn settings(&self) -> &'a Settings {
        self.ctx.shared.settings
    }

    /// Gives a child of the root a batch of at most `limit` visits, and returns how many it took.
    fn descend(&mut self, child: &Node, limit: u32) -> u32 {
        self.descend_from(&self.tree.root, child, limit)
    }

    fn descend_from(&mut self, parent: &Node, child: &Node, limit: u32) -> u32 {
        let before = child.visits();
        if self.is_shared {
            child.add_virtual_loss();
        }
        let point = child.point().expect("a child has a move");
        // Making the move hides the wait for whatever the visit reads first.
        let hash = self.ctx.board.hash_after(point);
        match before {
            0 => self.ctx.evaluator.prefetch(hash),
            _ => self.tree.arena.prefetch_block(&child.children),
        }
        self.tree.arena.prefetch(hash);
        self.ctx.board.make(point);
        let taken = self.visit(child, parent, batch_for(before, limit));
        self.note_surprise(child, before);
        self.note_error(child, before);
        if let Some(store) = self.ctx.shared.store {
            self.recall(store, child, before);
        }
        if self.looks_won(child) {
            self.try_to_prove(child, before);
        }
        self.ctx.board.unmake();
        if self.is_shared {
            child.remove_virtual_loss();
        }
        taken
    }

    /// Spends up to `visits` below `node`, whose position is on the board, and returns how many.
    fn visit(&mut self, node: &Node, parent: &Node, visits: u32) -> u32 {
        if node.proof().is_some() {
            // Only without proof backup is a solved node chosen again.
            self.ctx.budget.spend(1);
            node.add_visits(visits);
            return visits;
        }
        if node.visits() == 0 || self.ctx.board.is_full() {
            self.sample(node);
            return 1;
        }
        let mut spent = self.catch_up(node, visits);
        while spent < visits
            && node.proof().is_none()
            && !self.ctx.budget.is_spent()
            && !self.is_full
        {
            if let Some(child) = self.select(node, self.slack(node, parent), None) {
                let before = child.visits();
                let taken = self.descend_from(node, child, visits - spent);
                self.note_gain(node, child, before);
                spent += taken;
                node.add_visits(taken);
                self.learn_from(child, node);
            } else if let Some(pressure) = self.grow(node) {
                // Another thread may have added the last moves since the selection.
                if !self.tree.children(node).all(Node::is_refuted) {
                    self.ctx.budget.check();
                    continue;
                }
                spent += 1;
                node.add_visits(1);
                self.settle(node, self.longest_loss(node, pressure));
            }
        }
        spent
    }

    fn learn_from(&mut self, child: &Node, node: &Node) {
        match child.proof() {
            Some(loss @ Proof::Loss(_)) if self.settings().proof_backup => {
                if let (Some(proofs), Some(point)) = (self.ctx.shared.proofs, child.point()) {
                    proofs.record_win(self.ctx.board, point, loss.plies() + 1);
                }
                self.settle(node, loss.before());
            }
            _ => self.back_up(node),
        }
    }

    fn sample(&mut self, node: &Node) {
        let sample = self.simulate();
        if self.settings().uncertainty {
            node.set_uncertainty(sample.uncertainty);
        }
        let reward = match sample.proof {
            Some(_) => sample.reward,
            None => self.shrunk(self.corrected(sample.reward), node.uncertainty()),
        };
        node.set_estimate(reward);
        node.set_value(reward);
        node.set_draw_rate(sample.draw_rate);
        match sample.proof {
            Some(proof) => node.set_proof(proof),
            None if self.adopt(node) => self.learn_from_all(node),
            None => {}
        }
        node.add_visits(1);
    }
}
