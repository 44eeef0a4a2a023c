//! The analyst's questions to the solver, with tables that last from one question to the next.

use super::context::{Shared, Worker};
use super::transposition::TranspositionTable;
use super::{Budget, ScoutedSolver, Settings, Variation};
use crate::engine::eval::{Evaluator, MoveList};
use crate::engine::tactics::{Pressure, Proof, Replies, SolverTable};
use crate::game::{Bitboard, Board, Point, Threat};

/// What each move gets in the first round of a survey. Each round gives three times as much.
const FIRST_SURVEY_NODES: u64 = 400;
/// What one more defence gets, where the proof against it is mostly in the table.
const SIDELINE_NODES: u64 = 50_000;

/// One legal move, and what the solver has proved of it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Defence {
    /// The move.
    pub point: Point,
    /// The proof that it loses, or that it wins. `None` while it is still open.
    pub proved: Option<Variation>,
}

impl Defence {
    /// Whether the move is proved to lose.
    pub fn is_lost(&self) -> bool {
        self.proved.as_ref().and_then(|it| it.proof).is_some_and(|proof| !proof.is_win())
    }
}

pub struct Prover<'a> {
    pub board: Board,
    pub budget: Budget,
    /// Whether the attacker may make nothing but fours.
    pub is_by_fours: bool,
    worker: Worker,
    settings: &'a Settings,
    proofs: SolverTable,
    table: TranspositionTable,
}

impl<'a> Prover<'a> {
    pub fn new(
        board: Board,
        evaluator: Evaluator,
        settings: &'a Settings,
        budget: Budget,
        bytes: usize,
    ) -> Self {
        let (proofs, table) = (SolverTable::new(bytes / 2), TranspositionTable::new(bytes / 2));
        Self {
            board,
            budget,
            is_by_fours: false,
            worker: Worker::new(evaluator),
            settings,
            proofs,
            table,
        }
    }

    fn solver(&mut self) -> ScoutedSolver<'_> {
        let shared =
            Shared { settings: self.settings, table: &self.table, proofs: None, store: None };
        ScoutedSolver::new(
            self.worker.context(&mut self.board, &mut self.budget, shared),
            &self.proofs,
        )
    }

    /// Takes a `win` for the side to move on `board` as proved.
    #[cfg(feature = "app")]
    pub fn take_win(&self, board: &Board, win: &Variation) {
        if let (false, Some(Proof::Win(plies))) = (self.is_by_fours, win.proof) {
            self.proofs.record_win(board, win.best_move(), plies);
        }
    }

    /// A win that starts with one of `allowed`, or a loss.
    pub fn solve(&mut self, allowed: &Bitboard) -> Option<Variation> {
        let us = self.board.side();
        let found =
            if self.is_by_fours { self.solver().by_fours(us) } else { self.solver().solve() }?;
        if found.proof.is_some_and(Proof::is_win) && !allowed.contains(found.best_move()) {
            let fours = self.board.threat_points(us, Threat::Four);
            let moves = if self.is_by_fours { *allowed & fours } else { *allowed };
            let is_win = |it: &Variation| it.proof.is_some_and(Proof::is_win);
            let has_win =
                |moves: &[Defence]| moves.iter().filter_map(|it| it.proved.as_ref()).any(is_win);
            let surveyed =
                self.survey(&(moves & Replies::complete(&self.board).points), true, has_win);
            return surveyed.into_iter().filter_map(|it| it.proved).find(is_win);
        }
        Some(found)
    }

    /// Spends the rest of the budget on a quicker way to the same result, by one of `allowed`.
    pub fn shortest(&mut self, known: Variation, allowed: &Bitboard) -> Variation {
        let is_by_fours = self.is_by_fours;
        let quicker = self.solver().shortest(known.clone(), is_by_fours);
        if allowed.contains(quicker.best_move()) || !quicker.proof.is_some_and(Proof::is_win) {
            return quicker;
        }
        self.after(known.best_move(), |prover| {
            let rest = prover.solver().solve_within(SIDELINE_NODES)?;
            Some(prover.solver().shortest(rest, is_by_fours))
        })
        .unwrap_or(known)
    }

    /// Works on each of `moves` in turn, for ever longer, until `is_enough` or all are settled.
    /// It looks for their refutations, or if `seeks_win` for their wins.
    pub fn survey(
        &mut self,
        moves: &Bitboard,
        seeks_win: bool,
        mut is_enough: impl FnMut(&[Defence]) -> bool,
    ) -> Vec<Defence> {
        let (mut rated, us) = (MoveList::default(), self.board.side());
        self.worker.evaluator.policy(&self.board, moves, &mut rated);
        let likeliest_first = std::iter::from_fn(|| rated.pop_best());
        let mut defences: Vec<_> =
            likeliest_first.map(|it| Defence { point: it.point(), proved: None }).collect();
        // The moves that the solver has tried every attack against, under `is_by_fours`.
        let mut exhausted = Bitboard::EMPTY;
        let mut nodes = FIRST_SURVEY_NODES;
        loop {
            let is_open = |it: &Defence| it.proved.is_none() && !exhausted.contains(it.point);
            let open: Vec<usize> =
                (0..defences.len()).filter(|&index| is_open(&defences[index])).collect();
            let is_searched_out = 10_u64
                .checked_pow(self.board.empty_points().len() as u32)
                .is_some_and(|enough| nodes / FIRST_SURVEY_NODES > enough);
            if open.is_empty() || is_searched_out {
                return defences;
            }
            for index in open {
                let point = defences[index].point;
                defences[index].proved = self.after(point, |prover| match prover.is_by_fours {
                    true => prover.solver().by_fours(if seeks_win { us } else { !us }),
                    false => prover.solver().solve_within(nodes),
                });
                if self.is_by_fours {
                    exhausted.insert(point);
                }
                self.budget.check();
                if (defences[index].proved.is_some() && is_enough(&defences))
                    || self.budget.is_spent()
                {
                    return defences;
                }
            }
            nodes = nodes.saturating_mul(3);
        }
    }

    /// The proof of the move `point`, from what `prove` makes of the position after it.
    fn after(
        &mut self,
        point: Point,
        prove: impl FnOnce(&mut Self) -> Option<Variation>,
    ) -> Option<Variation> {
        if self.board.threat(point, self.board.side()) == Threat::Five {
            return Some(Variation::proved(vec![point], Proof::Win(1)));
        }
        self.board.make(point);
        let rest = if self.board.is_full() { None } else { prove(self) };
        self.board.unmake();
        Some(rest?.preceded_by(point))
    }

    /// The proof of the position after `moves`, which are legal and end no game, with them in front.
    pub fn solve_after(&mut self, moves: &[Point]) -> Option<Variation> {
        match moves.split_first() {
            Some((&point, rest)) => self.after(point, |prover| prover.solve_after(rest)),
            None => self.solve(&self.board.legal_moves()),
        }
    }

    /// The lines in which the loser answers one of the threes of `proved` in another way.
    pub fn sidelines(&mut self, proved: &Variation) -> Vec<Vec<Point>> {
        let (mut lines, first) = (Vec::new(), usize::from(proved.proof.is_some_and(Proof::is_win)));
        for (ply, &played) in proved.line.iter().enumerate() {
            let Replies { pressure, points } = Replies::complete(&self.board);
            let has_choice = ply % 2 == first && pressure != Pressure::None;
            for point in points.iter().filter(|&point| has_choice && point != played) {
                let answer =
                    self.after(point, |prover| prover.solver().solve_within(SIDELINE_NODES));
                lines.extend(answer.map(|answer| [&proved.line[..ply], &answer.line[..]].concat()));
            }
            self.board.make(played);
        }
        proved.line.iter().for_each(|_| self.board.unmake());
        lines
    }
}
