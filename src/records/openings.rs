//! Opening files: one opening a line, in pos notation or as Gomocup's offsets from the centre.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::files::read_text;
use crate::game::{Point, Position, Size, Variant, parse_moves};

/// Reads openings from which a game of `variant` can go on.
pub fn read(path: &Path, variant: Variant, size: Size) -> Result<Vec<Vec<Point>>> {
    let text = read_text(path)?;
    let checked = |(line, moves): (usize, Vec<Point>)| {
        check(&moves, variant, size).with_context(|| format!("line {line}")).map(|()| moves)
    };
    let openings = parse(&text, size).and_then(|lines| lines.into_iter().map(checked).collect());
    let openings: Vec<_> = openings.with_context(|| path.display().to_string())?;
    ensure!(!openings.is_empty(), "{} has no openings", path.display());
    Ok(openings)
}

pub fn check(moves: &[Point], variant: Variant, size: Size) -> Result<()> {
    if let Some(outcome) = Position::from_moves(variant.rule, size, moves)?.outcome() {
        bail!("the game is already over. {outcome}");
    }
    Ok(variant.check_start(moves, size)?)
}

/// Each opening with its line number. Blank lines, and comments from `#`, are skipped.
pub fn parse(text: &str, size: Size) -> Result<Vec<(usize, Vec<Point>)>> {
    let lines = (1..).zip(text.lines().map(|line| line.split('#').next().unwrap_or(line).trim()));
    lines
        .filter(|(_, line)| !line.is_empty())
        .map(|(number, line)| {
            Ok((number, parse_line(line, size).with_context(|| format!("line {number}"))?))
        })
        .collect()
}

fn parse_line(line: &str, size: Size) -> Result<Vec<Point>> {
    if !line.starts_with(char::is_alphabetic) {
        return parse_offsets(line, size);
    }
    let moves = parse_moves(line)?;
    match moves.iter().find(|&&point| !size.contains(point)) {
        Some(point) => bail!("{point} is off the {size} board"),
        None => Ok(moves),
    }
}

fn parse_offsets(line: &str, size: Size) -> Result<Vec<Point>> {
    let number = |word: &str| {
        let number = word.replace('\u{2212}', "-").parse::<i32>().ok();
        number.with_context(|| {
            format!("{:?} is not an offset", word.chars().take(12).collect::<String>())
        })
    };
    let words = line
        .split(|c: char| c == ',' || c == ';' || c.is_whitespace())
        .filter(|word| !word.is_empty());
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

pub(super) fn write_offsets(moves: &[Point], size: Size) -> String {
    let centre = size.centre();
    let offset = |p: &Point| {
        format!("{},{}", p.x() as i64 - centre.x() as i64, p.y() as i64 - centre.y() as i64)
    };
    moves.iter().map(offset).collect::<Vec<_>>().join(", ") + "\n"
}
