//! Rotated bitboards: every row, column and diagonal as one word of two-bit cells.

use super::{Color, Direction, Point, Size};

/// How far a pattern looks to each side: four stones, and the cell that ends the run.
pub const LINE_RADIUS: usize = 5;

/// The two bits of a cell. Each colour has a bit that says "I can use this cell".
pub mod cell {
    pub const WALL: u64 = 0b00;
    pub const EMPTY: u64 = 0b11;

    pub const fn stone(color: super::Color) -> u64 {
        1 << color.index()
    }
}

/// All the lines of a board. Each has [`LINE_RADIUS`] walls before its first point, and after its last.
#[derive(Clone)]
pub struct Lines([[u64; 64]; 4]);

impl Lines {
    pub fn new(points: impl Iterator<Item = Point>) -> Self {
        let mut lines = Self([[cell::WALL; 64]; 4]);
        points.for_each(|point| lines.flip(point, cell::EMPTY));
        lines
    }

    /// Puts a stone on an empty point, or takes it off again.
    #[inline]
    pub fn toggle(&mut self, point: Point, color: Color) {
        self.flip(point, cell::stone(!color));
    }

    #[inline]
    fn flip(&mut self, point: Point, bits: u64) {
        for direction in Direction::ALL {
            let (index, along) = locate(point, direction);
            self.0[direction as usize][index] ^= bits << (2 * (along + LINE_RADIUS));
        }
    }

    #[inline]
    pub fn through(&self, point: Point, direction: Direction) -> Line {
        let (index, along) = locate(point, direction);
        Line { cells: self.0[direction as usize][index], along: along as i32 }
    }
}

/// Which line of its direction holds `point`, and how far along that line it is.
#[inline]
pub const fn locate(point: Point, direction: Direction) -> (usize, usize) {
    let (x, y) = (point.x(), point.y());
    match direction {
        Direction::Row => (y, x),
        Direction::Column => (x, y),
        Direction::Diagonal => ((x + Size::MAX_SIDE - y) % 64, x),
        Direction::AntiDiagonal => (x + y, x),
    }
}

/// One line, seen from one of its points. Offsets count steps from that point.
#[derive(Clone, Copy)]
pub struct Line {
    cells: u64,
    along: i32,
}

impl Line {
    /// The five cells before `offset` and the five after it, ten bits each.
    #[inline]
    pub const fn flanks(self, offset: i32) -> (usize, usize) {
        let window = (self.cells >> (2 * (self.along + offset))) as usize;
        (window & 0x3FF, window >> 12 & 0x3FF)
    }

    /// The four cells from `offset` on, two bits each.
    #[inline]
    pub const fn four(self, offset: i32) -> u8 {
        (self.cells >> (2 * (self.along + offset + LINE_RADIUS as i32))) as u8
    }

    /// This line with a stone on the empty cell at `offset`.
    #[inline]
    pub const fn with_stone(self, offset: i32, color: Color) -> Self {
        let shift = 2 * (self.along + offset + LINE_RADIUS as i32);
        Self { cells: self.cells & !((cell::EMPTY ^ cell::stone(color)) << shift), ..self }
    }

    /// The offsets of the empty cells within `reach` steps, other than the point itself.
    #[inline]
    pub fn gaps(self, reach: usize) -> impl Iterator<Item = i32> {
        let window = (self.cells >> (2 * self.along)) as u32;
        offsets(window & window >> 1 & !(1 << (2 * LINE_RADIUS)), reach)
    }
}

/// The cells of `window`, within `reach` of its middle, that have their low bit set.
#[inline]
fn offsets(window: u32, reach: usize) -> impl Iterator<Item = i32> {
    let span = (1 << (4 * reach + 2)) - 1;
    let mut cells = window & 0x5555_5555 & span << (2 * (LINE_RADIUS - reach));
    std::iter::from_fn(move || {
        (cells != 0).then(|| {
            let offset = (cells.trailing_zeros() / 2) as i32 - LINE_RADIUS as i32;
            cells &= cells - 1;
            offset
        })
    })
}
