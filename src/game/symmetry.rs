//! The rotations and reflections of a board.

use super::{Bitboard, Board, Color, Point, Size};

/// One of a square's eight symmetries, or a rectangle's four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    mirror_x: bool,
    mirror_y: bool,
    transpose: bool,
}

#[cfg(feature = "records")]
impl Symmetry {
    pub const IDENTITY: Self = Self { mirror_x: false, mirror_y: false, transpose: false };
    pub const MIRROR_COLUMNS: Self = Self { mirror_x: true, mirror_y: false, transpose: false };
    pub const MIRROR_ROWS: Self = Self { mirror_x: false, mirror_y: true, transpose: false };

    pub fn inverse(self) -> Self {
        if self.transpose {
            Self { mirror_x: self.mirror_y, mirror_y: self.mirror_x, ..self }
        } else {
            self
        }
    }

    /// A quarter turn clockwise, with row 1 at the bottom, or half a turn if the board is no square.
    pub fn rotation(size: Size) -> Self {
        let is_square = size.width() == size.height();
        Self { mirror_x: true, mirror_y: !is_square, transpose: is_square }
    }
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

    /// Those that leave `board` as it is.
    pub fn keeping(board: &Board) -> Vec<Self> {
        let size = board.size();
        let keeps = |symmetry: &Self, points: Bitboard| {
            points.iter().all(|point| points.contains(symmetry.apply(point, size)))
        };
        let parts = [board.stones(Color::Black), board.stones(Color::White), *board.empty_points()];
        Self::all(size).filter(|symmetry| parts.iter().all(|&part| keeps(symmetry, part))).collect()
    }

    pub fn apply(self, point: Point, size: Size) -> Point {
        let x = if self.mirror_x { size.width() - 1 - point.x() } else { point.x() };
        let y = if self.mirror_y { size.height() - 1 - point.y() } else { point.y() };
        if self.transpose { Point::at(y, x) } else { Point::at(x, y) }
    }
}

/// Whether a stone on `first` makes the same shape as one on `second`, wherever the axis of that
/// symmetry is. Some referees refuse such a pair of offers.
pub fn is_same_shape(board: &Board, first: Point, second: Point) -> bool {
    let place = |at: Point| [at.x() as i32, at.y() as i32];
    // A symmetry of the stones keeps their centre of mass, so places are measured from that.
    let stones = board.occupied();
    let sum = stones.iter().map(place).fold([0, 0], |sum, at| [sum[0] + at[0], sum[1] + at[1]]);
    let offset = |at: Point| [0, 1].map(|axis| place(at)[axis] * stones.len() as i32 - sum[axis]);
    let images = |at: Point| {
        let [x, y] = offset(at);
        [[x, y], [-x, y], [x, -y], [-x, -y], [y, x], [-y, x], [y, -x], [-y, -x]]
    };
    let keeps = |turn: usize, stones: Bitboard| {
        stones.iter().all(|stone| stones.iter().any(|other| images(stone)[turn] == offset(other)))
    };
    let is_kept = |turn| Color::BOTH.into_iter().all(|color| keeps(turn, board.stones(color)));
    (0..8).any(|turn| images(first)[turn] == offset(second) && is_kept(turn))
}

/// The one sequence of moves that stands for all those that differ only by symmetry or order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Canonical(Vec<Point>);

impl Canonical {
    /// `moves` alternate from Black's.
    pub fn new(moves: &[Point], size: Size) -> Self {
        let image = |symmetry: Symmetry| {
            let sorted = |first: usize| {
                let own = moves.iter().skip(first).step_by(2);
                let mut stones: Vec<Point> =
                    own.map(|&stone| symmetry.apply(stone, size)).collect();
                stones.sort_unstable();
                stones
            };
            let stones = [sorted(0), sorted(1)];
            (0..moves.len()).map(|ply| stones[ply % 2][ply / 2]).collect()
        };
        Self(Symmetry::all(size).map(image).min().unwrap_or_default())
    }

    /// The form of `moves` followed by `next`.
    pub fn after(moves: &[Point], next: Point, size: Size) -> Self {
        Self::new(&[moves, &[next]].concat(), size)
    }

    pub fn moves(&self) -> &[Point] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::parse_moves;

    #[test]
    fn only_true_images_share_a_form() {
        let form =
            |moves, size: &str| Canonical::new(&parse_moves(moves).unwrap(), size.parse().unwrap());
        assert_eq!(form("a2 c3 d1", "15"), form("o4 m3 n1", "15"));
        assert_ne!(form("a2 c3 d1", "15"), form("c3 a2 d1", "15"));
        assert_ne!(form("a2 c3 d1", "15x9"), form("b1 c3 a4", "15x9"));
    }
}
