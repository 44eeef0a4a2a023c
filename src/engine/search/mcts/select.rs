//! Selection: which child a descent visits.

use super::node::Node;
use super::{MOST_IN_A_BATCH, Mcts, Selection, batch_for};
use crate::engine::eval::relative_variance;
use crate::game::Bitboard;

/// A visit says less where the net is unsure. These are how steeply such a child is owed more of
/// them, what it may be hoped to gain, and how much more an untried move is feared below such a node.
const UNCERTAINTY_SLOPE: f32 = 1.85;
const UNCERTAINTY_BONUS: f32 = 0.04;
const UNCERTAINTY_REDUCTION: f32 = 0.06;
/// However sure a child is, a visit counts as this much.
const LEAST_VISIT: f32 = 0.1;
/// Beyond this, a node is as far out of the main line as it can be.
const MOST_SLACK: f32 = 0.4;
/// What a slack of 1 takes from an untried move's value, where it takes all of the exploration.
const SLACK_REDUCTION: f32 = 0.33;
/// An untried move's value falls with each doubling of its parent's visits past so many.
const USUAL_DOUBLINGS: f32 = 4.0;

impl<'a> Mcts<'a> {
    /// How much better `node` is for its mover than it has to be, to keep the opponent from choosing
    /// it: the mean of its leads over the root's value and over its parent's. As at a cut node of
    /// alpha-beta, a good enough move then serves. Its position is on the board.
    ///
    /// Part of a bundle worth 105 Elo.
    #[inline]
    pub(super) fn slack(&self, node: &Node, parent: &Node) -> f32 {
        let root = self.tree.root.value();
        let root = if self.ctx.board.side() == self.side { root } else { -root };
        let lead = |needed: f32| (node.value() - needed).clamp(-MOST_SLACK, MOST_SLACK);
        (lead(root) + lead(-parent.value())) / 2.0
    }

    /// The child to visit among `allowed`, or `None` if the node should get more children.
    ///
    /// ```text
    /// score = Q - contempt * D + UNCERTAINTY_BONUS * U / sqrt(n) + c * P / (1 + (n + visit_offset) * s)
    /// s     = 1 + UNCERTAINTY_SLOPE * (the parent's U / U - 1)
    /// ```
    ///
    /// `Q`, `D`, `U`, `P` and `n` are a child's value, draw rate, uncertainty, prior and visits. An
    /// untried child scores its first-play urgency plus `c * P`.
    #[inline]
    pub(super) fn select(
        &self,
        node: &Node,
        slack: f32,
        allowed: Option<&Bitboard>,
    ) -> Option<&'a Node> {
        let (settings, log_visits) = (self.settings(), log2(node.visits().max(1) as f32));
        let (exploration, contempt) =
            (self.exploration(node, log_visits, slack), self.contempt(node));
        let score = |value: f32, prior: f32, visits: f32| match settings.selection {
            Selection::Puct => value + exploration * prior / (1.0 + visits),
            Selection::Ucb1 => value + settings.cpuct * (log_visits / (visits + 1e-9)).sqrt(),
        };

        let (mut best, mut best_score) = (None, f32::NEG_INFINITY);
        let (mut explored, mut untried, mut untried_prior) = (0.0, None, 0.0);
        let uncertainty = node.uncertainty();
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
                if settings.proof_backup && child.is_refuted() {
                    continue;
                }
                explored += child.prior();
                let (value, visits) = match virtual_losses {
                    0 => (-child.value(), visits as f32),
                    _ => with_virtual_loss(-child.value(), visits, virtual_losses),
                };
                let hope = UNCERTAINTY_BONUS * child.uncertainty() / visits.sqrt();
                let value = value - contempt * child.draw_rate() + hope;
                let sureness = 1.0 + UNCERTAINTY_SLOPE * (uncertainty / child.uncertainty() - 1.0);
                let visits = (visits + settings.visit_offset) * sureness.max(LEAST_VISIT);
                let score = score(value, child.prior(), visits);
                if score > best_score {
                    (best, best_score) = (Some(child), score);
                }
            }
            untried_prior = if allowed.is_none() { block.next_prior.get() } else { 0.0 };
        }

        let fpu = self.first_play_urgency(node, log_visits, slack, explored)
            - contempt * node.draw_rate();
        if untried_prior > 0.0 && score(fpu, untried_prior, 0.0) > best_score {
            untried
        } else {
            best
        }
    }

    /// `c`, for a node with a value of `Q` and `N` visits:
    ///
    /// ```text
    /// cpuct * (1 + cpuct_growth * log2(N)) * sqrt(N * relative_variance)
    ///       * (1 - lead_narrowing * Q) * (1 - slack_narrowing * slack)
    /// ```
    ///
    /// Where the game is nearly won or drawn the moves differ less in value, and the priors would
    /// drown that but for the variance. It is part of a bundle worth 124 Elo.
    #[inline]
    fn exploration(&self, node: &Node, log_visits: f32, slack: f32) -> f32 {
        let (settings, visits) = (self.settings(), node.visits().max(1) as f32);
        let variance = relative_variance(node.value(), node.draw_rate());
        settings.cpuct
            * (1.0 + settings.cpuct_growth * log_visits)
            * (visits * variance).sqrt()
            * (1.0 - settings.lead_narrowing * node.value())
            * (1.0 - settings.slack_narrowing * slack)
    }

    /// The value of an untried move, after others whose priors come to `explored`. A node that has
    /// fallen below its estimate may not have found its best move yet.
    #[inline]
    fn first_play_urgency(&self, node: &Node, log_visits: f32, slack: f32, explored: f32) -> f32 {
        let settings = self.settings();
        let reduction = settings.fpu_reduction + UNCERTAINTY_REDUCTION * (node.uncertainty() - 1.0);
        node.value() + settings.fpu_faith * (node.estimate() - node.value())
            - reduction * explored.sqrt()
            - settings.fpu_growth * (log_visits - USUAL_DOUBLINGS)
            - SLACK_REDUCTION * settings.slack_narrowing * slack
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
