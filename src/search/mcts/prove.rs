//! Calling on the solver and on alpha-beta to settle nodes outright.

use super::Mcts;
use super::node::Node;
use crate::eval::PatternEvaluator;
use crate::search::alphabeta::AlphaBeta;
use crate::tactics::{Answer, Reach, Solver};

impl Mcts<'_> {
    /// Lets the solver spend `nodes` on a win by threats at `node`, whose position is on the board.
    pub(super) fn solve(&mut self, node: &Node, nodes: u64) {
        let Some(proofs) = self.proofs else { return };
        let side = self.board.side();
        let mut solver = Solver::new(self.board, proofs, PatternEvaluator::default(), self.budget);
        if let Answer::Proved(proof) = solver.prove(side, Reach::Threats, nodes) {
            self.settle(node, proof);
        }
    }

    /// Lets alpha-beta spend `nodes` on proving `node`, whose position is on the board.
    pub(super) fn probe(&mut self, node: &Node, nodes: u64) {
        let Some((table, history)) = &mut self.prover else { return };
        let outer = self.budget.begin_slice(nodes);
        let mut alphabeta = AlphaBeta {
            root_ply: self.board.ply(),
            board: self.board,
            evaluator: self.evaluator,
            table,
            proofs: self.proofs,
            history,
            settings: self.settings,
            budget: self.budget,
        };
        let proof = alphabeta.prove();
        self.budget.end_slice(outer);
        if let Some(proof) = proof {
            self.settle(node, proof);
        }
    }
}
