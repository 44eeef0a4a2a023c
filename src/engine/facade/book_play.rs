//! Playing from the book.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::Engine;
use crate::engine::book::{self, Book, BookTerms, Purpose};
use crate::engine::search::{Budget, Limits, Source, Variation};
use crate::game::{Board, Point, Variant};

/// A search finds a move about as good as its choice if their win rates differ by no more than this,
/// after this many visits.
const EQUAL_RIVALS: f32 = 0.02;
const LEAST_RIVAL_VISITS: u32 = 5000;

/// A book that reaches past a position, and moves that lead there.
pub(super) struct BookPage {
    pub book: Book,
    pub moves: Vec<Point>,
}

impl Engine {
    /// A move that needs no search, if there is one.
    pub(super) fn opening_move(
        &mut self,
        page: Option<&BookPage>,
        board: &mut Board,
        limits: &Limits,
        budget: &mut Budget,
    ) -> Option<Variation> {
        page.and_then(|page| self.book_move(page, board, limits, budget)).or_else(|| {
            let point = book::first_stone(board, self.variant(board))?;
            Some(Variation::estimated(vec![point], 0.0, Source::Book))
        })
    }

    /// Any of the book's best moves that the solver finds no fault with.
    fn book_move(
        &mut self,
        BookPage { book, moves }: &BookPage,
        board: &mut Board,
        limits: &Limits,
        budget: &mut Budget,
    ) -> Option<Variation> {
        let mut best = book.best_moves(moves, budget.expected_nodes());
        let mut rng = self.variety(limits, board);
        while let Some(chosen) = draw(&mut best, &mut rng) {
            if self.searcher().0.approves(board, chosen.point, budget) {
                let reward = chosen.score.value as f32 * 2.0 - 1.0;
                return Some(Variation::estimated(vec![chosen.point], reward, Source::Book));
            }
        }
        None
    }

    /// `searched`, or else any sound move of the book that the same search found about as good.
    /// A long search outweighs the book, but it would play the same opening in every game.
    pub(super) fn varied(
        &self,
        searched: Variation,
        page: Option<&BookPage>,
        board: &Board,
        limits: &Limits,
    ) -> Variation {
        let is_open = searched.source == Source::Mcts && searched.proof.is_none();
        let Some(BookPage { book, moves }) = page.filter(|_| is_open) else { return searched };
        let (sound, mut equals) = (book.sound_moves(moves), self.candidates());
        equals.retain(|rival| {
            rival.point == searched.best_move()
                || (sound.iter().any(|each| each.point == rival.point)
                    && rival.visits >= LEAST_RIVAL_VISITS
                    && rival.win_rate >= searched.win_rate - EQUAL_RIVALS)
        });
        match draw(&mut equals, &mut self.variety(limits, board)) {
            Some(rival) if rival.point != searched.best_move() => Variation {
                draw_rate: rival.draw_rate,
                ..Variation::estimated(vec![rival.point], rival.win_rate * 2.0 - 1.0, Source::Book)
            },
            _ => searched,
        }
    }

    /// Takes milliseconds, so a move asks once, and before its search has used up the time.
    pub(super) fn book_page(&self, board: &Board) -> Option<BookPage> {
        if board.ply() >= BookTerms::MAX_PLIES {
            return None;
        }
        let moves = book::moves_to(board)?;
        let book = self.options.books.find(Purpose::Moves, self.variant(board), board.size())?;
        (moves.len() < book.terms.plies).then(|| BookPage { book: book.after(&moves), moves })
    }

    pub(super) fn variant(&self, board: &Board) -> Variant {
        Variant { rule: board.rule(), opening: self.options.opening }
    }

    /// An opening that repeats can be prepared for, but a node limit has to be reproducible.
    pub(super) fn variety(&self, limits: &Limits, board: &Board) -> Xoshiro256PlusPlus {
        let now =
            if limits.nodes.is_none() { crate::sys::platform::now().as_nanos() as u64 } else { 0 };
        Xoshiro256PlusPlus::seed_from_u64(self.options.search.seed ^ board.hash() ^ now)
    }
}

/// Takes one of `items` at random.
pub(super) fn draw<T>(items: &mut Vec<T>, rng: &mut impl Rng) -> Option<T> {
    (!items.is_empty()).then(|| items.swap_remove(rng.random_range(0..items.len())))
}
