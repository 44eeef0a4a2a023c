//! What is wrong with a move. Proofs are looked at first, and estimates only where there is none.

use crate::engine::search::Variation;
use crate::engine::tactics::Proof;
use crate::game::{Bitboard, Position, Threat};
use crate::records::findings::Fault;

/// The falls in win rate that make a mistake and a blunder.
pub const MISTAKE: f32 = 0.15;
const BLUNDER: f32 = 0.3;
/// A move that is rated this high may have kept the win, though that is not proved.
const MAY_STILL_WIN: f32 = 0.7;
/// A win in this many plies is short, and one that takes this many more passes it up.
const SHORT_WIN: u16 = 5;
const DETOUR: u16 = 5;

pub fn is_lost(variation: &Variation) -> bool {
    variation.proof.is_some_and(|proof| !proof.is_win())
}

/// The points that block the opponent's four, unless the side to move can win first or may not
/// play there.
pub fn blocks(position: &Position) -> Bitboard {
    let (board, side) = (position.board(), position.side_to_move());
    let can_win = !board.threat_points(side, Threat::Five).is_empty();
    if can_win {
        Bitboard::EMPTY
    } else {
        board.threat_points(!side, Threat::Five) & board.legal_moves()
    }
}

pub fn find(position: &Position, played: &Variation, best: &Variation) -> Option<Fault> {
    let (blocks, fall) = (blocks(position), best.win_rate - played.win_rate);
    let is_detour = |plies| !matches!(played.proof, Some(Proof::Win(own)) if own < plies + DETOUR);
    match best.proof {
        _ if played.best_move() == best.best_move() => None,
        Some(Proof::Win(1)) => (played.proof != best.proof).then_some(Fault::WinPassedUp),
        _ if !blocks.is_empty() && !blocks.contains(played.best_move()) => Some(Fault::IgnoredFour),
        Some(Proof::Loss(_)) => None,
        Some(Proof::Win(_)) if played.win_rate < MAY_STILL_WIN => Some(Fault::WinGone),
        Some(Proof::Win(plies)) => {
            (plies <= SHORT_WIN && is_detour(plies)).then_some(Fault::WinPassedUp)
        }
        _ if is_lost(played) => Some(Fault::Loses),
        _ if fall >= BLUNDER => Some(Fault::FallsFar),
        _ => (fall >= MISTAKE).then_some(Fault::Falls),
    }
}
