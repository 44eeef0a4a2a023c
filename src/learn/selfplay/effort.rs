//! How hard self-play searches.

use serde::{Deserialize, Serialize};

/// How many root moves a deep search visits whatever their priors.
pub const ROOT_BREADTH: usize = 24;

/// Cheap searches make many games, which is what the value needs. The policy needs the deep ones.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Effort {
    pub nodes: u64,
    pub cheap_nodes: u64,
    pub deep_percent: u32,
    /// If set, one position of each game is searched again for so many nodes, and kept in its place.
    pub probe_nodes: Option<u64>,
}
