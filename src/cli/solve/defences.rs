//! `mizi solve --defences`: each legal move, as lost or still open.

use serde_json::{Value, json};

use crate::app::review::wording;
use crate::engine::search::Defence;
use crate::game::{Point, Position, diagram, format_moves};
use crate::records::{Annotation, Branch};

fn moves_that(defences: &[Defence], test: impl Fn(&Defence) -> bool) -> Vec<Point> {
    defences.iter().filter(|it| test(it)).map(|it| it.point).collect()
}

fn summary(defences: &[Defence]) -> String {
    let open = moves_that(defences, |it| it.proved.is_none());
    let wins = moves_that(defences, |it| it.proved.is_some() && !it.is_lost());
    let mut text =
        format!("{} of {} moves lose.", defences.len() - open.len() - wins.len(), defences.len());
    for (title, points) in
        [("Winning", wins), ("Open", open)].into_iter().filter(|it| !it.1.is_empty())
    {
        text += &format!("\n{title}, the likeliest first: {}", format_moves(&points, " "));
    }
    text
}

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
    format!("{board}\n{legend}\n{side} ({}) to move: {}", diagram::symbol(side), summary(defences))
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

/// The open moves come first, and then the longest defences.
pub fn annotation(position: &Position, plies: usize, defences: &[Defence]) -> Annotation {
    let mut sorted: Vec<&Defence> = defences.iter().collect();
    let length =
        |defence: &Defence| defence.proved.as_ref().and_then(|it| it.proof).map(|it| it.plies());
    sorted.sort_by_key(|it| (it.is_lost(), std::cmp::Reverse(length(it))));
    let branch = |defence: &Defence| Branch {
        first: position.side_to_move(),
        moves: defence.proved.as_ref().map_or(vec![defence.point], |it| it.line.clone()),
        comment: defence.proved.as_ref().and_then(wording::proof).unwrap_or("open".to_owned()),
    };
    Annotation {
        plies,
        comment: summary(defences),
        badness: None,
        branches: sorted.into_iter().map(branch).collect(),
    }
}
