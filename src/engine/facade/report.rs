//! What the engine says about a move.

use std::time::Duration;

use crate::engine::search::{Budget, Source, Variation};
use crate::game::{Point, Position};

/// The result of a search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Report {
    /// The best moves, best first. Never empty.
    pub variations: Vec<Variation>,
    /// Moves made by alpha-beta, threat searches and simulations, plus one for each playout.
    pub nodes: u64,
    /// Descents of the tree that ended in a new evaluation or proof.
    pub playouts: u64,
    /// The time taken.
    pub elapsed: Duration,
}

/// A proof, and the lines in which the loser defends otherwise.
pub struct ProofTree {
    pub main: Variation,
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "only `solve --sgf` shows them"))]
    pub sidelines: Vec<Vec<Point>>,
}

impl Report {
    pub(crate) fn new(variations: Vec<Variation>, budget: &Budget) -> Self {
        let (nodes, playouts) = (budget.total_nodes(), budget.total_playouts());
        Self { variations, nodes, playouts, elapsed: budget.elapsed() }
    }

    /// Says of each proof how it is won.
    pub(super) fn with_attacks(self, position: &Position) -> Self {
        log::debug!("searched {} nodes in {:?}: {:?}", self.nodes, self.elapsed, self.best().line);
        let variations = self.variations.into_iter().map(|it| it.with_attack(position.board()));
        Self { variations: variations.collect(), ..self }
    }

    /// Leaves out the moves that have no rate, but keeps one to play.
    pub(crate) fn searched(mut self) -> Self {
        let mut place = 0..;
        self.variations.retain(|it| place.next() == Some(0) || it.source != Source::Unsearched);
        self
    }

    /// The best variation.
    pub fn best(&self) -> &Variation {
        &self.variations[0]
    }

    /// The move to play.
    pub fn best_move(&self) -> Point {
        self.best().best_move()
    }

    /// The speed of the search.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}
