//! Sets of points, one word a row.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

use super::bit_list::{SPARE, append_bits};
use super::{Point, Size};

/// The largest board's rows, rounded up to fill whole vector registers.
const ROWS: usize = Size::MAX_SIDE.next_multiple_of(8);

/// A set of points. `a - b` is the difference of two sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard([u32; ROWS]);

impl Bitboard {
    pub const EMPTY: Self = Self([0; ROWS]);
    /// The furthest that [`Bitboard::union_jack`] reaches.
    pub const MAX_REACH: usize = 5;

    pub fn single(point: Point) -> Self {
        let mut set = Self::EMPTY;
        set.insert(point);
        set
    }

    pub(super) fn from_rows(height: usize, row_at: impl Fn(usize) -> u32) -> Self {
        let mut set = Self::EMPTY;
        for (y, row) in set.0.iter_mut().enumerate().take(height) {
            *row = row_at(y);
        }
        set
    }

    pub fn contains(&self, point: Point) -> bool {
        self.0[point.y()] >> point.x() & 1 != 0
    }

    pub fn insert(&mut self, point: Point) {
        self.0[point.y()] |= 1 << point.x();
    }

    pub fn remove(&mut self, point: Point) {
        self.0[point.y()] &= !(1 << point.x());
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|row| row.count_ones() as usize).sum()
    }

    pub fn first(&self) -> Option<Point> {
        self.iter().next()
    }

    #[inline]
    pub fn iter(&self) -> Points<'_> {
        let rows = (0..ROWS).fold(0, |rows, y| rows | u32::from(self.0[y] != 0) << y);
        Points { set: self, rows, y: 0, row: 0 }
    }

    /// The points on the eight rays from each member, up to `reach` steps away. Some may lie
    /// off the board, so intersect the result with the empty points.
    #[inline(always)]
    pub fn union_jack(&self, reach: usize) -> Self {
        const PAD: usize = Bitboard::MAX_REACH;
        let mut padded = [0; ROWS + 2 * PAD];
        padded[PAD..PAD + ROWS].copy_from_slice(&self.0);
        let mut rays = Self::EMPTY;
        for step in 1..=reach.min(PAD) {
            for (y, row) in rays.0.iter_mut().enumerate() {
                let vertical = padded[PAD + y - step] | padded[PAD + y + step];
                let sources = vertical | padded[PAD + y];
                *row |= vertical | sources << step | sources >> step;
            }
        }
        rays
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        (0..ROWS).for_each(|y| self.0[y] = combine(self.0[y], other.0[y]));
        self
    }
}

macro_rules! operators {
    ($($operator:ident, $method:ident, $on_words:expr;)*) => {$(
        impl $operator for Bitboard {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.zip(other, $on_words)
            }
        }
    )*};
}

operators! {
    BitAnd, bitand, |a, b| a & b;
    BitOr, bitor, |a, b| a | b;
    BitXor, bitxor, |a, b| a ^ b;
    Sub, sub, |a, b| a & !b;
}

impl FromIterator<Point> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::EMPTY;
        points.into_iter().for_each(|point| set.insert(point));
        set
    }
}

/// The members of a [`Bitboard`], row by row.
pub struct Points<'a> {
    set: &'a Bitboard,
    /// One bit for each non-empty row still to come.
    rows: u32,
    y: usize,
    row: u32,
}

impl Iterator for Points<'_> {
    type Item = Point;

    #[inline]
    fn next(&mut self) -> Option<Point> {
        if self.row == 0 {
            if self.rows == 0 {
                return None;
            }
            self.y = self.rows.trailing_zeros() as usize;
            self.rows &= self.rows - 1;
            self.row = self.set.0[self.y];
        }
        let x = self.row.trailing_zeros() as usize;
        self.row &= self.row - 1;
        Some(Point::at(x, self.y))
    }
}

/// The members of a [`Bitboard`] in its own order. For a large set it is quicker to fill this than
/// to iterate.
#[derive(Clone)]
pub struct PointList {
    indices: [u16; Size::MAX_AREA + SPARE],
    len: usize,
}

impl PointList {
    pub const fn new() -> Self {
        Self { indices: [0; _], len: 0 }
    }

    /// `set` must lie on a board of this `size`.
    #[inline(always)]
    pub fn fill(&mut self, set: &Bitboard, size: Size) {
        let (is_wide, mut len) = (size.width() > 16, 0);
        for (y, row) in set.0[..size.height()].iter().enumerate() {
            let ([low, middle, high, _], first) = (row.to_le_bytes(), y * Point::STRIDE);
            len = append_bits(&mut self.indices, len, first, low);
            len = append_bits(&mut self.indices, len, first + 8, middle);
            if is_wide {
                len = append_bits(&mut self.indices, len, first + 16, high);
            }
        }
        self.len = len;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> Point {
        Point::from_index(self.indices[number])
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Point> {
        self.indices[..self.len].iter().map(|&index| Point::from_index(index))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::game::naive::rng;

    #[test]
    fn a_list_holds_what_iterating_gives_from_an_empty_set_to_a_full_board() {
        let (mut list, mut rng) = (PointList::new(), rng(1));
        for (width, height) in [(5, 22), (15, 15), (16, 9), (17, 17), (22, 22)] {
            let size = Size::new(width, height).unwrap();
            for share in [1.0, 0.5, 0.05, 0.0] {
                let set: Bitboard = size.points().filter(|_| rng.random_bool(share)).collect();
                list.fill(&set, size);
                assert!(list.iter().eq(set.iter()), "{size}, {share}");
            }
        }
    }
}
