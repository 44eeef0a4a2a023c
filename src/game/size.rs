//! Board dimensions.

use std::str::FromStr;

use super::Point;

/// The width and height of a board, each from 5 to 22. Its text form is `15` or `20x15`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{width}x{height}")]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Size {
    width: u8,
    height: u8,
}

/// A board size that Mizi does not play.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a board has {} to {} points on each side", Size::MIN_SIDE, Size::MAX_SIDE)]
#[non_exhaustive]
pub struct SizeError;

impl Size {
    pub(crate) const MIN_SIDE: usize = 5;
    pub(crate) const MAX_SIDE: usize = Point::MAX_SIDE;
    pub(crate) const MAX_AREA: usize = Self::MAX_SIDE * Self::MAX_SIDE;

    /// A board of `width` columns and `height` rows.
    pub fn new(width: usize, height: usize) -> Result<Self, SizeError> {
        let sides = Self::MIN_SIDE..=Self::MAX_SIDE;
        if sides.contains(&width) && sides.contains(&height) {
            Ok(Self { width: width as u8, height: height as u8 })
        } else {
            Err(SizeError)
        }
    }

    /// A square board.
    pub fn square(side: usize) -> Result<Self, SizeError> {
        Self::new(side, side)
    }

    /// The number of columns.
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// Whether `point` is on the board.
    pub const fn contains(self, point: Point) -> bool {
        point.x() < self.width() && point.y() < self.height()
    }

    /// Every point, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height()).flat_map(move |y| (0..self.width()).map(move |x| Point::at(x, y)))
    }

    pub(crate) const fn area(self) -> usize {
        self.width() * self.height()
    }

    pub(crate) const fn centre(self) -> Point {
        Point::at(self.width() / 2, self.height() / 2)
    }

    /// The point at signed coordinates, if it is on the board.
    pub(crate) fn point(self, x: i64, y: i64) -> Option<Point> {
        Point::new(x.try_into().ok()?, y.try_into().ok()?).filter(|&point| self.contains(point))
    }

    /// The other points of the square that reaches `radius` steps from `centre`.
    pub(crate) fn around(self, centre: Point, radius: usize) -> impl Iterator<Item = Point> {
        let steps = move |p: &Point| p.x().abs_diff(centre.x()).max(p.y().abs_diff(centre.y()));
        self.points().filter(move |point| (1..=radius).contains(&steps(point)))
    }
}

impl Default for Size {
    /// 15 by 15.
    fn default() -> Self {
        Self { width: 15, height: 15 }
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        let side = |text: &str| text.trim().parse().map_err(|_| SizeError);
        Self::new(side(width)?, side(height)?)
    }
}
