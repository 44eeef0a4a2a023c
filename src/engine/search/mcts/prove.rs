//! Calling on the solver and on alpha-beta to settle nodes outright.
//!
//! Neither measures as a gain with the net. With the patterns, the solver is worth 27 Elo.

use super::Mcts;
use super::node::Node;
use crate::engine::search::Mode;
use crate::engine::search::alphabeta::AlphaBeta;
use crate::engine::tactics::{Answer, AttackKind};

impl Mcts<'_> {
    /// Nearly every forced win shows in a node's value before it is proved, so a search for one
    /// anywhere else costs more playouts than it is worth.
    pub(super) fn looks_won(&self, node: &Node) -> bool {
        node.value() > self.settings().decisive_lead
    }

    /// Calls on each prover whose next threshold `node` has passed since it had `visits_before`.
    pub(super) fn try_to_prove(&mut self, node: &Node, visits_before: u32) {
        let has_passed = |first: u32, doublings: u32| {
            let stage = |visits: u32| (visits / first).checked_ilog2().map(|log| log / doublings);
            node.proof().is_none() && stage(node.visits()) > stage(visits_before)
        };
        // Every thread below the node sees it pass, and each does its part.
        let share = u64::from(node.visits() / u32::from(node.virtual_losses()).max(1));
        if has_passed(self.settings().solver_visits, 2) {
            self.solve(node, share * self.settings().solver_nodes);
        }
        if has_passed(self.settings().probe_visits, 3) {
            self.probe(node, share * self.settings().probe_nodes);
        }
    }

    /// Lets the solver spend `nodes` on a win by threats at `node`, whose position is on the board.
    pub(super) fn solve(&mut self, node: &Node, nodes: u64) {
        let side = self.ctx.board.side();
        let Some(mut solver) = self.ctx.solver() else { return };
        if let Answer::Proved(proof) = solver.prove(side, AttackKind::Threats, nodes) {
            self.settle(node, proof);
        }
    }

    /// Lets alpha-beta spend `nodes` on proving `node`, whose position is on the board.
    pub(super) fn probe(&mut self, node: &Node, nodes: u64) {
        if self.settings().mode != Mode::Hybrid {
            return;
        }
        let outer = self.ctx.budget.begin_slice(nodes);
        let proof = AlphaBeta::new(self.ctx.reborrow()).prove();
        self.ctx.budget.end_slice(outer);
        if let Some(proof) = proof {
            self.settle(node, proof);
        }
    }
}
