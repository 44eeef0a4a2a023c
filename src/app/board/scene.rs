//! A position as the page draws it.

use anyhow::Result;

use super::messages::{Label, Scene, Stone};
use crate::app::message::{Message, say};
use crate::engine::tactics::Proof;
use crate::game::{
    Action, Color, Game, Outcome, Point, Position, Zone, format_moves, opening_name,
};
use crate::records::findings::Line;
use crate::records::{Basis, MainLine, Record, Terms};

/// `position` is where `line` ends.
pub fn scene(line: &MainLine, position: &Position) -> Result<Scene> {
    let (size, board) = (position.size(), position.board());
    let actions = line.entries.iter().filter_map(|entry| entry.action());
    let actions: Vec<Action> = actions.collect();
    let stone = |at: Point| {
        let color = position.stone_at(at)?;
        let index = actions.iter().rposition(|&it| it == Action::Stone(color, at));
        Some(Stone { at, color, number: index.map(|index| index + 1) })
    };
    let foul = |at: Point| Some(Label { at, text: position.foul_at(at)?.to_string() });
    let set_up = || MainLine::of_position(line.terms, position);
    let text = match line.moves_in_turn() {
        Some(moves) => format_moves(&moves, ""),
        None => Record::from_line(&set_up())?.to_sgf(),
    };
    let zone = line.terms.variant.opening.zone_of(board.ply());
    let allowed =
        board.empty_points().iter().filter(|&at| zone != Zone::Anywhere && zone.contains(at, size));
    Ok(Scene {
        rule: line.terms.variant.to_string(),
        assumed: assumed(line.terms),
        allowed: allowed.collect(),
        offers: line.decisions_after(line.plies()).filter_map(Action::at).collect(),
        opening: opening_name(position),
        width: size.width(),
        height: size.height(),
        stones: size.points().filter_map(stone).collect(),
        last: position.moves().last().copied(),
        five: position.winning_line(),
        fouls: board.empty_points().iter().filter_map(foul).collect(),
        side: position.side_to_move(),
        ending: ending(None, position),
        text: text.trim_end().to_owned(),
    })
}

fn assumed(terms: Terms) -> Option<Message> {
    Some(match (terms.rule_basis, terms.size_basis.is_assumed()) {
        (Basis::Deduced, _) => say!("assumed-deduced"),
        (Basis::Assumed, true) => say!("assumed-both"),
        (Basis::Assumed, false) => say!("assumed-rule"),
        (_, true) => say!("assumed-size", size = terms.size.to_string()),
        _ => return None,
    })
}

pub fn ending_of(game: &Game) -> Option<Message> {
    let by_passes = game.is_passed_out().then(|| say!("ended-passes"));
    by_passes.or_else(|| ending(game.actions().next_back(), game.position()))
}

/// How a game has ended, by its `last` action or on the board.
fn ending(last: Option<Action>, position: &Position) -> Option<Message> {
    Some(match (last, position.outcome()) {
        (Some(Action::Resign(color)), _) => say!("ended-resigned", color = color),
        (Some(Action::Timeout(color)), _) => say!("ended-on-time", color = color),
        (Some(Action::Draw), _) => say!("ended-agreed"),
        (_, Some(Outcome::Five(color))) => say!("ended-five", color = color),
        (_, Some(Outcome::Foul)) => say!("ended-foul"),
        (_, Some(Outcome::Draw)) => say!("ended-full"),
        (_, None) => return None,
    })
}

/// How the game stands if `mover` starts `line`.
pub fn standing(line: &Line, mover: Color) -> Message {
    match (line.proof(), line.blacks_win_rate(mover)) {
        (Some(Proof::Win(plies)), _) => say!("standing-win", color = mover, plies = plies),
        (Some(Proof::Loss(..=1)), _) => say!("standing-won", color = !mover),
        (Some(Proof::Loss(plies)), _) => say!("standing-win", color = !mover, plies = plies - 1),
        (None, Some(rate)) => {
            say!("standing-rate", percent = format!("{:.0}", (rate * 100.0).clamp(1.0, 99.0)))
        }
        (None, None) => say!("standing-unsearched"),
    }
}
