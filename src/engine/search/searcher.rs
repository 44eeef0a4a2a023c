//! What a search keeps from move to move, and the ways to put it to work.

use std::sync::Arc;

use super::context::{Shared, Worker};
use super::mcts::Tree;
use super::root::{Observer, Root};
use super::root_proofs::RootProofs;
use super::transposition::TranspositionTable;
use super::{Budget, Candidate, LinesObserver, Mode, Recall, Settings, Source, Variation};
use crate::engine::eval::Evaluator;
use crate::engine::tactics::{Proof, SolverTable};
use crate::game::{Bitboard, Board, Point};

const FIRST_PONDER_NODES: u64 = 20_000;
/// For each thread, whose cache then holds about 130,000 positions.
const MOST_CACHE_BYTES: usize = 32 << 20;

/// Both halves of the search, and all that they remember from move to move.
pub struct Searcher {
    leader: Worker,
    helpers: Vec<Worker>,
    tree: Tree,
    table: TranspositionTable,
    proofs: SolverTable,
    was_winning: bool,
    pub store: Option<Arc<dyn Recall>>,
}

impl Searcher {
    /// Shares `bytes` among the tree, the two tables and the net's caches, as `mode` needs them.
    pub fn new(evaluator: &Evaluator, mode: Mode, bytes: usize, threads: usize) -> Self {
        let (proof_bytes, cache_bytes) = (bytes / 8, (bytes / 16).min(MOST_CACHE_BYTES * threads));
        let rest = bytes - proof_bytes - cache_bytes;
        let table_bytes = match mode {
            Mode::Hybrid => bytes / 16,
            Mode::Mcts => 0,
            Mode::AlphaBeta => rest,
        };
        let worker = || Worker::new(evaluator.for_thread(cache_bytes / threads));
        Self {
            helpers: (1..threads).map(|_| worker()).collect(),
            leader: worker(),
            tree: Tree::new(rest - table_bytes),
            table: TranspositionTable::new(table_bytes),
            proofs: SolverTable::new(proof_bytes),
            was_winning: false,
            store: None,
        }
    }

    /// Finds the best of `allowed`, which must be empty points, and at least one.
    pub fn choose(
        &mut self,
        board: &mut Board,
        allowed: &Bitboard,
        settings: &Settings,
        budget: &mut Budget,
        observe: Observer<'_>,
    ) -> Variation {
        self.table.next_move();
        self.proofs.next_move();
        let variation = self.root(board, settings, budget, observe).decide(allowed);
        self.was_winning = variation.proof.is_some_and(Proof::is_win);
        variation
    }

    /// The best `lines` of `allowed`, which must be empty points, and at least one.
    pub fn analyse(
        &mut self,
        board: &mut Board,
        allowed: &Bitboard,
        lines: usize,
        settings: &Settings,
        budget: &mut Budget,
        observe: LinesObserver<'_>,
    ) -> Vec<Variation> {
        self.table.next_move();
        self.proofs.next_move();
        self.was_winning = false;
        self.root(board, settings, budget, &mut |_, _| {}).analyse(allowed, lines, observe)
    }

    /// Whether a move from a book is fit to play, as far as the solver can quickly tell.
    pub fn approves(&mut self, board: &mut Board, point: Point, budget: &mut Budget) -> bool {
        RootProofs { board, table: &self.proofs, budget }.approves(point)
    }

    /// Searches the opponent's choice until the budget is spent or there is nothing left to learn,
    /// so that the tree and the tables are ready for whatever it plays.
    pub fn ponder(&mut self, board: &mut Board, settings: &Settings, budget: &mut Budget) {
        // A proof in hand needs no more thought, and must not be crowded out of its table.
        if self.was_winning {
            return;
        }
        // There is no telling how long the opponent will take, so each round is twice the last.
        let mut nodes = FIRST_PONDER_NODES;
        while !budget.is_spent() && !board.is_full() {
            let (outer, allowed) = (budget.begin_slice(nodes), *board.empty_points());
            let observe = &mut |_: &Variation, _: &Budget| {};
            let variation = self.root(board, settings, budget, observe).decide(&allowed);
            let is_unfinished = budget.is_spent();
            budget.end_slice(outer);
            match variation.source {
                Source::Force => board.make(variation.best_move()),
                Source::Mcts | Source::AlphaBeta if is_unfinished => {
                    nodes = nodes.saturating_mul(2)
                }
                _ => break,
            }
        }
    }

    /// The moves that MCTS has visited from the root of the latest search.
    pub fn candidates(&self) -> Vec<Candidate> {
        self.tree.candidates()
    }

    fn root<'a>(
        &'a mut self,
        board: &'a mut Board,
        settings: &'a Settings,
        budget: &'a mut Budget,
        observe: Observer<'a>,
    ) -> Root<'a> {
        let Self { leader, helpers, tree, table, proofs, was_winning, store } = self;
        let shared = Shared {
            settings,
            table,
            proofs: settings.solver.then_some(proofs),
            store: store.as_deref(),
        };
        let ctx = leader.context(board, budget, shared);
        Root { ctx, tree, helpers, was_winning: *was_winning, observe }
    }
}
