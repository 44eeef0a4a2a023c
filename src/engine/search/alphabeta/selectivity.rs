//! Where alpha-beta looks harder and where it looks less. Only [`move_cost`] is exact; the
//! `pruning` option switches off the rest.
//!
//! Margins are in score units, and gaps in hundredths of a logit. None has been measured alone:
//! pruning and reducing by the policy is part of a bundle worth 54 Elo.

use crate::engine::search::Settings;
use crate::engine::search::depth::{Depth, PLY};
use crate::engine::tactics::Pressure;
use crate::game::Threat;

/// Where a move stands among its node's moves.
#[derive(Clone, Copy)]
pub struct Rank {
    /// How many were searched before it.
    pub move_index: usize,
    /// How far its logit is below the best.
    pub gap: i32,
}

/// The depth that a move uses up. Forced replies are cheap, which extends threat sequences.
pub const fn move_cost(pressure: Pressure) -> Depth {
    match pressure {
        Pressure::Four => 0,
        Pressure::Three => PLY / 2,
        Pressure::None => PLY,
    }
}

/// How far above beta an estimate must be to be believed without a search.
pub const fn futility_margin(settings: &Settings, depth: Depth) -> i32 {
    20 + settings.futility_margin * depth / PLY
}

/// How far below alpha an estimate must be for only a win by fours to be worth looking for.
pub const fn razor_margin(settings: &Settings, depth: Depth) -> i32 {
    60 + settings.razor_margin * depth * depth / (PLY * PLY)
}

/// Late move pruning: how many moves a quiet node searches. It goes on while all of them lose.
pub const fn move_limit(depth: Depth, all_lose: bool) -> usize {
    let plies = depth as usize / PLY as usize;
    let limit = 4 + plies + plies * plies / 2;
    if all_lose { 2 * limit + 16 } else { limit }
}

/// The widest [`Rank::gap`] that is searched, once some move is known not to lose.
pub const fn gap_limit(settings: &Settings, depth: Depth) -> i32 {
    180 + settings.policy_margin * depth / PLY
}

/// Late move reduction, in plies: `log2(depth + 1) * log2(move_index + 1) / 4 + gap / 320`. The
/// first term is halved for a strong threat or under a three, and a bare four loses a ply more.
pub fn reduction(depth: Depth, rank: Rank, threat: Threat, pressure: Pressure) -> Depth {
    let log = |n: usize| (n * n).max(1).ilog2() as Depth;
    let by_lateness = log((depth.max(0) / PLY) as usize + 1) * log(rank.move_index + 1) * PLY / 16;
    let by_kind = match (pressure, threat) {
        (Pressure::Four, _) => 0,
        // A four that builds nothing only puts off the real question.
        (_, Threat::Four) => by_lateness + PLY,
        (Pressure::Three, _) => by_lateness / 2,
        (Pressure::None, threat) if threat >= Threat::OpenThreeOpenTwo => by_lateness / 2,
        (Pressure::None, _) => by_lateness,
    };
    by_kind + rank.gap * PLY / 320
}
