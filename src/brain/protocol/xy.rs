//! A point as a manager sends it.

use crate::game::{Point, Size};

/// A column and a row as they were sent, which may be off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Xy(pub i32, pub i32);

impl Xy {
    /// Reads `x,y`.
    pub fn parse(text: &str) -> Option<Self> {
        let (x, y) = text.split_once(',')?;
        Some(Self(x.trim().parse().ok()?, y.trim().parse().ok()?))
    }

    pub fn on(self, size: Size) -> Option<Point> {
        size.point(self.0.into(), self.1.into())
    }
}

impl From<Point> for Xy {
    fn from(point: Point) -> Self {
        Self(point.x() as i32, point.y() as i32)
    }
}
