//! Lists of rated moves, on the stack.

use crate::game::{Point, Size};

/// How good a move looks: 100 times the logarithm of its unnormalised probability.
pub type Logit = i16;

/// A move and its [`Logit`], packed so that comparing two is comparing integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RatedMove(i32);

impl RatedMove {
    pub fn new(point: Point, logit: Logit) -> Self {
        Self(i32::from(logit) << 16 | point.index() as i32)
    }

    pub fn point(self) -> Point {
        Point::from_index(self.0 as u16)
    }

    pub fn logit(self) -> Logit {
        (self.0 >> 16) as Logit
    }

    pub fn boost(&mut self, bonus: Logit) {
        self.0 += i32::from(bonus) << 16;
    }

    /// This move's probability relative to that of `best`, after dividing logits by `temperature`.
    pub fn odds_against(self, best: Self, temperature: f32) -> f32 {
        // (1 + x/64)^64 stands in for exp: it is quick, and the same on every platform.
        let x = ((self.0 >> 16) - (best.0 >> 16)) as f32 * (0.01 / temperature);
        (0..6).fold((1.0 + x / 64.0).max(0.5), |power, _| power * power)
    }
}

/// Room for every point of the largest board.
#[derive(Default, derive_more::Deref, derive_more::DerefMut)]
#[deref(forward)]
#[deref_mut(forward)]
pub struct MoveList(smallvec::SmallVec<[RatedMove; Size::MAX_AREA]>);

impl MoveList {
    #[inline]
    pub fn fill(&mut self, moves: impl Iterator<Item = RatedMove>) {
        self.0.clear();
        self.0.extend(moves);
    }

    pub fn retain(&mut self, keep: impl Fn(Point) -> bool) {
        self.0.retain(|rated| keep(rated.point()));
    }

    /// Removes and returns the best move. Most lists are abandoned after a few, so this beats sorting.
    #[inline]
    pub fn pop_best(&mut self) -> Option<RatedMove> {
        let best = self.iter().copied().max()?;
        let index = self.iter().position(|&rated| rated == best)?;
        Some(self.0.swap_remove(index))
    }
}
