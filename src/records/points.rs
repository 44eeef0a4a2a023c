//! SGF's points: a letter for the column and one for the row, with `aa` for a1.

use std::borrow::Cow;

use crate::game::{Color, Point, Size, Symmetry};
use crate::records::tree::Property;

/// The properties whose values are points, or rectangles of them.
const POINT_LISTS: [&str; 16] =
    ["B", "W", "AB", "AW", "AE", "CR", "MA", "SL", "SQ", "TR", "DD", "VW", "TB", "TW", "L", "M"];

pub fn letter(color: Color) -> &'static str {
    ["B", "W"][color.index()]
}

pub fn name(point: Point) -> String {
    [point.x(), point.y()].map(|at| char::from(b'a' + at as u8)).iter().collect()
}

/// It also takes pos notation, as people write in SGF by hand.
pub fn parse(value: &str) -> Option<Point> {
    let index = |letter: u8| usize::from(letter.to_ascii_lowercase() - b'a');
    match *value.as_bytes() {
        [x, y] if x.is_ascii_alphabetic() && y.is_ascii_alphabetic() => {
            Point::new(index(x), index(y))
        }
        _ => value.parse().ok(),
    }
}

/// `tt` is a pass only on a board that has no such point.
pub fn is_pass(value: &str, size: Size) -> bool {
    let is_off_board = || parse(value).is_none_or(|point| !size.contains(point));
    value.is_empty()
        || value.eq_ignore_ascii_case("pass")
        || (value.eq_ignore_ascii_case("tt") && is_off_board())
}

/// One point, or all from one corner to another, as in `aa:cc`.
pub fn rectangle(value: &str) -> Option<impl Iterator<Item = Point> + use<>> {
    let (first, second) = value.split_once(':').unwrap_or((value, value));
    let (a, b) = (parse(first)?, parse(second)?);
    let (columns, rows) =
        (a.x().min(b.x())..=a.x().max(b.x()), a.y().min(b.y())..=a.y().max(b.y()));
    Some(rows.flat_map(move |y| columns.clone().map(move |x| Point::at(x, y))))
}

/// The value of a property under `symmetry`. Whatever is no point of the board stays.
pub fn transformed(
    Property { name: kind, raw }: Property<'_>,
    size: Size,
    symmetry: Symmetry,
) -> Cow<'_, str> {
    let image = |text: &str| {
        let point = parse(text.trim()).filter(|&point| size.contains(point))?;
        Some(symmetry.apply(point, size))
    };
    let pair = |a, b| format!("{}:{}", name(a), name(b));
    let changed = || match (kind, raw.split_once(':')) {
        ("LB", Some((point, label))) => Some(format!("{}:{label}", name(image(point)?))),
        ("AR" | "LN", Some((from, to))) => Some(pair(image(from)?, image(to)?)),
        _ if !POINT_LISTS.contains(&kind) => None,
        (_, None) => image(raw).map(name),
        (_, Some((first, second))) => {
            // A rectangle names its least corner first.
            let (a, b) = (image(first)?, image(second)?);
            Some(pair(
                Point::at(a.x().min(b.x()), a.y().min(b.y())),
                Point::at(a.x().max(b.x()), a.y().max(b.y())),
            ))
        }
    };
    changed().map_or(raw.into(), Cow::from)
}
