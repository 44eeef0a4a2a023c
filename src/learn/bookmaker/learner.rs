//! Playing episodes, and backing up their rewards.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rand::Rng;

use super::tabular::{Method, Start, TabularGame};
use super::value_table::{ROOT, ValueTable};

/// A game and what is known of it. Threads can play episodes at once.
pub struct Learner<G: TabularGame> {
    pub game: G,
    table: Mutex<ValueTable<G>>,
}

impl<G: TabularGame> Learner<G> {
    pub fn new(game: G, table: ValueTable<G>) -> Self {
        Self { game, table: Mutex::new(table) }
    }

    pub fn table(&self) -> MutexGuard<'_, ValueTable<G>> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plays from the start to the horizon, and backs up the reward. The table is not locked while
    /// the game thinks.
    pub fn play_episode(&self, method: Method, start: Start, rng: &mut impl Rng) {
        let mut path = vec![ROOT];
        let horizon = loop {
            let (id, mut table) = (path[path.len() - 1], self.table());
            if !table.is_expanded(id) {
                let state = table.state(id).clone();
                drop(table);
                let moves = self.game.moves(&state);
                table = self.table();
                table.expand(id, moves, &self.game);
            }
            let next =
                if id == ROOT { table.begin(method, start) } else { table.policy(id, method) };
            match next {
                Some(next) => path.push(next),
                None => break table.state(id).clone(),
            }
        };
        let reward = self.game.reward(&horizon, rng);
        self.table().finish(&path, reward);
    }
}
