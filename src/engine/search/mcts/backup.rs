//! Backup. A node is recomputed from its children rather than nudged by each reward, which is
//! what lets a refuted child leave the mean as if it had never been visited.

use super::Mcts;
use super::node::Node;
use crate::engine::eval::Uncertainty;
use crate::engine::search::Simulation;
use crate::engine::tactics::{Pressure, Proof};

/// The evaluator's opinion of a node counts as this many visits more than a playout's would.
const ESTIMATE_WEIGHT: u32 = 2;
/// A node has no room for its own uncertainty, so its latest mean stands in, as this many visits.
const UNCERTAINTY_WEIGHT: f32 = 2.0;

impl Mcts<'_> {
    /// ```text
    /// mean  = (discount * sum(n * Q) + own * estimate) / (sum(n) + own)
    /// value = mean + regrown * minimax_share * (discount * max(Q) - mean)
    /// value -= doubt * (value + 1) * refuted P * refuted n / (refuted n + sum(n))
    /// ```
    ///
    /// The sums are over the children that are not refuted, and `own` counts the visits that went
    /// to no child, plus [`ESTIMATE_WEIGHT`]. `regrown` is below 1 only where the node's children
    /// were once cut off. Proof backup alone measures as no gain. The doubt is part of a bundle worth 26 Elo.
    #[inline]
    pub(super) fn back_up(&self, node: &Node) {
        let (mut sum, mut draws, mut weight, mut all_visits) = (0.0, 0.0, 0, 0);
        let (mut best, mut refuted_prior, mut refuted_visits) = (f32::NEG_INFINITY, 0.0, 0.0);
        let mut uncertainty = UNCERTAINTY_WEIGHT * node.uncertainty();
        for child in self.tree.children(node).take_while(|child| child.visits() > 0) {
            all_visits += child.visits();
            if self.settings().proof_backup && child.is_refuted() {
                refuted_prior += child.prior();
                refuted_visits += child.visits() as f32;
                continue;
            }
            sum -= child.value() * child.visits() as f32;
            draws += child.draw_rate() * child.visits() as f32;
            uncertainty += child.uncertainty() * child.visits() as f32;
            weight += child.visits();
            best = best.max(-child.value());
        }

        if weight == 0 {
            // Each likely move that fails makes it likelier that they all do.
            let hope = (1.0 - refuted_prior).max(0.0);
            return node.set_value(hope * node.estimate() - (1.0 - hope));
        }
        node.set_draw_rate(draws / weight as f32);
        node.set_uncertainty(Uncertainty::new(uncertainty / (weight as f32 + UNCERTAINTY_WEIGHT)));
        let discount = self.settings().discount();
        let childless_visits = node.visits().saturating_sub(all_visits);
        let own_visits = childless_visits
            + if self.settings().simulation == Simulation::Value { ESTIMATE_WEIGHT } else { 0 };
        let mean =
            (discount * sum + node.estimate() * own_visits as f32) / (weight + own_visits) as f32;
        // Where a full tree was thinned, a first few new visits must not outweigh the many old ones.
        let regrown = weight as f32 / (weight + childless_visits.saturating_sub(1)) as f32;
        let value = mean + regrown * self.minimax_share(weight) * (discount * best - mean);
        // The moves that are left may share the fate of the refuted, until they are as well tried.
        let doubt = refuted_prior * refuted_visits / (refuted_visits + weight as f32)
            * self.settings().doubt;
        node.set_value(value - doubt * (value + 1.0));
    }

    /// The best of a few visits is mostly the luckiest, so its share grows with `visits`: it is
    /// `minimax_weight` at 8, and stops at 256.
    ///
    /// `minimax_weight * (8 + min(8, floor(log2(visits)))) / 11`. Worth 49 Elo.
    fn minimax_share(&self, visits: u32) -> f32 {
        if !self.settings().minimax_backup {
            return 0.0;
        }
        (self.settings().minimax_weight * (8 + visits.ilog2().min(8)) as f32 / 11.0).min(1.0)
    }

    pub(super) fn settle(&self, node: &Node, proof: Proof) {
        node.set_proof(proof);
        node.set_draw_rate(0.0);
        node.set_value(self.reward_of(proof));
    }

    /// The loss of a node whose every move is refuted: as slow as its best defence.
    pub(super) fn longest_loss(&self, node: &Node, pressure: Pressure) -> Proof {
        let plies = self.tree.children(node).filter_map(|child| match child.proof() {
            Some(Proof::Win(plies)) => Some(plies + 1),
            _ => None,
        });
        Proof::Loss(plies.fold(pressure.plies_to_loss(), u16::max))
    }
}
