//! Points, and the four directions in which a five can lie.

/// An intersection. `x` counts columns and `y` rows, both from 0, as in the Piskvork protocol.
///
/// Its text form is a column letter and a row number from 1: `(7, 7)` is `h8`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Point(u16);

impl Point {
    /// The side of the largest board.
    pub(crate) const MAX_SIDE: usize = 22;
    /// The distance between the indices of vertical neighbours.
    pub(crate) const STRIDE: usize = 32;
    /// The length of an array that [`Point::index`] can index with no bounds check.
    pub(crate) const SLOTS: usize = 1024;

    /// The point at column `x` and row `y`, unless it lies off even the largest board.
    pub const fn new(x: usize, y: usize) -> Option<Self> {
        if x < Self::MAX_SIDE && y < Self::MAX_SIDE { Some(Self::at(x, y)) } else { None }
    }

    /// The column, from 0.
    pub const fn x(self) -> usize {
        self.0 as usize % Self::STRIDE
    }

    /// The row, from 0.
    pub const fn y(self) -> usize {
        self.index() / Self::STRIDE
    }

    pub(crate) const fn at(x: usize, y: usize) -> Self {
        debug_assert!(x < Self::MAX_SIDE && y < Self::MAX_SIDE);
        Self((y * Self::STRIDE + x) as u16)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize % Self::SLOTS
    }

    /// The inverse of [`Point::index`].
    pub(crate) const fn from_index(index: u16) -> Self {
        Self(index)
    }

    /// Packs a point that may be absent, for tables that start as zeroed memory.
    pub(crate) fn pack(point: Option<Self>) -> u16 {
        point.map_or(0, |point| point.0 + 1)
    }

    pub(crate) fn unpack(bits: u16) -> Option<Self> {
        bits.checked_sub(1).map(Self)
    }

    /// The point `steps` along `direction`, which the caller knows to be on the board. Up to five
    /// steps off it, the index is still one that no point of any board has.
    pub(crate) const fn step(self, direction: Direction, steps: i32) -> Self {
        let (dx, dy) = direction.vector();
        Self((self.0 as i32 + steps * (dy * Self::STRIDE as i32 + dx)) as u16)
    }

    /// Whether one five could hold both points.
    pub(crate) const fn shares_five_with(self, other: Self) -> bool {
        let (dx, dy) = (self.x().abs_diff(other.x()), self.y().abs_diff(other.y()));
        dx <= 4 && dy <= 4 && (dx == 0 || dy == 0 || dx == dy)
    }
}

/// One of the four lines through a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Row,
    Column,
    Diagonal,
    AntiDiagonal,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Diagonal, Self::AntiDiagonal];

    pub const fn vector(self) -> (i32, i32) {
        match self {
            Self::Row => (1, 0),
            Self::Column => (0, 1),
            Self::Diagonal => (1, 1),
            Self::AntiDiagonal => (1, -1),
        }
    }
}
