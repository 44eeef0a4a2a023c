//! The rotations and reflections of a board.

use super::{Point, Size};

/// One of a square's eight symmetries, or a rectangle's four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    mirror_x: bool,
    mirror_y: bool,
    transpose: bool,
}

impl Symmetry {
    pub fn all(size: Size) -> impl Iterator<Item = Self> {
        let count = if size.width() == size.height() { 8 } else { 4 };
        (0..count).map(|bits| Self {
            mirror_x: bits & 1 != 0,
            mirror_y: bits & 2 != 0,
            transpose: bits & 4 != 0,
        })
    }

    pub fn apply(self, point: Point, size: Size) -> Point {
        let x = if self.mirror_x { size.width() - 1 - point.x() } else { point.x() };
        let y = if self.mirror_y { size.height() - 1 - point.y() } else { point.y() };
        if self.transpose { Point::at(y, x) } else { Point::at(x, y) }
    }
}
