//! How a position is likely to end, and how far that opinion can be trusted.

use super::Score;

/// For the side to move.
#[derive(Clone, Copy)]
pub struct Evaluation {
    pub score: Score,
    pub draw_rate: f32,
    pub uncertainty: Uncertainty,
}

/// How far a search is likely to move a value, against the spread of the game's result. It is 1 in
/// an ordinary position, about 0.4 in a quiet one and 2 in a sharp one. It fills one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Uncertainty(pub u8);

impl Uncertainty {
    pub const ORDINARY: Self = Self(48);
    /// Above zero, because the search divides by it.
    pub const LEAST: Self = Self(8);

    pub fn new(uncertainty: f32) -> Self {
        Self(((uncertainty * f32::from(Self::ORDINARY.0) + 0.5) as u8).max(Self::LEAST.0))
    }

    pub fn get(self) -> f32 {
        f32::from(self.0) * (1.0 / f32::from(Self::ORDINARY.0))
    }
}

/// A draw rate as one byte, in 255ths.
#[inline]
pub fn pack_draw_rate(rate: f32) -> u8 {
    (rate * 255.0 + 0.5) as u8
}

#[inline]
pub fn unpack_draw_rate(byte: u8) -> f32 {
    f32::from(byte) * (1.0 / 255.0)
}

/// The variance of a game's result, from 0 where it is decided or drawn, to 1.
#[inline]
pub fn result_variance(reward: f32, draw_rate: f32) -> f32 {
    (1.0 - draw_rate - reward * reward).max(0.0)
}

/// That variance as a share of an ordinary one: `(1 - D - Q² + 0.05) / 0.64`.
pub fn relative_variance(reward: f32, draw_rate: f32) -> f32 {
    const LEAST: f32 = 0.05;
    const ORDINARY: f32 = 0.64;
    (result_variance(reward, draw_rate) + LEAST) / ORDINARY
}
