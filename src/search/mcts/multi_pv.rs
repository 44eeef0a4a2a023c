//! Several lines from one tree, for analysis.
//!
//! Most visits go where an ordinary search would put them, so the first line is the move that it
//! would find. The rest make sure that no move is shown on thin evidence: each gets a fair share of
//! visits, and the solver tries to refute it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use super::node::Node;
use super::root::{MOST_VISITS, Thinning};
use super::{MOST_IN_A_BATCH, Mcts};
use crate::game::{Bitboard, Point};
use crate::search::context::{SearchContext, Worker};
use crate::search::threads::SearchThreads;
use crate::search::{LinesObserver, ScoutedSolver, Variation};
use crate::tactics::Proof;

/// The fair shares of the lines together, as a part of the root's visits. Fewer lines than
/// `FEWEST_SHARES` get no more each.
const FAIR_SHARES: f32 = 0.4;
const FEWEST_SHARES: usize = 5;
/// The parts of all the nodes for refuting the lines, and for proving the position itself.
const REFUTING_SHARE: f32 = 0.3;
const ROOT_PROOF_SHARE: f32 = 0.04;
/// A move with a value below this already looks bad, and gets this much less of an attempt.
const HOPELESS: f32 = -0.5;
const HOPELESS_DIVISOR: u64 = 8;
const WINNING: f32 = 0.9;
/// The nodes of one call to the solver. The most keeps the reports coming.
const LEAST_ATTEMPT: u64 = 64;
const MOST_IN_AN_ATTEMPT: u64 = 300_000;
/// From this progress on, a line that is owed anything comes before the ordinary search.
const CLOSING: f32 = 0.85;
const REPORT_INTERVAL: Duration = Duration::from_millis(50);

/// What the leading thread knows besides the tree.
#[derive(Default)]
struct Ledger {
    /// The solver's nodes against each move so far, and with no move on the position itself.
    attempts: BTreeMap<Option<Point>, u64>,
    /// The solver's line for each move that it has settled, from the reply on.
    proved_lines: BTreeMap<Point, Vec<Point>>,
    root_proof: Option<Proof>,
    solver_nodes: u64,
    /// The part of those that went to moves which looked won.
    nodes_on_wins: u64,
    turn: u64,
    next_report: Duration,
}

impl<'a> Mcts<'a> {
    /// The best `lines` of `points`, which must not be empty or make five.
    pub fn analyse(
        &mut self,
        points: &Bitboard,
        lines: usize,
        workers: &mut [Worker],
        observe: LinesObserver<'_>,
    ) -> Vec<Variation> {
        let tree = self.tree;
        self.is_shared = !workers.is_empty();
        self.expand_root(points);
        self.catch_up_children(points);
        let (mut ledger, mut thinning) = (Ledger::default(), Thinning::default());
        loop {
            let threads = SearchThreads::new(workers, &self.ctx);
            let help = |ctx: SearchContext<'_>, thread| {
                let mut helper = Mcts::new(ctx, tree, thread);
                (0..).take_while(|&turn| helper.grow_lines(points, lines, turn, false)).count();
            };
            if threads.run(help, || self.lead_lines(points, lines, &mut ledger, observe)).is_break()
            {
                break;
            }
            self.make_room(&mut thinning);
        }
        self.shown_lines(points, lines, &ledger)
    }

    /// Takes in what was learned of the root's moves while the analyst was further down.
    fn catch_up_children(&mut self, points: &Bitboard) {
        for child in self.options(points).filter(|it| it.visits() > 0 && it.proof().is_none()) {
            self.ctx.board.make(point_of(child));
            self.adopt(child);
            self.tree.root.add_visits(self.catch_up(child, u32::MAX));
            self.ctx.board.unmake();
        }
    }

    /// Analyses until it is done, or else until the arena is full.
    fn lead_lines(
        &mut self,
        points: &Bitboard,
        lines: usize,
        ledger: &mut Ledger,
        observe: LinesObserver<'_>,
    ) -> ControlFlow<()> {
        while !self.is_full {
            let (shortlist, progress) =
                (self.shortlist(points, lines), self.ctx.budget.progress(1.0));
            if self.ctx.budget.is_spent() || progress >= 1.0 || self.is_exhausted(&shortlist) {
                return ControlFlow::Break(());
            }
            let is_closing = progress >= CLOSING;
            ledger.turn += 1;
            if !self.attempt_proof(&shortlist, ledger, is_closing) {
                if shortlist.iter().all(|child| child.proof().is_some()) {
                    return ControlFlow::Break(());
                }
                self.grow_lines(points, lines, ledger.turn, is_closing);
            }
            if self.ctx.budget.elapsed() >= ledger.next_report && self.tree.root.visits() > 64 {
                ledger.next_report = self.ctx.budget.elapsed() + REPORT_INTERVAL;
                observe(self.shown_lines(points, lines, ledger), self.ctx.budget);
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether the depth limit is reached, or so little is left to play that all of it is known.
    fn is_exhausted(&self, shortlist: &[&'a Node]) -> bool {
        let enough = 8_u32.checked_pow(self.ctx.board.empty_points().len() as u32 + 1);
        let is_deep = |child: &&'a Node| child.proof().is_some() || self.is_deep_enough(child);
        self.tree.root.visits() >= enough.unwrap_or(MOST_VISITS)
            || (self.ctx.budget.max_depth < u32::MAX && shortlist.iter().all(is_deep))
    }

    fn fair_share(&self, lines: usize) -> u32 {
        (self.tree.root.visits() as f32 * FAIR_SHARES / lines.max(FEWEST_SHARES) as f32) as u32 + 1
    }

    /// The moves to show: wins, the move that would be played, the best of the rest, and then losses.
    fn shortlist(&self, points: &Bitboard, lines: usize) -> Vec<&'a Node> {
        let (open, fair) = (self.unproved(points), self.fair_share(lines) as f32);
        let leader = (!open.is_empty()).then(|| self.leader(&open).point());
        let merit = |child: &Node| match child.proof() {
            Some(Proof::Loss(plies)) => (4, -f32::from(plies)),
            None if Some(child.point()) == leader => (3, 0.0),
            None if child.visits() == 0 => (1, child.prior()),
            None => {
                let thinness = (fair / child.visits() as f32).max(1.0).sqrt();
                (2, -child.value() - self.settings().lcb_margin * thinness)
            }
            Some(Proof::Win(plies)) => (0, f32::from(plies)),
        };
        let mut rated: Vec<_> = self.options(points).map(|child| (merit(child), child)).collect();
        rated.sort_by(|(a, _), (b, _)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        rated.into_iter().take(lines).map(|(_, child)| child).collect()
    }

    fn unproved(&self, points: &Bitboard) -> Bitboard {
        self.options(points).filter(|child| child.proof().is_none()).map(point_of).collect()
    }

    /// Spends one round of visits, and returns whether there is reason to go on. At most every
    /// second round goes to a line that is owed visits, or new lines could starve the first.
    fn grow_lines(&mut self, points: &Bitboard, lines: usize, turn: u64, is_closing: bool) -> bool {
        let (root, open) = (&self.tree.root, self.unproved(points));
        let mut shortlist = self.shortlist(points, lines);
        shortlist.retain(|child| child.proof().is_none());
        let Some((&first, others)) = shortlist.split_first() else { return false };
        // The lines are shown by value, so one that looks better than the first has to earn that.
        let due = |child: &Node| match child.value() < first.value() {
            true => self.fair_share(lines).max(first.visits() / 2),
            false => self.fair_share(lines),
        };
        let owed = shortlist.iter().filter(|child| child.visits() < due(child));
        match owed.min_by_key(|child| child.visits()) {
            Some(child) if is_closing || turn % 2 == 1 => {
                let mut left = (root.visits() / 8)
                    .clamp(4, MOST_IN_A_BATCH)
                    .min(due(child).saturating_sub(child.visits()));
                while left > 0
                    && child.proof().is_none()
                    && !self.ctx.budget.is_spent()
                    && !self.is_full
                {
                    let taken = self.descend(child, left);
                    root.add_visits(taken);
                    left = left.saturating_sub(taken);
                }
                self.back_up(root);
            }
            // Some move that is not shown may deserve the last place.
            _ if turn % 8 == 4 && !others.is_empty() => {
                let safe: Bitboard =
                    shortlist[..others.len()].iter().copied().map(point_of).collect();
                self.run_round(&(open - safe));
            }
            _ => self.run_round(&open),
        }
        self.ctx.budget.spend(1);
        !self.ctx.budget.is_spent() && !self.is_full && root.visits() < MOST_VISITS
    }

    /// Gives the solver its due on one line, or on the position. False if nothing is due.
    fn attempt_proof(
        &mut self,
        shortlist: &[&'a Node],
        ledger: &mut Ledger,
        is_closing: bool,
    ) -> bool {
        let Some(proofs) = self.ctx.shared.proofs else { return false };
        let (used, lines) = (self.ctx.budget.total_nodes(), shortlist.len());
        let hopeful = |child: &&&Node| child.proof().is_none() && -child.value() > HOPELESS;
        let each =
            used as f32 * REFUTING_SHARE / shortlist.iter().filter(hopeful).count().max(3) as f32;
        let done = |point: Option<Point>| ledger.attempts.get(&point).copied().unwrap_or(0);
        // An attempt is made when a quarter is missing, and then goes a little beyond what is due.
        let lack = |point: Option<Point>, due: u64| {
            (done(point) < due * 3 / 4)
                .then(|| (due + due / 8 - done(point)).min(MOST_IN_AN_ATTEMPT))
        };
        // Proving wins can take any amount, which must leave enough for the lines that could lose.
        let has_room = |child: &Node| match -child.value() > WINNING {
            true => ledger.nodes_on_wins < self.ctx.budget.nodes() / 5,
            false => is_closing || ledger.solver_nodes < self.ctx.budget.nodes() / 3 * 2,
        };
        let of_line = |child: &&'a Node| {
            let point = point_of(child);
            let nodes = if child.proof().is_some() {
                // The tree has proved it, and the solver is only asked for the line.
                (!ledger.proved_lines.contains_key(&point))
                    .then_some((each as u64 / 8).clamp(2000, 20_000))
            } else {
                let due = each as u64 / if hopeful(&child) { 1 } else { HOPELESS_DIVISOR };
                lack(Some(point), due)
                    .filter(|_| has_room(child) && child.visits() >= self.fair_share(lines) / 2)
            };
            Some((Some(*child), nodes?))
        };
        let is_open = ledger.root_proof.is_none() && shortlist[0].proof().is_none();
        let of_root = || {
            Some((None, lack(None, (used as f32 * ROOT_PROOF_SHARE) as u64).filter(|_| is_open)?))
        };
        let mut wanted = shortlist.iter().filter_map(of_line).chain(of_root());
        let Some((child, nodes)) = wanted.find(|&(_, nodes)| nodes >= LEAST_ATTEMPT) else {
            return false;
        };

        let (point, before) = (child.map(point_of), self.ctx.budget.nodes());
        point.into_iter().for_each(|point| self.ctx.board.make(point));
        let found = ScoutedSolver::new(self.ctx.reborrow(), proofs).solve_within(nodes);
        point.into_iter().for_each(|_| self.ctx.board.unmake());
        *ledger.attempts.entry(point).or_default() += nodes;
        let spent = self.ctx.budget.nodes() - before;
        ledger.solver_nodes += spent;
        ledger.nodes_on_wins += child.filter(|child| -child.value() > WINNING).map_or(0, |_| spent);
        self.take_in(child, found, ledger);
        true
    }

    /// Records what the solver found after `child`'s move, or with no child at the root.
    fn take_in(&self, child: Option<&'a Node>, found: Option<Variation>, ledger: &mut Ledger) {
        let found = found.and_then(|variation| Some((variation.proof?, variation.line)));
        let (child, proof, line) = match (child, found) {
            (Some(child), Some((proof, line))) => (child, proof, line),
            (Some(child), None) if child.proof().is_some() => {
                ledger.proved_lines.insert(point_of(child), self.line_from(child).split_off(1));
                return;
            }
            (None, Some((proof, mut line))) => {
                ledger.root_proof = Some(proof);
                let first = self
                    .tree
                    .children(&self.tree.root)
                    .find(|it| it.point() == line.first().copied());
                let Some(child) = first.filter(|_| proof.plies() > 1) else { return };
                let plies = proof.plies() - 1;
                (
                    child,
                    if proof.is_win() { Proof::Loss(plies) } else { Proof::Win(plies) },
                    line.split_off(1),
                )
            }
            _ => return,
        };
        let plies = child.proof().map_or(proof.plies(), |known| known.plies().min(proof.plies()));
        self.settle(child, if proof.is_win() { Proof::Win(plies) } else { Proof::Loss(plies) });
        // Selection takes a child with no visits for one that is still to be tried.
        child.add_visits(u32::from(child.visits() == 0));
        ledger.proved_lines.insert(point_of(child), line);
        self.back_up(&self.tree.root);
    }

    fn shown_lines(&self, points: &Bitboard, lines: usize, ledger: &Ledger) -> Vec<Variation> {
        let shortlist = self.shortlist(points, lines);
        let is_tried =
            |child: &Node| child.proof().is_some() || child.visits() >= self.fair_share(lines) / 2;
        // Search may be stopped just as a move comes up. It is then no better than the lines above.
        let mut ceiling = 1.0_f32;
        let variation = |child: &'a Node| {
            let (point, mut variation) = (point_of(child), self.variation_of(child));
            if let Some(line) = ledger.proved_lines.get(&point) {
                variation.line = [&[point], &line[..]].concat();
                variation.depth = variation.line.len() as u32;
            }
            if let (None, Some(loss @ Proof::Loss(_))) = (variation.proof, ledger.root_proof) {
                return Variation {
                    visits: variation.visits,
                    ..Variation::proved(variation.line, loss)
                };
            }
            if !is_tried(child) {
                let guess = if child.visits() == 0 {
                    f32::midpoint(self.tree.root.value(), 1.0)
                } else {
                    1.0
                };
                variation.win_rate = variation.win_rate.min(ceiling).min(guess).clamp(0.001, 0.999);
            }
            ceiling = ceiling.min(variation.win_rate);
            variation
        };
        let mut variations: Vec<Variation> = shortlist.into_iter().map(variation).collect();
        variations.sort_by(|a, b| b.win_rate.total_cmp(&a.win_rate));
        variations
    }
}

fn point_of(child: &Node) -> Point {
    child.point().expect("a child has a move")
}
