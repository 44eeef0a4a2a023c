//! What the tables that learn during a search are made of.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use bytemuck::Zeroable;

/// 1, as it is stored.
const UNIT: f32 = 16384.0;

/// A running mean of numbers between -2 and 2, which threads share. A lost update is only noise.
#[derive(Zeroable)]
pub struct RunningMean(AtomicI16);

impl RunningMean {
    #[inline]
    pub fn get(&self) -> f32 {
        f32::from(self.0.load(Relaxed)) * (1.0 / UNIT)
    }

    #[inline]
    pub fn set(&self, mean: f32) {
        self.0.store((mean * UNIT) as i16, Relaxed);
    }

    /// Moves by `rate` of the way to `sample`.
    #[inline]
    pub fn follow(&self, sample: f32, rate: f32) {
        let old = self.get();
        self.set(old + rate * (sample - old));
    }
}
