//! Keys and moves as bytes. A point is its column and then its row.

use crate::game::{Color, Key, Point, Rule, Size, Symmetry};

/// A pass, or the end of Black's stones.
const NO_POINT: [u8; 2] = [u8::MAX; 2];

pub fn point_bytes(point: Option<Point>) -> [u8; 2] {
    point.map_or(NO_POINT, |it| [it.x() as u8, it.y() as u8])
}

pub fn points_of(bytes: &[u8]) -> impl Iterator<Item = Option<Point>> {
    bytes.as_chunks().0.iter().map(|&[x, y]| Point::new(x.into(), y.into()))
}

/// The rule, the width, the height and the side to move, then Black's stones and White's.
pub fn key_bytes(key: &Key, symmetry: Symmetry) -> Vec<u8> {
    let (width, height) = (key.size.width() as u8, key.size.height() as u8);
    let [black, white] = Color::BOTH.map(|it| key.image(it, symmetry).into_iter().map(Some));
    let stones = black.chain([None]).chain(white).flat_map(point_bytes);
    [key.rule.code(), width, height, key.side().index() as u8].into_iter().chain(stones).collect()
}

pub fn key_of(bytes: &[u8]) -> Option<Key> {
    let (&[rule, width, height, side], stones) = bytes.split_first_chunk()?;
    let rule = Rule::ALL.into_iter().find(|it| it.code() == rule)?;
    let (size, mut points) = (Size::new(width.into(), height.into()).ok()?, points_of(stones));
    let [black, white]: [Vec<Point>; 2] =
        [(); 2].map(|()| points.by_ref().map_while(|it| it).collect());
    Key::new(rule, size, [&black, &white], Color::after(side.into()))
}
