//! `mizi solve --defences`: each legal move, as lost or still open.

use serde_json::{Value, json};

use crate::engine::search::Defence;
use crate::game::{Point, Position, diagram, format_moves};
use crate::records::findings::{Line, defences_in_words};

pub fn to_text(position: &Position, defences: &[Defence]) -> String {
    let cell = |point: Point| {
        let mark = match (position.stone_at(point), defences.iter().find(|it| it.point == point)) {
            (Some(color), _) => diagram::symbol(color).to_string(),
            (_, Some(defence)) => match defence.proved.as_ref().and_then(|it| it.proof) {
                Some(proof) if proof.is_win() => "W".to_owned(),
                Some(proof) => proof.plies().to_string(),
                None => "?".to_owned(),
            },
            _ => if position.is_forbidden(point) { "!" } else { "-" }.to_owned(),
        };
        format!("{mark:>2} ")
    };
    let (board, side) = (diagram::grid(position.size(), 3, cell), position.side_to_move());
    let legend = "A number is a loss in that many plies, ? is open, and W wins.";
    format!(
        "{board}\n{legend}\n{side} ({}) to move: {}",
        diagram::symbol(side),
        defences_in_words(&lines(defences))
    )
}

pub fn to_json(defences: &[Defence]) -> Value {
    let describe = |defence: &Defence| {
        let proved = defence.proved.as_ref();
        json!({
            "move": defence.point,
            "result": proved.map_or("unknown", |_| if defence.is_lost() { "loss" } else { "win" }),
            "plies": proved.and_then(|it| it.proof).map(|proof| proof.plies()),
            "by": proved.and_then(|it| it.attack),
            "line": proved.map(|it| format_moves(&it.line, " ")).unwrap_or_default(),
        })
    };
    defences.iter().map(describe).collect()
}

/// The wins and the open moves come first, and then the longest defences.
pub fn lines(defences: &[Defence]) -> Vec<Line> {
    let mut lines: Vec<Line> = defences.iter().map(Line::from).collect();
    lines.sort_by_key(|it| {
        it.proof().filter(|_| it.loses()).map(|proof| std::cmp::Reverse(proof.plies()))
    });
    lines
}
