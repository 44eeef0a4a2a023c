//! The root of the tree search: its rounds, and when to stop.

use std::ops::ControlFlow;

use super::node::Node;
use super::{MOST_IN_A_BATCH, Mcts};
use crate::engine::search::context::{SearchContext, Worker};
use crate::engine::search::threads::SearchThreads;
use crate::engine::search::{Budget, Mode, Variation};
use crate::game::{Bitboard, Point};

/// Hours of search. It keeps the counts from overflowing.
pub(super) const MOST_VISITS: u32 = 1 << 31;
/// Each prover's check of the chosen move gets one node for this many of the search before it:
/// where the move looks lost, and where it does not.
const CHECK_DIVISOR: u64 = 12;
const GLANCE_DIVISOR: u64 = 64;
/// What the search's progress is multiplied by, so that each of those fits in after it.
const WITH_CHECK: f32 = 1.1;
const WITH_GLANCE: f32 = 1.02;
/// The effort for a move whose choice changed late, or whose value is falling.
const TROUBLED_STRETCH: f32 = 1.7;
const FALLING_VALUE: f32 = 0.06;

/// What the leading thread remembers of how the search has gone.
struct Trend {
    leader: Option<Point>,
    /// The progress at which the leader last changed.
    led_since: f32,
    /// The leader's value a quarter of the way in.
    early_value: Option<f32>,
    first_visits: u32,
    /// The moves that the provers have checked for a forced reply.
    checked: Bitboard,
    next_report: u64,
}

/// How the arena has been making room.
pub(super) struct Thinning {
    /// Subtrees of at most this many visits go.
    below: u32,
    /// The playouts at the last time.
    at: u64,
}

impl Default for Thinning {
    fn default() -> Self {
        Self { below: 4, at: 0 }
    }
}

impl<'a> Mcts<'a> {
    /// Finds the best of `points`, which must not be empty. A proof of loss covers only those.
    pub fn choose(
        &mut self,
        points: &Bitboard,
        workers: &mut [Worker],
        observe: &mut dyn FnMut(&Variation, &Budget),
    ) -> Variation {
        let (tree, root) = (self.tree, &self.tree.root);
        self.is_shared = !workers.is_empty();
        self.expand_root(points);
        let mut trend = Trend {
            leader: None,
            led_since: 0.0,
            early_value: None,
            first_visits: root.visits(),
            checked: Bitboard::EMPTY,
            next_report: 4096,
        };
        let mut thinning = Thinning::default();
        // The helpers stop whenever the arena fills, as thinning frees nodes that they may be in.
        while self.goes_on(points) {
            let threads = SearchThreads::new(workers, &self.ctx);
            let help = |ctx: SearchContext<'_>, thread| Mcts::new(ctx, tree, thread).help(points);
            if threads.run(help, || self.lead(points, &mut trend, observe)).is_break() {
                break;
            }
            self.make_room(&mut thinning);
        }
        self.variation(points)
    }

    /// No helper may be running.
    pub(super) fn make_room(&mut self, thinning: &mut Thinning) {
        let (tree, playouts) = (self.tree, self.ctx.budget.total_playouts());
        // Once the last thinning has made little room, take larger subtrees.
        if playouts - thinning.at < tree.arena.capacity() as u64 / 2 {
            thinning.below = (thinning.below + thinning.below / 2).min(tree.root.visits());
            tree.forget_earlier_roots();
        }
        (thinning.at, self.is_full) = (playouts, false);
        for root in tree.earlier_roots().chain([&tree.root]) {
            tree.thin(root, thinning.below, self.ctx.budget);
        }
    }

    /// Searches until the move is chosen, or else until the arena is full.
    fn lead(
        &mut self,
        points: &Bitboard,
        trend: &mut Trend,
        observe: &mut dyn FnMut(&Variation, &Budget),
    ) -> ControlFlow<()> {
        while self.goes_on(points) {
            self.run_round(points);
            if self.ctx.budget.nodes() >= trend.next_report {
                trend.next_report =
                    self.ctx.budget.nodes() + self.ctx.budget.nodes().min(2_000_000);
                observe(&self.variation(points), self.ctx.budget);
            }
            if self.is_enough(points, trend) && self.survives_check(points, &mut trend.checked) {
                break;
            }
            if self.is_full {
                return ControlFlow::Continue(());
            }
        }
        ControlFlow::Break(())
    }

    /// A helper's job: the leader's rounds, and none of its decisions.
    fn help(&mut self, points: &Bitboard) {
        while self.goes_on(points) && !self.is_full {
            self.run_round(points);
        }
    }

    fn goes_on(&self, points: &Bitboard) -> bool {
        !self.ctx.budget.is_spent()
            && !self.is_solved(points)
            && self.tree.root.visits() < MOST_VISITS
    }

    pub(super) fn run_round(&mut self, points: &Bitboard) {
        let root = &self.tree.root;
        let mut left = (root.visits() / 8).clamp(16, MOST_IN_A_BATCH);
        while left > 0 && !self.ctx.budget.is_spent() && !self.is_full {
            let Some(child) = self.select(root, 0.0, Some(points)) else { return };
            let taken = self.descend(child, left);
            left = left.saturating_sub(taken);
            root.add_visits(taken);
            self.back_up(root);
            if child.proof().is_some() {
                return;
            }
        }
    }

    fn is_solved(&self, points: &Bitboard) -> bool {
        self.settings().proof_backup && self.leader(points).proof().is_some()
    }

    /// Clock by position: early if the lead is safe or the net is sure of what it sees, and late if
    /// the net is unsure or the search is changing its mind.
    ///
    /// The lead is safe once `leader's visits - runner-up's > visits made * (1 - p) / p`, where `p`
    /// is the share of the effort that is used. Worth 39 Elo.
    fn is_enough(&self, points: &Bitboard, trend: &mut Trend) -> bool {
        let leader = self.leader(points);
        if self.ctx.budget.max_depth < u32::MAX && self.is_deep_enough(leader) {
            return true;
        }
        let has_prover = self.settings().mode == Mode::Hybrid || self.ctx.shared.proofs.is_some();
        let reserve = match has_prover {
            true if self.looks_won(leader) => WITH_CHECK,
            true => WITH_GLANCE,
            false => 1.0,
        };
        let progress = self.ctx.budget.progress(1.0) * reserve;
        if !self.settings().clock_by_position {
            return progress >= 1.0;
        }
        if trend.leader != leader.point() {
            (trend.leader, trend.led_since) = (leader.point(), progress);
        }
        let value = -leader.value();
        if progress >= 0.25 {
            trend.early_value.get_or_insert(value);
        }
        let is_falling = trend.early_value.is_some_and(|early| value < early - FALLING_VALUE);
        let is_troubled = is_falling || trend.led_since > 0.6;
        let stretch =
            self.tree.root.uncertainty() * if is_troubled { TROUBLED_STRETCH } else { 1.0 };
        let progress = self.ctx.budget.progress(stretch) * reserve;

        let rivals = self.options(points).filter(|&c| !std::ptr::eq(c, leader) && !c.is_refuted());
        // The last move standing gets a short look too, as it may lose sooner than the others.
        let Some(runner_up) = rivals.map(Node::visits).max() else { return progress > 0.05 };
        let visits_made = (self.tree.root.visits() - trend.first_visits) as f32;
        let visits_to_come = visits_made * (1.0 - progress) / progress;
        let lead = leader.visits().saturating_sub(runner_up) as f32;
        progress >= 1.0 || (progress > 0.2 && !is_falling && lead > visits_to_come)
    }

    /// A tree grows deep slowly, and near the end of a game not at all, so visits count too.
    pub(super) fn is_deep_enough(&self, leader: &'a Node) -> bool {
        let depth = self.ctx.budget.max_depth;
        self.line_from(leader).len() as u32 >= depth || leader.visits() >> depth.min(31) >= 64
    }

    /// Has the solver and alpha-beta look for a forced reply to the leading move, once for each move.
    fn survives_check(&mut self, points: &Bitboard, checked: &mut Bitboard) -> bool {
        let leader = self.leader(points);
        let Some(point) = leader.point().filter(|&point| !checked.contains(point)) else {
            return true;
        };
        checked.insert(point);
        self.ctx.board.make(point);
        let divisor = if self.looks_won(leader) { CHECK_DIVISOR } else { GLANCE_DIVISOR };
        let nodes = self.ctx.budget.nodes() / divisor;
        self.solve(leader, nodes);
        if leader.proof().is_none() {
            self.probe(leader, nodes);
        }
        self.ctx.board.unmake();
        !leader.is_refuted()
    }
}
