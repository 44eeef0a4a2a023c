//! Selection: which child a descent visits.

use super::node::Node;
use super::{Mcts, Selection};
use crate::game::Bitboard;

impl<'a> Mcts<'a> {
    /// The child to visit among `allowed`, or `None` if the node should get more children.
    #[inline]
    pub(super) fn select(&self, node: &Node, allowed: Option<&Bitboard>) -> Option<&'a Node> {
        let parent_visits = node.visits().max(1) as f32;
        let log_visits = log2(parent_visits);
        let puct_scale =
            self.settings.exploration * (1.0 + log_visits / 8.0) * parent_visits.sqrt();
        let urgency = |value: f32, prior: f32, visits: f32| match self.settings.selection {
            Selection::Puct => value + puct_scale * prior / (1.0 + visits),
            Selection::Ucb1 => {
                value + self.settings.exploration * (log_visits / (visits + 1e-9)).sqrt()
            }
        };

        let (mut best, mut best_urgency) = (None, f32::NEG_INFINITY);
        let (mut explored, mut untried, mut untried_prior) = (0.0, None, 0.0);
        'scan: for block in self.tree.blocks_of(node) {
            for child in &block.nodes {
                let Some(point) = child.point() else { break };
                if allowed.is_some_and(|allowed| !allowed.contains(point)) {
                    continue;
                }
                if child.visits() == 0 {
                    // Priors fall along the list, so no later untried child can beat this one.
                    (untried, untried_prior) = (Some(child), child.prior());
                    break 'scan;
                }
                if self.settings.proof_backup && child.is_refuted() {
                    continue;
                }
                explored += child.prior();
                let urgency = urgency(-child.value(), child.prior(), child.visits() as f32);
                if urgency > best_urgency {
                    (best, best_urgency) = (Some(child), urgency);
                }
            }
            untried_prior = if allowed.is_none() { block.next_prior() } else { 0.0 };
        }

        let first_play = node.value() - self.settings.first_play_reduction * f32::sqrt(explored);
        if untried_prior > 0.0 && urgency(first_play, untried_prior, 0.0) > best_urgency {
            untried
        } else {
            best
        }
    }
}

/// A piecewise linear logarithm: quick, and the same on every platform.
fn log2(x: f32) -> f32 {
    x.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
