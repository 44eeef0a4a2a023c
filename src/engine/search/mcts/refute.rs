//! The solver's part in an analysis: which line it works on next, and for how long.

use std::collections::BTreeMap;

use super::Mcts;
use super::node::{Node, point_of};
use crate::engine::search::scouted_solver::LIKELY_WIN;
use crate::engine::search::{ScoutedSolver, Variation};
use crate::engine::tactics::{Proof, SolverTable};
use crate::game::{Bitboard, Point};

/// The parts of all the nodes for refuting the lines, for the suspects among them, and for proving
/// the position itself.
const REFUTING_SHARE: f32 = 0.4;
const SUSPECTS_SHARE: f32 = 0.66;
const ROOT_PROOF_SHARE: f32 = 0.04;
/// A move that has been below this from its first estimate gets this much less of an attempt. One
/// that has only fallen so far is a trap, whose refutation is worth showing.
const HOPELESS: f32 = -0.5;
const HOPELESS_DIVISOR: u64 = 8;
const WINNING: f32 = 0.9;
/// Alpha-beta senses a refutation in about a tenth of the nodes that proving it takes. So a move is
/// suspect if alpha-beta gives the reply this win rate, and this much more than the tree does.
const SUSPICIOUS: f32 = 0.68;
const SUSPICIOUS_GAP: f32 = 0.1;
/// From this win rate on, alpha-beta is about to see a win, and a lone suspect has the suspects' whole part.
const DAMNING: f32 = 0.9;
/// The nodes of an attempt in which alpha-beta forms an opinion.
const LEAST_OPINION: u64 = 2000;
/// The nodes of one call to the solver. The most keeps the reports coming.
const LEAST_ATTEMPT: u64 = 64;
const MOST_IN_AN_ATTEMPT: u64 = 300_000;
/// The least that is spent on a quicker win than the first; a hard one gets as much as it took.
const LEAST_SHORTENING: u64 = 20_000;

/// What the solver has done in one analysis.
#[derive(Default)]
pub(super) struct Ledger {
    /// The solver's line for each move that it has settled, from the reply on.
    pub proved_lines: BTreeMap<Point, Vec<Point>>,
    pub root_proof: Option<Proof>,
    /// The quickest win that the solver found, once the tree had any.
    pub first_win: Option<Point>,
    /// Its nodes against each move so far, and with no move on the position itself.
    attempts: BTreeMap<Option<Point>, u64>,
    /// Alpha-beta's latest opinion of the reply to each move.
    opinions: BTreeMap<Point, Variation>,
    solver_nodes: u64,
    /// The part of those that went to moves which looked won.
    nodes_on_wins: u64,
}

impl Ledger {
    /// Alpha-beta's win against `point`, if it has seen one. That can be long before a proof.
    pub fn likely_refutation(&self, point: Point) -> Option<&Variation> {
        self.opinions.get(&point).filter(|it| it.win_rate >= LIKELY_WIN)
    }

    /// The win rate that alpha-beta gives `child`'s move, if that makes it a suspect.
    pub fn suspicion(&self, child: &Node) -> Option<f32> {
        let bar = SUSPICIOUS.max(f32::midpoint(child.value(), 1.0) + SUSPICIOUS_GAP);
        let reply = self.opinions.get(&point_of(child))?;
        (reply.win_rate > bar).then_some(1.0 - reply.win_rate)
    }

    /// The moves that have a likely refutation.
    pub fn doomed(&self) -> Bitboard {
        self.opinions.keys().copied().filter(|&it| self.likely_refutation(it).is_some()).collect()
    }
}

impl<'a> Mcts<'a> {
    /// Gives the solver its due on one line, or on the position. False if nothing is due.
    pub(super) fn attempt_proof(
        &mut self,
        shortlist: &[&'a Node],
        ledger: &mut Ledger,
        is_closing: bool,
    ) -> bool {
        let Some(proofs) = self.ctx.shared.proofs else { return false };
        let Some((child, nodes)) = self.next_attempt(shortlist, ledger, is_closing) else {
            return self.shorten_win(shortlist[0], proofs, ledger);
        };
        let (point, before) = (child.map(point_of), self.ctx.budget.nodes());
        point.into_iter().for_each(|point| self.ctx.board.make(point));
        let mut solver = ScoutedSolver::new(self.ctx.reborrow(), proofs);
        let (found, opinion) = (solver.solve_within(nodes), solver.opinion);
        point.into_iter().for_each(|_| self.ctx.board.unmake());

        *ledger.attempts.entry(point).or_default() += nodes;
        let spent = self.ctx.budget.nodes() - before;
        ledger.solver_nodes += spent;
        if let Some(child) = child {
            ledger.nodes_on_wins += if -child.value() > WINNING { spent } else { 0 };
            // A win that was seen counts even if the search ended during the attempt.
            let is_formed =
                |it: &Variation| it.win_rate >= LIKELY_WIN || spent >= LEAST_OPINION.max(nodes / 2);
            if let Some(opinion) = opinion.filter(is_formed) {
                ledger.opinions.insert(point_of(child), opinion);
            }
        }
        self.take_in(child, found, ledger);
        true
    }

    /// A line that is owed an attempt, or no line for the position itself, and the attempt's nodes.
    fn next_attempt(
        &self,
        shortlist: &[&'a Node],
        ledger: &Ledger,
        is_closing: bool,
    ) -> Option<(Option<&'a Node>, u64)> {
        let (used, lines) = (self.ctx.budget.total_nodes(), shortlist.len());
        let doomed = ledger.doomed();
        let is_hopeful = |child: &Node| {
            child.proof().is_none()
                && -child.value().min(child.estimate()) > HOPELESS
                && !doomed.contains(point_of(child))
        };
        let is_suspect = |child: &Node| is_hopeful(child) && ledger.suspicion(child).is_some();
        let divide = |share: f32, among: &dyn Fn(&Node) -> bool, fewest: usize| {
            let count = shortlist.iter().filter(|child| among(child)).count().max(fewest);
            (used as f32 * share / count as f32) as u64
        };
        // Lost lines leave their part to the open ones. One or two lines are a choice among many
        // moves, which needs the nodes for the tree.
        let is_choice = lines < 3 && self.tree.children(&self.tree.root).nth(lines).is_some();
        let each = divide(REFUTING_SHARE, &is_hopeful, if is_choice { 3 } else { 1 });
        let is_damned =
            |child: &&Node| is_suspect(child) && ledger.suspicion(child) < Some(1.0 - DAMNING);
        // The last nodes would hardly move the tree, but they may settle a suspect.
        let fewest = if is_closing || shortlist.iter().any(is_damned) { 1 } else { 2 };
        let each_suspect = divide(SUSPECTS_SHARE, &is_suspect, fewest);
        let done = |point: Option<Point>| ledger.attempts.get(&point).copied().unwrap_or(0);
        // Each attempt starts over, so they are few: one is made when a third is missing. It at most
        // trebles the effort, as its opinion may change what is due.
        let lack = |point: Option<Point>, due: u64| {
            let most = (2 * done(point)).max(each).min(MOST_IN_AN_ATTEMPT);
            (done(point) < due * 2 / 3).then(|| (due + due / 4 - done(point)).min(most))
        };
        // Proving wins can take any amount, which must leave enough for the lines that could lose.
        let has_room = |child: &Node| match -child.value() > WINNING && !is_suspect(child) {
            true => ledger.nodes_on_wins < self.ctx.budget.nodes() / 5,
            false => is_closing || ledger.solver_nodes < self.ctx.budget.nodes() / 3 * 2,
        };
        let of_line = |child: &'a Node| {
            let point = point_of(child);
            let nodes = if child.proof().is_some() {
                // The tree has proved it, and the solver is only asked for the line.
                (!ledger.proved_lines.contains_key(&point))
                    .then_some((each / 8).clamp(2000, 20_000))
            } else {
                let due = match (
                    is_suspect(child),
                    is_hopeful(child) || child.point() == shortlist[0].point(),
                ) {
                    (true, _) => each_suspect,
                    (_, true) => each,
                    _ => each / HOPELESS_DIVISOR,
                };
                let is_tried =
                    doomed.contains(point) || child.visits() >= self.fair_share(lines) / 2;
                lack(Some(point), due).filter(|_| is_tried && has_room(child))
            };
            Some((Some(child), nodes?))
        };
        // A line that has had less goes first, so that the suspects cannot keep the rest waiting.
        let lines = shortlist.iter().copied().chain(self.options(&doomed));
        let least_tried = (lines.filter_map(of_line))
            .filter(|&(_, nodes)| nodes >= LEAST_ATTEMPT)
            .min_by_key(|&(child, _)| done(child.map(point_of)));
        let is_open = ledger.root_proof.is_none() && shortlist[0].proof().is_none();
        least_tried.or_else(|| {
            let nodes = lack(None, (used as f32 * ROOT_PROOF_SHARE) as u64)?;
            (is_open && nodes >= LEAST_ATTEMPT).then_some((None, nodes))
        })
    }

    /// Looks once for a quicker win than `best`, if that is one. The first win to be proved is often
    /// a roundabout one, and a search for one line would end on it.
    fn shorten_win(&mut self, best: &'a Node, proofs: &SolverTable, ledger: &mut Ledger) -> bool {
        let (Some(loss @ Proof::Loss(_)), None) = (best.proof(), ledger.first_win) else {
            return false;
        };
        let known = Variation::proved(vec![point_of(best)], loss.before());
        let nodes = self.ctx.budget.nodes().clamp(LEAST_SHORTENING, MOST_IN_AN_ATTEMPT);
        let outer = self.ctx.budget.begin_slice(nodes);
        let quickest = ScoutedSolver::new(self.ctx.reborrow(), proofs).shortest(known, false);
        self.ctx.budget.end_slice(outer);
        ledger.first_win = Some(quickest.best_move());
        let is_quicker = quickest.proof != Some(loss.before());
        self.take_in(None, is_quicker.then_some(quickest), ledger);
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
}
