//! Elo, ratings and the SPRT.

pub mod ratings;
mod sprt;

pub use ratings::Pentanomial;
pub use sprt::{Sprt, Verdict};
