//! Pos notation: `h8i9`, where the letter is `x` and the number is `y + 1`.

use std::fmt;
use std::str::FromStr;

use super::Point;

/// Text that names no point.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a point: write a letter from a to v and a number from 1 to 22, like h8")]
pub struct NotationError(String);

impl NotationError {
    fn at(text: &str) -> Self {
        Self(text.chars().take(12).collect())
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.x() as u8), self.y() + 1)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Point {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        match split_point(text) {
            Some((point, "")) => Ok(point),
            _ => Err(NotationError::at(text)),
        }
    }
}

fn split_point(text: &str) -> Option<(Point, &str)> {
    let letter = text.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let digits = text[1..].bytes().take_while(u8::is_ascii_digit).count();
    let (number, rest) = text[1..].split_at(digits);
    let x = usize::from(letter.to_ascii_lowercase() - b'a');
    let y = number.parse::<usize>().ok()?.checked_sub(1)?;
    Some((Point::new(x, y)?, rest))
}

/// Reads moves such as `h8i9j10`, in any letter case, with or without spaces or commas.
pub fn parse_moves(mut text: &str) -> Result<Vec<Point>, NotationError> {
    let mut moves = Vec::new();
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        if text.is_empty() {
            return Ok(moves);
        }
        let (point, rest) = split_point(text).ok_or_else(|| NotationError::at(text))?;
        moves.push(point);
        text = rest;
    }
}

pub fn format_moves(moves: &[Point], separator: &str) -> String {
    moves.iter().map(Point::to_string).collect::<Vec<_>>().join(separator)
}
