//! Alpha-beta's transposition table.

use super::depth::{Depth, PLY};
use crate::engine::eval::Score;
use crate::game::Point;
use crate::sys::memory::HashTable;

/// A win rate of 82%. A reduced line of a won position seldom gets as far as the win itself.
const FAR_AHEAD: i32 = 300;

/// What a stored score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    AtMost = 1,
    AtLeast = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    pub best: Option<Point>,
}

impl Entry {
    /// Whether the score settles a search between `alpha` and `beta`, depth permitting.
    pub fn settles(&self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::AtMost => self.score <= alpha,
            Bound::AtLeast => self.score >= beta,
            Bound::Exact => true,
        }
    }

    /// The move, if it was found to lead by far against all the defences that were searched.
    pub fn likely_win(&self) -> Option<Point> {
        self.best
            .filter(|_| self.score >= Score::estimate(FAR_AHEAD) && self.bound != Bound::AtMost)
    }

    fn pack(self) -> u64 {
        u64::from(self.score.to_bits())
            | u64::from(self.depth as u16) << 16
            | u64::from(Point::pack(self.best)) << 32
            | (self.bound as u64) << 46
    }

    fn unpack(bits: u64) -> Self {
        Self {
            score: Score::from_bits(bits as u16),
            depth: Depth::from((bits >> 16) as i16),
            best: Point::unpack((bits >> 32) as u16 & 0x3FFF),
            bound: match bits >> 46 {
                1 => Bound::AtMost,
                2 => Bound::AtLeast,
                _ => Bound::Exact,
            },
        }
    }
}

pub struct TranspositionTable(HashTable);

impl TranspositionTable {
    pub fn new(bytes: usize) -> Self {
        Self(HashTable::new(bytes))
    }

    pub fn next_move(&self) {
        self.0.next_move();
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        self.0.prefetch(hash);
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<Entry> {
        self.0.get(hash).map(Entry::unpack)
    }

    pub fn store(&self, hash: u64, mut entry: Entry) {
        entry.best = entry.best.or_else(|| self.get(hash)?.best);
        self.0.store(hash, entry.pack(), (2 * entry.depth / PLY).clamp(0, 255) as u8);
    }
}
