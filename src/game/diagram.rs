//! Boards drawn in text.

use super::{Color, Point, Position, Size};

impl std::fmt::Display for Position {
    /// The board as a terminal shows it.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&draw(self))
    }
}

/// Black is `X`, White `O`, a point forbidden to the side to move `!`, and the last move is in
/// brackets. Row 1 is at the bottom, as players have it.
pub fn draw(position: &Position) -> String {
    draw_lettered(position, letter)
}

/// As [`draw`], with other names for the columns.
pub fn draw_lettered(position: &Position, letter: impl Fn(usize) -> char) -> String {
    lettered_grid(position.size(), 3, letter, |point| cell(position, point))
}

/// As [`draw`], with the moves of `line` shown by their numbers.
pub fn draw_line(position: &Position, line: &[Point]) -> String {
    let width = if line.len() < 100 { 3 } else { 4 };
    let cell = |point: Point| match line.iter().position(|&played| played == point) {
        Some(index) => format!("{:>1$} ", index + 1, width - 1),
        None => format!("{:>width$}", cell(position, point)),
    };
    grid(position.size(), width, cell)
}

/// With a `?` on each of `offers`.
pub fn draw_offers(position: &Position, offers: &[Point]) -> String {
    let cell =
        |point| if offers.contains(&point) { " ? ".to_owned() } else { cell(position, point) };
    grid(position.size(), 3, cell)
}

/// Each `cell` is `width` characters, the last of them a margin.
pub fn grid(size: Size, width: usize, cell: impl Fn(Point) -> String) -> String {
    lettered_grid(size, width, letter, cell)
}

fn lettered_grid(
    size: Size,
    width: usize,
    letter: impl Fn(usize) -> char,
    cell: impl Fn(Point) -> String,
) -> String {
    let letters: String =
        (0..size.width()).map(|x| format!("{:>1$} ", letter(x), width - 1)).collect();
    let letters = format!("   {}\n", letters.trim_end());
    let row = |y: usize| {
        let cells: String = (0..size.width()).map(|x| cell(Point::at(x, y))).collect();
        format!("{:2} {cells} {}\n", y + 1, y + 1)
    };
    let rows: String = (0..size.height()).rev().map(row).collect();
    format!("{letters}{rows}{letters}")
}

fn letter(x: usize) -> char {
    char::from(b'a' + x as u8)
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
