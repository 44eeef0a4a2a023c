//! Monte Carlo tree search. This file holds the descent; each of its steps has a file of its own.

mod backup;
mod expand;
mod node;
mod prove;
mod root;
mod select;
mod simulate;
mod tree;

pub use tree::Tree;

use rand::rngs::Xoshiro256PlusPlus;

use self::expand::Growth;
use self::node::Node;
use super::alphabeta::{History, Table};
use super::{Budget, Selection, Settings};
use crate::eval::Evaluator;
use crate::game::Board;
use crate::tactics::{Proof, SolverTable};

/// A descent spends up to this fraction of a child's visits below it before coming back, so that
/// the moves on the way down are made once for many playouts.
const BATCH_DIVISOR: u32 = 4;

pub struct Mcts<'a> {
    pub board: &'a mut Board,
    pub evaluator: &'a mut Evaluator,
    pub tree: &'a Tree,
    /// Alpha-beta's memory, if it is to prove or refute much-visited nodes.
    pub prover: Option<(&'a Table, &'a mut History)>,
    /// The threat solver's memory, if it is to do the same.
    pub proofs: Option<&'a SolverTable>,
    pub settings: &'a Settings,
    pub budget: &'a mut Budget,
    pub rng: Xoshiro256PlusPlus,
    /// Set when a node could not get a block.
    pub is_full: bool,
}

impl Mcts<'_> {
    /// Gives `child` a batch of at most `limit` visits, and returns how many it took.
    fn descend(&mut self, child: &Node, limit: u32) -> u32 {
        let before = child.visits();
        self.board.make(child.point().expect("a child has a move"));
        self.visit(child, (before / BATCH_DIVISOR).clamp(1, limit));
        if self.looks_won(child) {
            self.try_to_prove(child, before);
        }
        self.board.unmake();
        child.visits() - before
    }

    /// Spends up to `visits` below `node`, whose position is on the board.
    fn visit(&mut self, node: &Node, visits: u32) {
        if node.proof().is_some() {
            // Only without proof backup is a solved node chosen again.
            self.budget.spend(1);
            return node.add_visits(visits);
        }
        if node.visits() == 0 || self.board.is_full() {
            return self.sample(node);
        }
        let mut spent = 0;
        while spent < visits && !self.budget.is_spent() && !self.is_full {
            let Some(child) = self.select(node, None) else {
                match self.grow(node) {
                    Growth::Grew => continue,
                    Growth::Complete(pressure) => {
                        node.add_visits(1);
                        return self.settle(node, self.longest_loss(node, pressure));
                    }
                    Growth::ArenaFull => return,
                }
            };
            let taken = self.descend(child, visits - spent);
            spent += taken;
            node.add_visits(taken);
            match child.proof() {
                Some(loss @ Proof::Loss(_)) if self.settings.proof_backup => {
                    if let (Some(proofs), Some(point)) = (self.proofs, child.point()) {
                        proofs.record_win(self.board, point, loss.plies() + 1);
                    }
                    return self.settle(node, loss.before());
                }
                _ => self.back_up(node),
            }
        }
    }

    fn sample(&mut self, node: &Node) {
        let sample = self.simulate();
        node.set_estimate(sample.reward);
        node.set_value(sample.reward);
        node.set_proof(sample.proof);
        node.add_visits(1);
    }
}
