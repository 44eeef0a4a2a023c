//! Elo, ratings and the SPRT.

pub mod ratings;
mod sprt;

pub use ratings::{Elo, Pentanomial, difference};
pub use sprt::{Sprt, Verdict};
