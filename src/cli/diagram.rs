//! Boards drawn in text.

use crate::game::{Color, Point, Position, Size};

#[derive(Clone, Copy, PartialEq)]
pub enum FirstRow {
    Top,
    Bottom,
}

/// Black is `X`, White `O`, a point forbidden to the side to move `!`, and the last move is in
/// brackets. Row 1 is at the top, as in Piskvork.
pub fn draw(position: &Position) -> String {
    draw_line(position, &[])
}

/// As [`draw`], with the moves of `line` shown by their numbers.
pub fn draw_line(position: &Position, line: &[Point]) -> String {
    draw_from(position, line, FirstRow::Top)
}

pub fn draw_from(position: &Position, line: &[Point], first_row: FirstRow) -> String {
    let width = if line.len() < 100 { 3 } else { 4 };
    let cell = |point: Point| match line.iter().position(|&played| played == point) {
        Some(index) => format!("{:>1$} ", index + 1, width - 1),
        None => format!("{:>width$}", cell(position, point)),
    };
    grid(position.size(), width, first_row, cell)
}

/// Each `cell` is `width` characters, the last of them a margin.
pub fn grid(
    size: Size,
    width: usize,
    first_row: FirstRow,
    cell: impl Fn(Point) -> String,
) -> String {
    let letters: String =
        (b'a'..).take(size.width()).map(|c| format!("{:>1$} ", char::from(c), width - 1)).collect();
    let letters = format!("   {}\n", letters.trim_end());
    let row = |y: usize| {
        let cells: String = (0..size.width()).map(|x| cell(Point::at(x, y))).collect();
        format!("{:2} {cells} {}\n", y + 1, y + 1)
    };
    let mut rows: Vec<String> = (0..size.height()).map(row).collect();
    if first_row == FirstRow::Bottom {
        rows.reverse();
    }
    format!("{letters}{}{letters}", rows.concat())
}

fn cell(position: &Position, point: Point) -> String {
    let mark = match position.stone_at(point) {
        Some(color) => symbol(color),
        None if position.outcome().is_none() && position.is_forbidden(point) => '!',
        None => '.',
    };
    if position.moves().last() == Some(&point) { format!("[{mark}]") } else { format!(" {mark} ") }
}

pub const fn symbol(color: Color) -> char {
    match color {
        Color::Black => 'X',
        Color::White => 'O',
    }
}
