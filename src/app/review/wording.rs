//! An engine's lines in words and as JSON, the same for every command.

use serde_json::{Value, json};

use crate::engine::search::Variation;
use crate::game::{Color, format_moves};

/// Such as `win in 5 by fours`, for the side that makes the line's first move.
pub fn proof(variation: &Variation) -> Option<String> {
    let attack = variation.attack.map(|attack| format!(" {attack}")).unwrap_or_default();
    variation.proof.map(|proof| format!("{proof}{attack}"))
}

/// Who is proved to win after `mover` starts `variation`, and in how many plies from the winner's move.
pub fn winner(variation: &Variation, mover: Color) -> Option<(Color, u16)> {
    let proof = variation.proof?;
    Some(if proof.is_win() { (mover, proof.plies()) } else { (!mover, proof.plies() - 1) })
}

pub fn blacks_win_rate(variation: &Variation, mover: Color) -> f32 {
    if mover == Color::Black { variation.win_rate } else { 1.0 - variation.win_rate }
}

/// Such as `Black 62%` or `White: win in 5`. A percentage is always Black's.
pub fn standing(variation: &Variation, mover: Color) -> String {
    match winner(variation, mover) {
        Some((winner, 0)) => format!("{winner} has won"),
        Some((winner, plies)) => format!("{winner}: win in {plies}"),
        // Certainty is kept for proofs.
        None => {
            format!("Black {:.0}%", (blacks_win_rate(variation, mover) * 100.0).clamp(1.0, 99.0))
        }
    }
}

pub fn rounded(rate: f32) -> f64 {
    (f64::from(rate) * 1e4).round() / 1e4
}

pub fn line_json(variation: &Variation) -> Value {
    let proof = variation.proof.map(|proof| {
        json!({ "result": if proof.is_win() { "win" } else { "loss" }, "plies": proof.plies(), "by": variation.attack })
    });
    json!({
        "move": variation.best_move(),
        "win_rate": rounded(variation.win_rate),
        "draw_rate": rounded(variation.draw_rate),
        "visits": variation.visits,
        "proof": proof,
        "line": format_moves(&variation.line, " "),
    })
}
