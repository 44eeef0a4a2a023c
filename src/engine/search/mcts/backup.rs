//! Backup. A node is recomputed from its children rather than nudged by each reward, which is
//! what lets a refuted child leave the mean as if it had never been visited.

use super::Mcts;
use super::node::Node;
use crate::engine::eval::{Uncertainty, result_variance};
use crate::engine::search::Simulation;
use crate::engine::tactics::{Pressure, Proof};

/// The evaluator's opinion of a node counts as this many visits more than a playout's would.
const ESTIMATE_WEIGHT: u32 = 2;
/// A node has no room for its own uncertainty, so its latest mean stands in, as this many visits.
const UNCERTAINTY_WEIGHT: f32 = 2.0;
/// The best child's share and a node's hope are as the options say at 8 visits, and change until 256.
const USUAL_DOUBLINGS: u32 = 3;
const MOST_DOUBLINGS: u32 = 8;
/// Beside the prior of its untried moves, what each doubling of a node's visits adds to its hope.
const HOPE_PER_DOUBLING: f32 = 0.08;

/// The value of a position whose moves are all either refuted or untried. Each likely move that
/// fails makes it likelier that they all do.
pub(super) fn untried_value(estimate: f32, refuted_prior: f32) -> f32 {
    let hope = (1.0 - refuted_prior).max(0.0);
    hope * estimate - (1.0 - hope)
}

impl Mcts<'_> {
    /// ```text
    /// weight = n * (1 + favouritism * n / the node's visits)
    /// mean   = (discount * sum(n) * (Q's mean by weight) + own * estimate) / (sum(n) + own)
    /// value  = mean + regrown * minimax_share * (discount * max(Q) - mean)
    /// value += regrown * optimism * (1 - D - value²) * (untried P + HOPE_PER_DOUBLING * doublings)
    /// value -= doubt * (value + 1) * refuted P * refuted n / (refuted n + sum(n))
    /// ```
    ///
    /// The sums are over the children that are not refuted, and `own` counts the visits that went
    /// to no child, plus [`ESTIMATE_WEIGHT`]. `regrown` is below 1 only where the node's children
    /// were once cut off. Proof backup alone measures as no gain. The doubt is part of a bundle worth 26 Elo.
    #[inline]
    pub(super) fn back_up(&self, node: &Node) {
        let settings = self.settings();
        let (mut sum, mut weights, mut draws, mut visits, mut all_visits) = (0.0, 0.0, 0.0, 0, 0);
        let (mut best, mut refuted_prior, mut refuted_visits) = (f32::NEG_INFINITY, 0.0, 0.0);
        let (mut uncertainty, mut untried_prior) = (UNCERTAINTY_WEIGHT * node.uncertainty(), 1.0);
        let favouritism = settings.favouritism / node.visits().max(1) as f32;
        for child in self.tree.children(node).take_while(|child| child.visits() > 0) {
            let count = child.visits() as f32;
            all_visits += child.visits();
            untried_prior -= child.prior();
            if settings.proof_backup && child.is_refuted() {
                refuted_prior += child.prior();
                refuted_visits += count;
                continue;
            }
            let weight = count * (1.0 + favouritism * count);
            sum -= child.value() * weight;
            weights += weight;
            draws += child.draw_rate() * count;
            uncertainty += child.uncertainty() * count;
            visits += child.visits();
            best = best.max(-child.value());
        }

        if visits == 0 {
            return node.set_value(untried_value(node.estimate(), refuted_prior));
        }
        let (count, discount) = (visits as f32, settings.discount());
        node.set_draw_rate(draws / count);
        node.set_uncertainty(Uncertainty::new(uncertainty / (count + UNCERTAINTY_WEIGHT)));
        let childless_visits = node.visits().saturating_sub(all_visits);
        let own = (childless_visits
            + if settings.simulation == Simulation::Value { ESTIMATE_WEIGHT } else { 0 })
            as f32;
        let mean = (discount * count * sum / weights + node.estimate() * own) / (count + own);
        // Where a full tree was thinned, a first few new visits must not outweigh the many old ones.
        let regrown = count / (visits + childless_visits.saturating_sub(1)) as f32;
        let doublings = visits.ilog2().min(MOST_DOUBLINGS) as f32 - USUAL_DOUBLINGS as f32;
        let value = mean + regrown * self.minimax_share(doublings) * (discount * best - mean);
        // More search finds a better move more often than it finds that all are worse.
        let hope = f32::max(untried_prior, 0.0) + HOPE_PER_DOUBLING * doublings;
        let variance = result_variance(value, draws / count);
        let value = value + regrown * settings.optimism * variance * hope;
        // The moves that are left may share the fate of the refuted, until they are as well tried.
        let doubt = settings.doubt * refuted_prior * refuted_visits / (refuted_visits + count);
        node.set_value(value - doubt * (value + 1.0));
    }

    /// The best of a few visits is mostly the luckiest, so its share grows with them.
    ///
    /// `minimax_weight + minimax_growth * doublings`. Worth 49 Elo.
    fn minimax_share(&self, doublings: f32) -> f32 {
        let settings = self.settings();
        let share = settings.minimax_weight + settings.minimax_growth * doublings;
        if settings.minimax_backup { share.clamp(0.0, 1.0) } else { 0.0 }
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
