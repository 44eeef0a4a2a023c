//! A position as the page draws it.

use anyhow::Result;

use super::messages::{Label, Scene, Stone};
use crate::game::{Color, Point, Position, Variant, format_moves};
use crate::records::{Entry, MainLine, Record};

/// `position` is where `line` ends.
pub fn scene(line: &MainLine, position: &Position) -> Result<Scene> {
    let (size, board, is_over) = (position.size(), position.board(), position.outcome().is_some());
    let played = line.entries.iter().filter(|entry| entry.mover().is_some());
    let numbers: Vec<(usize, &Entry)> = (1..).zip(played).collect();
    let number_of = |at: Point, color: Color| {
        let is_it =
            |entry: &Entry| matches!(*entry, Entry::Move(by, to, _) if (by, to) == (color, at));
        numbers.iter().rfind(|(_, entry)| is_it(entry)).map(|(number, _)| *number)
    };
    let stone = |at: Point| {
        position.stone_at(at).map(|color| Stone { at, color, number: number_of(at, color) })
    };
    let foul =
        |at: Point| Some(Label { at, text: board.foul_at(at).filter(|_| !is_over)?.to_string() });
    let variant: Variant = line.variant.unwrap_or_default();
    let is_plain = line
        .entries
        .iter()
        .enumerate()
        .all(|(ply, entry)| matches!(entry, Entry::Move(by, ..) if *by == Color::after(ply)));
    let text = match is_plain {
        true => format_moves(&line.points().collect::<Vec<_>>(), ""),
        false => Record::from_line(&MainLine {
            variant: Some(variant),
            ..MainLine::of_position(position)
        })?
        .to_sgf(),
    };
    Ok(Scene {
        rule: variant.to_string(),
        width: size.width(),
        height: size.height(),
        stones: size.points().filter_map(stone).collect(),
        last: position.moves().last().copied(),
        five: position.winning_line(),
        fouls: board.empty_points().iter().filter_map(foul).collect(),
        side: position.side_to_move(),
        ending: position.outcome().map(|outcome| outcome.to_string()),
        text: text.trim_end().to_owned(),
    })
}
