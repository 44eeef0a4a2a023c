//! Playing from the book.

use std::time::SystemTime;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::Engine;
use crate::book::{self, BookTerms};
use crate::game::{Board, Variant};
use crate::search::{Budget, Limits, Source, Variation};

impl Engine {
    /// A move that needs no search, if there is one.
    pub(super) fn opening_move(
        &mut self,
        board: &mut Board,
        limits: &Limits,
        budget: &mut Budget,
    ) -> Option<Variation> {
        self.book_move(board, limits, budget).or_else(|| {
            let point = book::first_stone(board, self.variant(board))?;
            Some(Variation::estimated(vec![point], 0.0, Source::Book))
        })
    }

    /// Any of the book's best moves that the solver finds no fault with.
    fn book_move(
        &mut self,
        board: &mut Board,
        limits: &Limits,
        budget: &mut Budget,
    ) -> Option<Variation> {
        if board.ply() >= BookTerms::MAX_PLIES {
            return None;
        }
        let moves = book::moves_to(board)?;
        let book = self.options.books.find_after(&moves, self.variant(board), board.size());
        let book = book.filter(|book| moves.len() < book.terms.plies)?;
        let mut best = book.best_moves(&moves, budget.expected_nodes());
        let mut rng = self.variety(limits, board);
        while let Some(chosen) = draw(&mut best, &mut rng) {
            if self.searcher().0.approves(board, chosen.point, budget) {
                let reward = chosen.score.value as f32 * 2.0 - 1.0;
                return Some(Variation::estimated(vec![chosen.point], reward, Source::Book));
            }
        }
        None
    }

    pub(super) fn variant(&self, board: &Board) -> Variant {
        Variant { rule: board.rule(), opening: self.options.opening }
    }

    /// An opening that repeats can be prepared for, but a node limit has to be reproducible.
    pub(super) fn variety(&self, limits: &Limits, board: &Board) -> Xoshiro256PlusPlus {
        let now = SystemTime::UNIX_EPOCH.elapsed().ok().filter(|_| limits.nodes.is_none());
        let now = now.map_or(0, |now| now.as_nanos() as u64);
        Xoshiro256PlusPlus::seed_from_u64(self.options.search.seed ^ board.hash() ^ now)
    }
}

/// Takes one of `items` at random.
pub(super) fn draw<T>(items: &mut Vec<T>, rng: &mut impl Rng) -> Option<T> {
    (!items.is_empty()).then(|| items.swap_remove(rng.random_range(0..items.len())))
}
