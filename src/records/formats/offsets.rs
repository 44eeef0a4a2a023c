//! Gomocup's openings: each move as two offsets from the centre.

use anyhow::{Context, Result, bail};

use crate::game::{Point, Size};
use crate::sys::files::excerpt;

pub fn parse(line: &str, size: Size) -> Result<Vec<Point>> {
    let number = |word: &str| {
        let number = word.replace('\u{2212}', "-").parse::<i32>().ok();
        number.with_context(|| format!("\"{}\" is not an offset", excerpt(word)))
    };
    let is_separator = |c: char| ",;|\"()".contains(c) || c.is_whitespace();
    let words = line.split(is_separator).filter(|word| !word.is_empty());
    let numbers = words.map(number).collect::<Result<Vec<_>>>()?;
    let (pairs, []) = numbers.as_chunks() else {
        bail!("offsets come in pairs, but there are {} numbers", numbers.len());
    };
    let centre = size.centre();
    let point = |&[dx, dy]: &[i32; 2]| {
        size.point(centre.x() as i64 + i64::from(dx), centre.y() as i64 + i64::from(dy))
            .with_context(|| format!("the offset {dx},{dy} is off the {size} board"))
    };
    pairs.iter().map(point).collect()
}

pub fn format(moves: &[Point], size: Size) -> String {
    let centre = size.centre();
    let offset = |p: &Point| {
        format!("{},{}", p.x() as i64 - centre.x() as i64, p.y() as i64 - centre.y() as i64)
    };
    moves.iter().map(offset).collect::<Vec<_>>().join(", ")
}
