//! A game small enough to keep in a table, and the ways to play its episodes.

use std::hash::Hash;

use rand::Rng;

/// The first player wants the reward high, and the second low. A state is reached at one ply only.
pub trait TabularGame {
    /// The default is the start.
    type State: Clone + Default + Eq + Hash;
    type Move: Copy;

    /// The likeliest best first, and none at the horizon. It is asked once for each state.
    fn moves(&self, state: &Self::State) -> Vec<Self::Move>;
    fn after(&self, state: &Self::State, played: Self::Move) -> Self::State;
    /// A sample from 0 to 1, at the horizon.
    fn reward(&self, state: &Self::State, rng: &mut impl Rng) -> f64;
}

/// How episodes choose their moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// VI-ULCB as in the paper.
    Ulcb,
    /// VI-ULCB with a minimax for each bound.
    Tight,
    /// As `Tight`, but the first plies take turns among all the moves that may be nearly the best.
    Wide,
    /// VI-Explore.
    Explore,
}

/// Which first move an episode takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    ByMethod,
    LeastVisited,
}
