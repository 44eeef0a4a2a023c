//! Which move the tree recommends, and the line that it expects.

use super::Mcts;
use super::backup::untried_value;
use super::node::{Node, point_of};
use crate::engine::search::{Source, Variation};
use crate::engine::tactics::Proof;
use crate::game::{Bitboard, Point};

/// A move with fewer than the most visits over this is not played, whatever its value.
const LEAST_VISITS_DIVISOR: u32 = 8;
/// Values that are this close differ by a tenth of a point in the win rate.
const LEVEL: f32 = 0.002;

impl<'a> Mcts<'a> {
    /// The root's children among `points`.
    pub(super) fn options<'p>(
        &self,
        points: &'p Bitboard,
    ) -> impl Iterator<Item = &'a Node> + use<'a, 'p> {
        let is_allowed = |child: &&Node| child.point().is_some_and(|point| points.contains(point));
        self.tree.children(&self.tree.root).filter(is_allowed)
    }

    /// The move to play. Visits lag behind a late discovery, so a better value can outweigh them.
    ///
    /// It has the highest `Q - contempt * D - lcb_margin * sqrt(most visits / n)`. Part of a
    /// bundle worth 124 Elo.
    pub(super) fn leader(&self, points: &Bitboard) -> &'a Node {
        self.leader_under(points, self.contempt(&self.tree.root))
    }

    /// The move to show an analyst first: the leader with no contempt for a draw. Of moves that are
    /// level with it, as all are in a dead game, the likeliest.
    pub(super) fn first_line(&self, points: &Bitboard) -> &'a Node {
        let leader = self.leader_under(points, 0.0);
        let is_level = |child: &&Node| {
            child.visits() > leader.visits() / LEAST_VISITS_DIVISOR
                && (child.value() - leader.value()).abs() < LEVEL
        };
        let likelier =
            |best: &'a Node, it: &'a Node| if it.prior() > best.prior() { it } else { best };
        self.options(points).filter(is_level).fold(leader, likelier)
    }

    fn leader_under(&self, points: &Bitboard, contempt: f32) -> &'a Node {
        let favourite = self.best_of(self.options(points));
        let favourite = favourite.expect("the root has a child for each point");
        if favourite.proof().is_some() {
            return favourite;
        }
        let merit = |child: &Node| {
            let uncertainty = (favourite.visits() as f32 / child.visits().max(1) as f32).sqrt();
            -child.value() - contempt * child.draw_rate() - self.settings().lcb_margin * uncertainty
        };
        let least_visits = (favourite.visits() / LEAST_VISITS_DIVISOR).max(1);
        self.options(points)
            .filter(|child| !child.is_refuted() && child.visits() >= least_visits)
            .fold(favourite, |best, child| if merit(child) > merit(best) { child } else { best })
    }

    /// The quickest win, else the most visited move that is not refuted, else the slowest loss.
    pub(super) fn best_of(&self, children: impl Iterator<Item = &'a Node>) -> Option<&'a Node> {
        let merit = |child: &Node| match child.proof().filter(|_| self.settings().proof_backup) {
            Some(Proof::Loss(plies)) => (2, -i64::from(plies), 0.0),
            None => (1, i64::from(child.visits()), child.prior() - child.value()),
            Some(Proof::Win(plies)) => (0, i64::from(plies), child.prior()),
        };
        children.reduce(|best, child| if merit(child) > merit(best) { child } else { best })
    }

    pub(super) fn line_from(&self, first: &'a Node) -> Vec<Point> {
        let visited =
            |node: &&'a Node| self.best_of(self.tree.children(node).filter(|c| c.visits() > 0));
        std::iter::successors(Some(first), visited).filter_map(Node::point).collect()
    }

    /// The leader's line. A leader with no visits has no value of its own, and gets the position's.
    pub(super) fn variation(&mut self, points: &Bitboard) -> Variation {
        let leader = self.leader(points);
        if leader.visits() > 0 || leader.proof().is_some() {
            return self.variation_of(leader);
        }
        let refuted = self.options(points).filter(|child| child.is_refuted()).map(Node::prior);
        let estimate = self.ctx.evaluator.value(self.ctx.board).reward();
        let value = untried_value(estimate, refuted.sum());
        Variation::estimated(vec![point_of(leader)], value, Source::Mcts)
    }

    pub(super) fn variation_of(&self, child: &'a Node) -> Variation {
        let line = self.line_from(child);
        let variation = match child.proof().filter(|_| self.settings().proof_backup) {
            Some(proof) => Variation::proved(line, proof.before()),
            None => Variation::estimated(line, -child.value(), Source::Mcts),
        };
        Variation { visits: child.visits().into(), draw_rate: child.draw_rate(), ..variation }
    }
}
