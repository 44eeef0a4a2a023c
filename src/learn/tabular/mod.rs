//! VI-ULCB and VI-Explore (Bai and Jin, arXiv 2002.04017), for games of alternating, deterministic
//! moves that end in a noisy reward.
//!
//! The paper adds a bonus at every step, to cover what it does not know of the transitions. Here
//! only the reward is unknown, so only the horizon has one.

#[cfg(test)]
mod regret;
mod table;
#[cfg(test)]
mod tictactoe;

use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rand::Rng;

pub use table::Table;

/// The first player wants the reward high, and the second low. A state is reached at one ply only.
pub trait Game {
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// VI-ULCB: each side plays what might be best, so the effort goes to the main lines.
    Ulcb,
    /// VI-ULCB with a minimax for each bound, which drops a refuted line sooner. For deep books.
    Tight,
    /// VI-Explore: every line is played equally often, and the measured game is then solved.
    Explore,
}

/// Which first move an episode takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    ByMethod,
    LeastVisited,
}

/// A game and what is known of it. Threads can play episodes at once.
pub struct Learner<G: Game> {
    pub game: G,
    table: Mutex<Table<G>>,
}

impl<G: Game> Learner<G> {
    pub fn new(game: G, table: Table<G>) -> Self {
        Self { game, table: Mutex::new(table) }
    }

    pub fn table(&self) -> MutexGuard<'_, Table<G>> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plays from the start to the horizon, and backs up the reward. The table is not locked while
    /// the game thinks.
    pub fn play_episode(&self, method: Method, start: Start, rng: &mut impl Rng) {
        let mut path = vec![table::ROOT];
        let horizon = loop {
            let (id, mut table) = (path[path.len() - 1], self.table());
            if !table.is_expanded(id) {
                let state = table.state(id).clone();
                drop(table);
                let moves = self.game.moves(&state);
                table = self.table();
                table.expand(id, moves, &self.game);
            }
            let next = if id == table::ROOT {
                table.begin(method, start)
            } else {
                table.policy(id, method)
            };
            match next {
                Some(next) => path.push(next),
                None => break table.state(id).clone(),
            }
        };
        let reward = self.game.reward(&horizon, rng);
        self.table().finish(&path, reward);
    }
}
