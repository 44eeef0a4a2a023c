//! Proving a position outright, with alpha-beta as the threat solver's scout.
//!
//! Alpha-beta sees a win that needs quiet moves much sooner than proof numbers do, but its pruning
//! keeps that from being a proof. So the solver follows its moves, and meets every legal defence.

use super::Variation;
use super::alphabeta::AlphaBeta;
use super::context::{SearchContext, Shared};
use super::transposition::TranspositionTable;
use crate::engine::eval::{Evaluator, MoveList, PatternEvaluator};
use crate::engine::tactics::{Answer, AttackKind, MoveOrder, Proof, Replies, Solver, SolverTable};
use crate::game::{Bitboard, Board, Color, Point};

/// The nodes in one share of the first round. Each round is half as long again.
const FIRST_SHARE: u64 = 500;
/// The least that is spent on shortening a proof; a hard one gets as much as it took to find.
const LEAST_SHORTENING: u64 = 100_000;
/// The win rate from which the scout has seen a win, though its pruning may have hidden a defence.
pub const LIKELY_WIN: f32 = 0.99;
/// The most quiet moves in any line of a win that alpha-beta has seen.
const SCOUTED: AttackKind = AttackKind::Quiet(6);

/// The evaluator's order, and ahead of it the moves that alpha-beta believes to win.
struct Scouted<'a> {
    evaluator: &'a mut Evaluator,
    table: &'a TranspositionTable,
}

impl MoveOrder for Scouted<'_> {
    fn rate(&mut self, board: &Board, points: &Bitboard, mut rated: impl FnMut(Point, i32)) {
        if let Evaluator::Patterns(patterns) = self.evaluator {
            return patterns.rate(board, points, rated);
        }
        let mut moves = MoveList::default();
        self.evaluator.policy(board, points, &mut moves);
        moves.iter().for_each(|each| rated(each.point(), each.logit().into()));
    }

    fn is_policy(&self) -> bool {
        matches!(self.evaluator, Evaluator::Net(_))
    }

    fn likely_win(&self, board: &Board) -> Option<Point> {
        self.table.get(board.hash())?.likely_win()
    }
}

pub struct ScoutedSolver<'a> {
    ctx: SearchContext<'a>,
    proofs: &'a SolverTable,
    /// The budget's nodes when the solver started.
    started: u64,
    least_shortening: u64,
    /// Of the scout's lines so far, the one with the highest win rate.
    pub opinion: Option<Variation>,
}

impl<'a> ScoutedSolver<'a> {
    pub fn new(ctx: SearchContext<'a>, proofs: &'a SolverTable) -> Self {
        // The scout has to be quick, so it does not call on the solver itself.
        let ctx = SearchContext { shared: Shared { proofs: None, ..ctx.shared }, ..ctx };
        let started = ctx.budget.nodes();
        Self { started, ctx, proofs, least_shortening: LEAST_SHORTENING, opinion: None }
    }

    /// As [`ScoutedSolver::solve`], for one of many questions that share a budget.
    pub fn solve_within(&mut self, nodes: u64) -> Option<Variation> {
        self.least_shortening = FIRST_SHARE;
        let outer = self.ctx.budget.begin_slice(nodes);
        let found = self.solve();
        self.ctx.budget.end_slice(outer);
        found
    }

    /// A win for `attacker` in which its every move is a four.
    pub fn by_fours(&mut self, attacker: Color) -> Option<Variation> {
        self.ask(attacker, AttackKind::Fours, u64::MAX).ok()
    }

    /// Shortens `known` by ever quieter attacks, until none is shorter or the budget ends.
    pub fn shortest(&mut self, mut known: Variation, is_by_fours: bool) -> Variation {
        let kinds = [AttackKind::Fours, AttackKind::Threats, AttackKind::Quiet(1), SCOUTED];
        for kind in kinds.into_iter().take(if is_by_fours { 1 } else { kinds.len() }) {
            let Some(proof) = known.proof else { break };
            let (side, order) = (self.ctx.board.side(), PatternEvaluator::default());
            let mut solver = Solver::new(self.ctx.board, self.proofs, order, self.ctx.budget);
            let quicker = solver.shorten(proof, kind, u64::MAX);
            let line = solver.line(if proof.is_win() { side } else { !side });
            if quicker != proof && !line.is_empty() {
                known = Variation::proved(line, quicker);
            }
        }
        known
    }

    fn spent(&self) -> u64 {
        self.ctx.budget.nodes() - self.started
    }

    /// Asks several questions in turn, for ever longer, until one gives a proof or the budget ends.
    pub fn solve(&mut self) -> Option<Variation> {
        let (us, them) = (self.ctx.board.side(), !self.ctx.board.side());
        // An attacker, a kind of attack, and a number of shares.
        let mut questions = vec![
            (us, AttackKind::Fours, 3),
            (us, AttackKind::Threats, 4),
            (them, AttackKind::Quiet(1), 1),
        ];
        let (mut share, mut favourite) = (FIRST_SHARE, None);
        while !self.ctx.budget.is_spent() {
            // Once the scout has seen a winner, its line is the likeliest way to a proof.
            let minor_share = if favourite.is_some() { share / 8 } else { share };
            for question @ (attacker, kind, shares) in std::mem::take(&mut questions) {
                match self.ask(attacker, kind, shares * minor_share) {
                    Ok(variation) => return Some(variation),
                    Err(Answer::Unfinished) => questions.push(question),
                    Err(_) => {}
                }
            }
            let scouted = self.scout(share * if favourite.is_some() { 4 } else { 16 });
            favourite = scouted.as_ref().and_then(|line| match line.win_rate {
                LIKELY_WIN.. => Some(us),
                ..=0.01 => Some(them),
                _ => None,
            });
            let (attacker, shares) = favourite.map_or((us, 1), |attacker| (attacker, 16));
            match (self.ask(attacker, SCOUTED, shares * share), scouted) {
                (Ok(variation), _) => return Some(variation),
                (_, Some(variation)) if variation.proof.is_some() => return Some(variation),
                (Err(Answer::Exhausted), _) if questions.is_empty() && self.is_searched_out() => {
                    break;
                }
                _ => share += share / 2,
            }
        }
        None
    }

    /// Whether there is so little left to play that more time cannot help.
    fn is_searched_out(&self) -> bool {
        let empty = self.ctx.board.empty_points().len() as u32;
        10_u64.checked_pow(empty).is_some_and(|enough| self.spent() > enough)
    }

    fn ask(&mut self, attacker: Color, kind: AttackKind, nodes: u64) -> Result<Variation, Answer> {
        let shortening = self.spent().max(self.least_shortening);
        // Among threats alone, the net's order does not repay its cost.
        let patterns = &mut Evaluator::Patterns(PatternEvaluator::default());
        let evaluator = if kind == SCOUTED { &mut *self.ctx.evaluator } else { patterns };
        let order = Scouted { evaluator, table: self.ctx.shared.table };
        let mut solver = Solver::new(self.ctx.board, self.proofs, order, self.ctx.budget);
        let proof: Proof = match solver.prove(attacker, kind, nodes) {
            Answer::Proved(proof) => solver.shorten(proof, kind, shortening),
            other => return Err(other),
        };
        // Only a table that is far too small forgets even the first move.
        let line = Some(solver.line(attacker)).filter(|line| !line.is_empty());
        line.map(|line| Variation::proved(line, proof)).ok_or(Answer::Unfinished)
    }

    /// Alpha-beta's opinion, over every move that could save or win the game.
    fn scout(&mut self, nodes: u64) -> Option<Variation> {
        let points =
            Some(Replies::complete(self.ctx.board).points).filter(|points| !points.is_empty())?;
        let outer = self.ctx.budget.begin_slice(nodes);
        let variation =
            AlphaBeta::new(self.ctx.reborrow()).choose(&points, &mut [], &mut |_, _| {});
        self.ctx.budget.end_slice(outer);
        if self.opinion.as_ref().is_none_or(|it| it.win_rate <= variation.win_rate) {
            self.opinion = Some(variation.clone());
        }
        Some(variation)
    }
}
