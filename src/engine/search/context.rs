//! What one thread searches with. MCTS and alpha-beta take the same context, so each can lend it
//! to the other.

use super::history::History;
use super::transposition::TranspositionTable;
use super::{Budget, Recall, Settings};
use crate::engine::eval::{Evaluator, PatternEvaluator};
use crate::engine::tactics::{Solver, SolverTable};
use crate::game::Board;

/// What one thread keeps to itself from move to move.
pub struct Worker {
    pub evaluator: Evaluator,
    history: Box<History>,
}

/// What all the threads of a search have in common.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub settings: &'a Settings,
    pub table: &'a TranspositionTable,
    /// The threat solver's table, unless the solver is off.
    pub proofs: Option<&'a SolverTable>,
    pub store: Option<&'a dyn Recall>,
}

pub struct SearchContext<'a> {
    pub board: &'a mut Board,
    pub budget: &'a mut Budget,
    pub evaluator: &'a mut Evaluator,
    pub history: &'a mut History,
    pub shared: Shared<'a>,
}

impl Worker {
    pub fn new(evaluator: Evaluator) -> Self {
        Self { evaluator, history: Box::default() }
    }

    pub fn context<'a>(
        &'a mut self,
        board: &'a mut Board,
        budget: &'a mut Budget,
        shared: Shared<'a>,
    ) -> SearchContext<'a> {
        let Self { evaluator, history } = self;
        SearchContext { board, budget, evaluator, history, shared }
    }
}

impl SearchContext<'_> {
    pub fn reborrow(&mut self) -> SearchContext<'_> {
        let Self { board, budget, evaluator, history, shared } = self;
        SearchContext { board, budget, evaluator, history, shared: *shared }
    }

    /// The threat solver on this thread's board, unless it is off.
    pub fn solver(&mut self) -> Option<Solver<'_, PatternEvaluator, Budget>> {
        Some(Solver::new(self.board, self.shared.proofs?, PatternEvaluator::default(), self.budget))
    }
}
