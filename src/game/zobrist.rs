//! Hash keys.

use super::{Color, Point, Rule, Size};

/// Mixed in while White is to move.
pub const WHITE_TO_MOVE: u64 = scramble(1 << 40);

static STONES: [[u64; Point::SLOTS]; 2] = {
    let mut keys = [[0; Point::SLOTS]; 2];
    let mut i = 0;
    while i < 2 * Point::SLOTS {
        keys[i % 2][i / 2] = scramble(i as u64);
        i += 1;
    }
    keys
};

#[inline]
pub fn stone(point: Point, color: Color) -> u64 {
    STONES[color.index()][point.index()]
}

/// The key of an empty board, so that no table confuses two different games.
pub fn empty_board(rule: Rule, size: Size, blocked: impl Iterator<Item = Point>) -> u64 {
    let game = (usize::from(rule.code()) << 16 | size.width() << 8 | size.height()) as u64;
    blocked.fold(scramble(2 << 40 | game), |key, p| key ^ scramble(3 << 40 | p.index() as u64))
}

/// The SplitMix64 output function (Steele, Lea and Flood, 2014).
const fn scramble(seed: u64) -> u64 {
    let x = (seed + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ x >> 31
}
