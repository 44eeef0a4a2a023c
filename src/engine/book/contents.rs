//! What a book holds, and which of its moves are worth playing.

use std::collections::BTreeMap;

use crate::game::{Board, Canonical, Color, OFFER_STONES, Point, Size, Variant};

/// A position with fewer episodes behind it is left to the search.
const LEAST_VISITS: u64 = 20;
/// Moves count as equal if the scores that they are sure of differ by less than this.
const EQUAL_MOVES: f64 = 0.04;
/// A move that has scored within this of the best is sound enough for a search to decide on it.
const SOUND_MOVES: f64 = 0.05;
/// Up to this many stones the mask hides too many good moves for any search to replace the book.
const NEARLY_EMPTY: usize = 1;
/// A Swap2 offer has been played this often, and has scored within this of even.
const LEAST_OFFER_VISITS: u64 = 8;
const EVEN_OFFER: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum Purpose {
    /// Good moves for both colours.
    #[display("moves")]
    Moves,
    /// Even positions of three stones, to offer in Swap2.
    #[display("Swap2 offers")]
    Offers,
}

/// What a book is for, and what its figures mean. They cannot change once it is begun.
#[derive(Clone, Copy, Debug, PartialEq, derive_more::Display)]
#[display(
    "{purpose} for {variant} on {size} (plies {plies}, width {width}, nodes {nodes}, bonus {bonus})"
)]
pub struct BookTerms {
    pub purpose: Purpose,
    pub variant: Variant,
    pub size: Size,
    /// The number of stones at the horizon.
    pub plies: usize,
    /// How many moves a position gets.
    pub width: usize,
    /// The nodes of one episode.
    pub nodes: u64,
    /// How far the bounds of a position at the horizon are from its first reward.
    pub bonus: f64,
}

/// An expected score from 0 to 1, and the bounds on it.
#[derive(Clone, Copy, Debug, PartialEq, derive_more::Display)]
#[display("{:.0}% ({:.0}% to {:.0}%)", value * 100.0, low * 100.0, high * 100.0)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Black's estimate as `side` sees it.
    pub fn for_side(self, side: Color) -> Self {
        match side {
            Color::Black => self,
            Color::White => {
                Self { value: 1.0 - self.value, low: 1.0 - self.high, high: 1.0 - self.low }
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry<Move = Point> {
    /// The episodes that came through this position.
    pub visits: u64,
    /// Black's.
    pub score: Estimate,
    /// The moves that episodes choose among, as played on the canonical form. None at the horizon.
    pub moves: Vec<Move>,
}

/// A move that leads to a position of the book.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BookMove {
    pub point: Point,
    pub visits: u64,
    /// The mover's.
    pub score: Estimate,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Book {
    pub terms: BookTerms,
    pub entries: BTreeMap<Canonical, Entry>,
}

impl Book {
    /// The position that it was built from, which has the fewest stones.
    #[cfg(feature = "app")]
    pub fn start(&self) -> Option<&Canonical> {
        self.entries.keys().min_by_key(|stones| stones.moves().len())
    }

    pub fn entry(&self, moves: &[Point]) -> Option<&Entry> {
        self.entries.get(&Canonical::new(moves, self.terms.size))
    }

    /// Every move after `moves` that stays in the book, mirror images included. They are ranked by
    /// the score that the mover is sure of, so a move that was lucky in a few episodes comes late.
    pub fn moves_after(&self, moves: &[Point]) -> Vec<BookMove> {
        let (size, side) = (self.terms.size, Color::after(moves.len()));
        let known = |point: Point| {
            let entry = self.entries.get(&Canonical::after(moves, point, size))?;
            Some(BookMove { point, visits: entry.visits, score: entry.score.for_side(side) })
        };
        let mut known: Vec<BookMove> = size.points().filter_map(known).collect();
        known.sort_by(|a, b| b.score.low.total_cmp(&a.score.low).then(b.visits.cmp(&a.visits)));
        known
    }

    /// The equally best moves after `moves`, unless a search of `nodes` would know better.
    pub fn best_moves(&self, moves: &[Point], nodes: u64) -> Vec<BookMove> {
        let needed = if moves.len() <= NEARLY_EMPTY { 0 } else { nodes / self.terms.nodes };
        let is_trusted =
            |entry: &Entry| entry.visits >= needed.max(LEAST_VISITS) && !entry.moves.is_empty();
        if !self.entry(moves).is_some_and(is_trusted) {
            return Vec::new();
        }
        let mut known = self.moves_after(moves);
        let least = known.first().map_or(0.0, |best| best.score.low - EQUAL_MOVES).max(0.0);
        known.retain(|each| each.score.low > least);
        known
    }

    /// The moves after `moves` that scored nearly as well as the best, in however few episodes.
    pub fn sound_moves(&self, moves: &[Point]) -> Vec<BookMove> {
        let mut known = self.moves_after(moves);
        let least = known.first().map_or(0.0, |best| best.score.value - SOUND_MOVES);
        known.retain(|each| each.score.value > least);
        known
    }

    pub fn is_fit_to_offer(stones: &Canonical, entry: &Entry) -> bool {
        stones.moves().len() == OFFER_STONES
            && entry.visits >= LEAST_OFFER_VISITS
            && (entry.score.value - 0.5).abs() <= EVEN_OFFER
    }
}

/// Moves that lead to `board`, if it could have come from an ordinary game.
pub fn moves_to(board: &Board) -> Option<Vec<Point>> {
    let mut stones = Color::BOTH.map(|color| board.stones(color).iter().collect::<Vec<_>>());
    let count = board.size().area() - board.empty_points().len();
    let moves: Option<Vec<Point>> = (0..count).map(|ply| stones[ply % 2].pop()).collect();
    moves.filter(|_| board.side() == Color::after(count))
}

/// The first stone of a game with no book: the centre, or the allowed point nearest to it.
pub fn first_stone(board: &Board, variant: Variant) -> Option<Point> {
    let centre = board.size().centre();
    let point = if variant.opening.starts_outside() { Point::at(centre.x(), 1) } else { centre };
    (board.ply() == 0 && board.empty_points().contains(point)).then_some(point)
}
