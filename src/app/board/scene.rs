//! A position as the page draws it.

use anyhow::Result;

use super::messages::{Label, Scene, Stone};
use crate::game::{Action, Point, Position, format_moves};
use crate::records::{MainLine, Record};

/// `position` is where `line` ends.
pub fn scene(line: &MainLine, position: &Position) -> Result<Scene> {
    let (size, board, is_over) = (position.size(), position.board(), position.outcome().is_some());
    let actions = line.entries.iter().filter_map(|entry| entry.action());
    let actions: Vec<Action> = actions.collect();
    let stone = |at: Point| {
        let color = position.stone_at(at)?;
        let index = actions.iter().rposition(|&it| it == Action::Stone(color, at));
        Some(Stone { at, color, number: index.map(|index| index + 1) })
    };
    let foul =
        |at: Point| Some(Label { at, text: board.foul_at(at).filter(|_| !is_over)?.to_string() });
    let set_up = || MainLine::of_position(line.terms, position);
    let text = match line.moves_in_turn() {
        Some(moves) => format_moves(&moves, ""),
        None => Record::from_line(&set_up())?.to_sgf(),
    };
    Ok(Scene {
        rule: line.terms.variant.to_string(),
        assumed: (!line.terms.assumed().is_empty()).then(|| line.terms.to_string()),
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
