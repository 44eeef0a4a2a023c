//! The moves that can disturb a threatened win by fours.

use crate::game::{Bitboard, Board, Point, Threat};

pub struct Zone {
    pub points: Bitboard,
    /// Whether every other move provably loses to the same fours. It is not so where a distant
    /// stone could change a foul, or under caro, where the fours branch.
    pub is_complete: bool,
}

impl Zone {
    /// Replays `line`, a win by fours for the side to move. One more enemy stone matters only if it
    /// lands on the line, spoils one of its fours, or makes a four out of one of its blocks.
    pub fn of(board: &mut Board, line: impl Iterator<Item = Point>) -> Self {
        let (attacker, defender, rule) = (board.side(), !board.side(), board.rule());
        let mut zone = Self { points: Bitboard::EMPTY, is_complete: !rule.is_caro() };
        let (start, mut last_threat) = (board.ply(), Threat::None);
        for point in line {
            if board.side() == attacker {
                last_threat = board.threat(point, attacker);
                let needed =
                    if last_threat == Threat::OpenFour { last_threat } else { Threat::Four };
                zone.points =
                    zone.points | board.spoilers(point, attacker, needed) | counter_fours(board);
                zone.is_complete &=
                    !(rule.has_fouls(attacker) && board.looks_like_double_three(point));
            }
            zone.points.insert(point);
            board.make(point);
        }
        // A line that ends in a plain four wins because the block is forbidden.
        zone.is_complete &= last_threat == Threat::OpenFour;
        debug_assert_eq!(board.side(), defender);
        (start..board.ply()).for_each(|_| board.unmake());
        zone
    }
}

/// Where the side that is not to move has a four. A foul counts: played earlier it may be legal.
fn counter_fours(board: &Board) -> Bitboard {
    let defender = !board.side();
    let fours = board.threat_points(defender, Threat::Four);
    if board.counts(defender).of(Threat::Foul) == 0 {
        return fours;
    }
    fours
        | (board.threat_points(defender, Threat::Foul)
            - board.threat_points(defender, Threat::DoubleThree))
}
