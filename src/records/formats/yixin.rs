//! Yixin-Board's `.sav`. It counts rows from the top, and its board shows row 1 at the bottom.

use anyhow::{Context, Result, ensure};

use super::numbered_lines;
use crate::game::{Point, Size};
use crate::records::{MainLine, Terms};
use crate::sys::files::excerpt;

/// A `.sav` starts with the height, the width and the number of moves, each on its own line.
pub fn is_sav(text: &str) -> bool {
    from_first_number(text).take(3).filter(|line| line.parse::<u16>().is_ok()).count() == 3
}

/// The lines below any title.
fn from_first_number(text: &str) -> impl Iterator<Item = &str> {
    numbered_lines(text).map(|(_, line)| line).skip_while(|line| line.contains(char::is_alphabetic))
}

/// Each move is a row and a column.
pub fn parse_sav(text: &str, usual: Terms) -> Result<MainLine> {
    let words = from_first_number(text).flat_map(|line| line.split([' ', '\t', ',', ';']));
    let mut numbers = words.filter(|word| !word.is_empty()).map(|word| {
        word.parse::<usize>().ok().with_context(|| format!("\"{}\" is not a number", excerpt(word)))
    });
    let mut next = || numbers.next().context("the file has fewer moves than it says")?;
    let (height, width, count) = (next()?, next()?, next()?);
    let mut game = MainLine::new(usual.stating(None, Some(Size::new(width, height)?)));
    for number in 1..=count {
        let (row, column) = (next()?, next()?);
        let point = from_top(row, column, game.terms.size);
        game.push(Some(point.with_context(|| format!("move {number} is off the board"))?), 0);
    }
    ensure!(numbers.next().is_none(), "the file has more than the {count} moves that it says");
    Ok(game)
}

pub(super) fn from_top(row: usize, column: usize, size: Size) -> Option<Point> {
    let y = size.height().checked_sub(row.checked_add(1)?)?;
    Point::new(column, y).filter(|&point| size.contains(point))
}
