//! Boards drawn in text.

use crate::game::{Color, Point, Position};

/// Black is `X`, White `O`, a point forbidden to the side to move `!`, and the last move is in
/// brackets. Row 1 is at the top, as in Piskvork.
pub fn draw(position: &Position) -> String {
    let size = position.size();
    let letters: String =
        (b'a'..).take(size.width()).map(|c| format!(" {} ", char::from(c))).collect();
    let letters = format!("   {}\n", letters.trim_end());
    let row = |y: usize| {
        let cells: String = (0..size.width()).map(|x| cell(position, Point::at(x, y))).collect();
        format!("{:2} {cells} {}\n", y + 1, y + 1)
    };
    format!("{letters}{}{letters}", (0..size.height()).map(row).collect::<String>())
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
