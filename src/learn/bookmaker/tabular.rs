//! A game small enough to keep in a table, and the ways to play its episodes.

use std::hash::Hash;

use clap::ValueEnum;
use derive_more::{Display, FromStr};
use rand::Rng;

/// The first player wants the reward high, and the second low. A state is reached at one ply only.
pub trait TabularGame {
    type State: Clone + Default + Eq + Hash;
    type Move: Copy;

    /// Where each episode begins, and after how many plies.
    fn start(&self) -> (Self::State, usize) {
        Default::default()
    }

    /// The likeliest best first, and none at the horizon. It is asked once for each state.
    fn moves(&self, state: &Self::State) -> Vec<Self::Move>;
    fn after(&self, state: &Self::State, played: Self::Move) -> Self::State;
    /// A sample from 0 to 1, at the horizon.
    fn reward(&self, state: &Self::State, rng: &mut impl Rng) -> f64;
}

/// How episodes choose their moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Display, FromStr)]
#[display(rename_all = "lowercase")]
pub enum Method {
    /// VI-ULCB: each side plays what might be best, so the effort goes to the main lines.
    Ulcb,
    /// VI-ULCB with a minimax for each bound, which drops a refuted line sooner. For deep books.
    Tight,
    /// As tight, but the first seven stones take turns among all the moves that may be sound.
    Wide,
    /// VI-Explore: every line is played equally often, and the measured game is then solved.
    Explore,
}

/// Which first move an episode takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    ByMethod,
    LeastVisited,
}
