//! The values of SGF's properties. A point is a letter for its column and one for its row, with
//! `aa` at the top left.

use std::borrow::Cow;

use crate::game::{Color, Point, Size, Symmetry};
use crate::records::tree::Property;

/// The fifth moves that are offered under one of renju's opening rules.
pub(super) const OFFER: &str = "OFFER";

/// The properties whose values are points, or rectangles of them.
const POINT_LISTS: [&str; 18] = [
    "B", "W", "AB", "AW", "AE", "CR", "MA", "SL", "SQ", "TR", "DD", "VW", "TB", "TW", "L", "M",
    "5A", OFFER,
];

/// How c-gomoku-cli marks a move that the players were given.
pub(super) const OPENING_COMMENT: &str = "opening move";

pub fn letter(color: Color) -> &'static str {
    ["B", "W"][color.index()]
}

pub(super) fn color_of(value: &str) -> Option<Color> {
    match value.bytes().next()?.to_ascii_uppercase() {
        b'B' | b'1' => Some(Color::Black),
        b'W' | b'2' => Some(Color::White),
        _ => None,
    }
}

/// The time of a move, if that is all that its comment says.
pub(super) fn time_in(comment: &str) -> Option<u64> {
    let (number, unit) = comment.split_at_checked(comment.len().checked_sub(2)?)?;
    number.parse().ok().filter(|_| unit.eq_ignore_ascii_case("ms"))
}

/// Whether a comment is for people, rather than a manager's note of a move's time or origin.
pub fn is_remark(comment: &str) -> bool {
    !comment.is_empty()
        && time_in(comment).is_none()
        && !comment.eq_ignore_ascii_case(OPENING_COMMENT)
}

/// A row that is off the board stays where it is, so that it is still off.
pub(super) fn other_way_up(point: Point, size: Size) -> Point {
    Point::at(point.x(), size.height().checked_sub(point.y() + 1).unwrap_or(point.y()))
}

pub fn name(point: Point, size: Size) -> String {
    let point = other_way_up(point, size);
    [point.x(), point.y()].map(|at| char::from(b'a' + at as u8)).iter().collect()
}

/// It also takes pos notation, as people write in SGF by hand.
pub fn parse(value: &str, size: Size) -> Option<Point> {
    let index = |letter: u8| usize::from(letter.to_ascii_lowercase() - b'a');
    match *value.as_bytes() {
        [x, y] if x.is_ascii_alphabetic() && y.is_ascii_alphabetic() => {
            Some(other_way_up(Point::new(index(x), index(y))?, size))
        }
        _ => value.parse().ok(),
    }
}

/// `tt` is a pass only on a board that has no such point.
pub fn is_pass(value: &str, size: Size) -> bool {
    let is_off_board = || parse(value, size).is_none_or(|point| !size.contains(point));
    value.is_empty()
        || value.eq_ignore_ascii_case("pass")
        || (value.eq_ignore_ascii_case("tt") && is_off_board())
}

/// One point, or all from one corner to another, as in `aa:cc`.
pub fn rectangle(value: &str, size: Size) -> Option<impl Iterator<Item = Point> + use<>> {
    let (first, second) = value.split_once(':').unwrap_or((value, value));
    let (a, b) = (parse(first, size)?, parse(second, size)?);
    let (columns, rows) =
        (a.x().min(b.x())..=a.x().max(b.x()), a.y().min(b.y())..=a.y().max(b.y()));
    Some(rows.flat_map(move |y| columns.clone().map(move |x| Point::at(x, y))))
}

/// The value of a property under `symmetry`. Whatever is no point of the board stays.
pub fn transformed(property: Property<'_>, size: Size, symmetry: Symmetry) -> Cow<'_, str> {
    let image =
        |text: &str| Some(symmetry.apply(parse(text, size).filter(|&at| size.contains(at))?, size));
    renamed(property, image, size)
}

/// The value of a property, with each point as `read` takes it, and named for a board of `size`.
pub(super) fn renamed(
    Property { name: kind, raw }: Property<'_>,
    read: impl Fn(&str) -> Option<Point>,
    size: Size,
) -> Cow<'_, str> {
    let (read, name) = (|text: &str| read(text.trim()), |point| name(point, size));
    let pair = |a, b| format!("{}:{}", name(a), name(b));
    let changed = || match (kind, raw.split_once(':')) {
        ("LB", Some((point, label))) => Some(format!("{}:{label}", name(read(point)?))),
        ("AR" | "LN", Some((from, to))) => Some(pair(read(from)?, read(to)?)),
        _ if !POINT_LISTS.contains(&kind) => None,
        (_, None) => read(raw).map(name),
        (_, Some((first, second))) => {
            // A rectangle names its top left corner first.
            let (a, b) = (read(first)?, read(second)?);
            Some(pair(
                Point::at(a.x().min(b.x()), a.y().max(b.y())),
                Point::at(a.x().max(b.x()), a.y().min(b.y())),
            ))
        }
    };
    changed().map_or(raw.into(), Cow::from)
}
