//! Yixin-Board's files. Both count rows from the top, and its board shows row 1 at the bottom.

use anyhow::{Context, Result, ensure};

use super::numbered_lines;
use crate::game::{Bitboard, Point, Size};
use crate::records::MainLine;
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
pub fn parse_sav(text: &str) -> Result<MainLine> {
    let words = from_first_number(text).flat_map(|line| line.split([' ', '\t', ',', ';']));
    let mut numbers = words.filter(|word| !word.is_empty()).map(|word| {
        word.parse::<usize>().ok().with_context(|| format!("\"{}\" is not a number", excerpt(word)))
    });
    let mut next = || numbers.next().context("the file has fewer moves than it says")?;
    let (height, width, count) = (next()?, next()?, next()?);
    let mut game = MainLine { size: Size::new(width, height)?, ..MainLine::default() };
    for number in 1..=count {
        let (row, column) = (next()?, next()?);
        let point = from_top(row, column, game.size);
        game.push(Some(point.with_context(|| format!("move {number} is off the board"))?), 0);
    }
    ensure!(numbers.next().is_none(), "the file has more than the {count} moves that it says");
    Ok(game)
}

/// A binary `.pos` is a byte for the number of moves, and `column * 15 + row` for each. It has no
/// mark of its own, so `None` unless the bytes are just that.
pub fn parse_pos(bytes: &[u8]) -> Option<MainLine> {
    let (size, (&count, cells)) = (Size::default(), bytes.split_first()?);
    if cells.len() != usize::from(count) {
        return None;
    }
    let point = |&cell| from_top(usize::from(cell) % 15, usize::from(cell) / 15, size);
    let moves = cells.iter().map(point).collect::<Option<Vec<_>>>()?;
    let distinct: Bitboard = moves.iter().copied().collect();
    (distinct.len() == moves.len()).then(|| MainLine::of_moves(size, &moves))
}

pub(super) fn from_top(row: usize, column: usize, size: Size) -> Option<Point> {
    let y = size.height().checked_sub(row.checked_add(1)?)?;
    Point::new(column, y).filter(|&point| size.contains(point))
}
