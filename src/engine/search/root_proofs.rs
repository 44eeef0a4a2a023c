//! The solver's work at the root: finding a win, making it short, and making a loss long.

use super::{Budget, Variation};
use crate::engine::eval::PatternEvaluator;
use crate::engine::tactics::{AttackKind, Proof, Replies, Solver, SolverTable};
use crate::game::{Bitboard, Board, Point};

/// The fractions of a move's nodes for a win by fours, a win by threats, and shortening one.
const FOURS_DIVISOR: u64 = 150;
const THREATS_DIVISOR: u64 = 30;
const SHORTENING_DIVISOR: u64 = 6;
/// A side that looks behind seldom has a win, so it spends this much less on finding one.
const BEHIND_DIVISOR: u64 = 8;
/// A decided game is not worth keeping the opponent waiting for.
const MOST_FOR_A_DECIDED_GAME: u64 = 300_000;
/// Each question about a book move gets nodes within these, whatever the clock.
const LEAST_FOR_A_BOOK_MOVE: u64 = 1000;
const MOST_FOR_A_BOOK_MOVE: u64 = 300_000;

pub struct RootProofs<'a> {
    pub board: &'a mut Board,
    pub table: &'a SolverTable,
    pub budget: &'a mut Budget,
}

impl RootProofs<'_> {
    fn solver(&mut self) -> Solver<'_, PatternEvaluator, Budget> {
        Solver::new(self.board, self.table, PatternEvaluator::default(), self.budget)
    }

    /// A win that starts with one of `allowed`. One proved on an earlier move is in the table,
    /// and comes back at no cost, however little time there is.
    pub fn win_among(&mut self, allowed: &Bitboard, is_ahead: bool) -> Option<Variation> {
        let us = self.board.side();
        let nodes = self.budget.expected_nodes() / if is_ahead { 1 } else { BEHIND_DIVISOR };
        // The solver would only repeat a win that the caller has ruled out.
        if self.table.winning_move(self.board).is_some_and(|point| !allowed.contains(point)) {
            return None;
        }
        let mut solver = self.solver();
        let proof = [(AttackKind::Fours, FOURS_DIVISOR), (AttackKind::Threats, THREATS_DIVISOR)]
            .into_iter()
            .find_map(|(kind, divisor)| solver.prove(us, kind, nodes / divisor).proof())?;
        let found = Variation::proved(solver.line(us), proof);
        let found = Some(found)
            .filter(|win| win.line.first().is_some_and(|&first| allowed.contains(first)))?;
        Some(self.quicker_than(&found, allowed).unwrap_or(found))
    }

    /// Whether `point` is legal, passes up no win, and does not lose.
    pub fn approves(&mut self, point: Point) -> bool {
        let us = self.board.side();
        let nodes = (self.budget.expected_nodes() / THREATS_DIVISOR)
            .clamp(LEAST_FOR_A_BOOK_MOVE, MOST_FOR_A_BOOK_MOVE);
        let wins = |solver: &mut Solver<'_, PatternEvaluator, Budget>, side, nodes| {
            solver.prove(side, AttackKind::Threats, nodes).proof().is_some()
        };
        Replies::complete(self.board).points.contains(point)
            && !wins(&mut self.solver(), us, nodes)
            && !self
                .after(point, self.budget.nodes() + nodes, |solver, nodes| wins(solver, !us, nodes))
    }

    pub fn quicker_than(&mut self, win: &Variation, allowed: &Bitboard) -> Option<Variation> {
        let (us, nodes, known) = (self.board.side(), self.spare_nodes(), win.proof?);
        let mut solver = self.solver();
        let proof = Some(solver.shorten(known, AttackKind::Threats, nodes))
            .filter(|&proof| proof != known)?;
        let line = solver.line(us);
        allowed.contains(*line.first()?).then(|| Variation::proved(line, proof))
    }

    /// Of `points`, which all lose, the one that holds out longest against the quickest wins that
    /// can be found. `None` if the solver cannot refute them all, as then it cannot compare them.
    pub fn longest_defence(&mut self, points: &Bitboard) -> Option<Variation> {
        let (them, end) = (!self.board.side(), self.budget.nodes() + self.spare_nodes());
        // The plies that each defence lasts, and whether that has been made as short as it can be.
        let mut defences: Vec<(u16, bool, Point)> = Vec::new();
        for point in points.iter() {
            let proof = self.after(point, end, |solver, nodes| {
                solver.prove(them, AttackKind::Threats, nodes).proof()
            })?;
            defences.push((proof.plies(), false, point));
        }
        // A first proof may wander, so tighten the leader's until it stays the leader.
        let (plies, point) = loop {
            let (plies, is_tight, point) = defences.iter_mut().max()?;
            if std::mem::replace(is_tight, true) {
                break (*plies, *point);
            }
            let shorten = |solver: &mut Solver<'_, PatternEvaluator, Budget>, nodes| {
                solver.shorten(Proof::Win(*plies), AttackKind::Threats, nodes / 2)
            };
            *plies = self.after(*point, end, shorten).plies();
        };
        let mut line = self.after(point, end, |solver, _| solver.line(them));
        line.insert(0, point);
        Some(Variation::proved(line, Proof::Win(plies).before()))
    }

    /// Calls `work` with `point` played, and with the nodes that are left before `end`.
    fn after<T>(
        &mut self,
        point: Point,
        end: u64,
        work: impl FnOnce(&mut Solver<'_, PatternEvaluator, Budget>, u64) -> T,
    ) -> T {
        let nodes = end.saturating_sub(self.budget.nodes());
        self.board.make(point);
        let result = work(&mut self.solver(), nodes);
        self.board.unmake();
        result
    }

    fn spare_nodes(&self) -> u64 {
        (self.budget.expected_nodes() / SHORTENING_DIVISOR).min(MOST_FOR_A_DECIDED_GAME)
    }
}
