//! How hard self-play searches.

use std::fmt;

/// How many root moves a deep search visits whatever their priors.
pub const ROOT_BREADTH: usize = 24;

/// Cheap searches make many games, which is what the value needs. The policy needs the deep ones.
#[derive(Clone, Copy)]
pub struct Effort {
    pub nodes: u64,
    pub cheap_nodes: u64,
    pub deep_percent: u32,
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { nodes, cheap_nodes, deep_percent } = self;
        write!(f, "{deep_percent}% deep, cheap nodes {cheap_nodes}, nodes {nodes}")
    }
}
