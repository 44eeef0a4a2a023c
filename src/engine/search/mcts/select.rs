//! Selection: which child a descent visits.

use super::node::Node;
use super::{MOST_IN_A_BATCH, Mcts, Selection, batch_for};
use crate::engine::eval::relative_variance;
use crate::game::Bitboard;

/// How far a child is marked down for a value that has strayed from its estimate on few visits.
/// Part of a bundle worth 40 Elo.
const DISTRUST: f32 = 0.3;

impl<'a> Mcts<'a> {
    /// The child to visit among `allowed`, or `None` if the node should get more children.
    ///
    /// ```text
    /// score = Q - contempt * D - DISTRUST * |Q - estimate| / sqrt(n)
    ///         + c * P / (1 + n * the parent's U / U)
    /// c     = cpuct * (1 + cpuct_growth * log2(N)) * sqrt(N * relative_variance)
    /// fpu   = the parent's Q - contempt * its D - fpu_reduction * sqrt(sum of tried P)
    /// ```
    ///
    /// `Q`, `D`, `U`, `P` and `n` are a child's value, draw rate, uncertainty, prior and visits, and
    /// `N` is the parent's visits. An untried child has `fpu` in place of the first three terms.
    ///
    /// Where the game is nearly won or drawn the moves differ less in value, and the priors would
    /// drown that but for the variance. It is part of a bundle worth 124 Elo.
    #[inline]
    pub(super) fn select(&self, node: &Node, allowed: Option<&Bitboard>) -> Option<&'a Node> {
        let parent_visits = node.visits().max(1) as f32;
        let log_visits = log2(parent_visits);
        let cpuct = self.settings().cpuct * (1.0 + log_visits * self.settings().cpuct_growth);
        let variance = relative_variance(node.value(), node.draw_rate());
        let puct_scale = cpuct * (parent_visits * variance).sqrt();
        let uncertainty = node.uncertainty();
        let contempt = self.contempt(node);
        let distrust = if self.settings().selection == Selection::Puct { DISTRUST } else { 0.0 };
        let score = |value: f32, prior: f32, visits: f32| match self.settings().selection {
            Selection::Puct => value + puct_scale * prior / (1.0 + visits),
            Selection::Ucb1 => {
                value + self.settings().cpuct * (log_visits / (visits + 1e-9)).sqrt()
            }
        };

        let (mut best, mut best_score) = (None, f32::NEG_INFINITY);
        let (mut explored, mut untried, mut untried_prior) = (0.0, None, 0.0);
        'scan: for block in self.tree.blocks_of(node) {
            for child in &block.nodes {
                let Some(point) = child.point() else { break };
                if allowed.is_some_and(|allowed| !allowed.contains(point)) {
                    continue;
                }
                let (visits, virtual_losses) = (child.visits(), child.virtual_losses());
                if visits == 0 && virtual_losses == 0 {
                    // Priors fall along the list, so no later untried child can beat this one.
                    (untried, untried_prior) = (Some(child), child.prior());
                    break 'scan;
                }
                if self.settings().proof_backup && child.is_refuted() {
                    continue;
                }
                explored += child.prior();
                let (value, visits) = match virtual_losses {
                    0 => (-child.value(), visits as f32),
                    _ => with_virtual_loss(-child.value(), visits, virtual_losses),
                };
                let drift = (child.value() - child.estimate()).abs() / visits.sqrt();
                let value = value - contempt * child.draw_rate() - distrust * drift;
                // A visit says less where the net is unsure, so such a child is owed more of them.
                // Part of a bundle worth 18 Elo.
                let score = score(value, child.prior(), visits * uncertainty / child.uncertainty());
                if score > best_score {
                    (best, best_score) = (Some(child), score);
                }
            }
            untried_prior = if allowed.is_none() { block.next_prior.get() } else { 0.0 };
        }

        let fpu = node.value()
            - contempt * node.draw_rate()
            - self.settings().fpu_reduction * f32::sqrt(explored);
        if untried_prior > 0.0 && score(fpu, untried_prior, 0.0) > best_score {
            untried
        } else {
            best
        }
    }
}

/// A child's value and visits as if each thread below it had come back with its batch and one
/// loss, which sends the next thread elsewhere unless the child is far ahead. A second thread
/// is worth 32 Elo.
fn with_virtual_loss(value: f32, visits: u32, virtual_losses: u16) -> (f32, f32) {
    let batch = batch_for(visits, MOST_IN_A_BATCH) as f32;
    let (visits, virtual_losses) = (visits as f32, f32::from(virtual_losses));
    ((value * visits - virtual_losses) / (visits + virtual_losses), visits + virtual_losses * batch)
}

/// A piecewise linear logarithm: quick, and the same on every platform.
fn log2(x: f32) -> f32 {
    x.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
