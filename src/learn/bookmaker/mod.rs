//! Building opening books by VI-ULCB and VI-Explore (Bai and Jin, arXiv 2002.04017), for games of
//! alternating, deterministic moves that end in a noisy reward.
//!
//! The paper adds a bonus at every step, to cover what it does not know of the transitions. Here
//! only the reward is unknown, so only the horizon has one.

mod build;
mod learner;
mod opening_game;
pub mod regret;
mod tabular;
#[cfg(test)]
mod tests;
mod tictactoe;
mod value_table;

pub use build::BookBuilder;
pub use tabular::Method;
