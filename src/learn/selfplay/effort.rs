//! How hard self-play searches.

use serde::{Deserialize, Serialize};

/// How many root moves a deep search visits whatever their priors.
pub const ROOT_BREADTH: usize = 24;
/// A likely draw shortens no search below this, or blunders would decide the game.
const LEAST_NODES: u64 = 100;

/// Cheap searches make many games, which is what the value needs. The policy needs the deep ones.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Effort {
    pub nodes: u64,
    pub cheap_nodes: u64,
    pub deep_percent: u32,
    /// If set, one position of each game is searched again for so many nodes, and kept in its place.
    pub probe_nodes: Option<u64>,
}

impl Effort {
    /// The likelier a draw, the less a search moves the win rate. Drawn games are long, so at the
    /// full effort they would take over a third of the time.
    pub(super) fn cheap_nodes_at(self, draw_rate: f32) -> u64 {
        let spared = (self.cheap_nodes as f32 * draw_rate) as u64;
        self.cheap_nodes.saturating_sub(spared).max(self.cheap_nodes.min(LEAST_NODES))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_likely_draw_shortens_a_cheap_search_as_far_as_a_floor() {
        let nodes = |cheap_nodes| {
            let effort = Effort { nodes: 2000, cheap_nodes, deep_percent: 5, probe_nodes: None };
            [0.0, 0.5, 1.0].map(|draw_rate| effort.cheap_nodes_at(draw_rate))
        };
        assert_eq!([nodes(400), nodes(30)], [[400, 200, 100], [30; 3]]);
    }
}
