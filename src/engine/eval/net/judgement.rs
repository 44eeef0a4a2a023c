//! What the mixing and the trunk make of a position, and a cache of it.
//!
//! A search asks for a leaf's value first, and for its policy only at a later visit. With this much
//! kept, the policy needs only the cells.

use bytemuck::Zeroable;

use super::graph::Graph;
use super::weights::UNCERTAINTY;
use crate::sys::memory::prefetch;

const ENTRIES: usize = 1 << 11;
/// As many as fill an entry's four cache lines. Few positions have more nodes.
const MOST_KEPT_NODES: usize = 44;

#[derive(Clone, Zeroable)]
pub struct Judgement {
    /// The net's outputs, without the weights for the nodes.
    pub outputs: [i16; UNCERTAINTY + 1],
    /// What each node adds to its move's logit, by number. That of [`Graph::NONE`] stays zero.
    pub node_terms: [i32; Graph::NONE as usize + 1],
}

#[derive(Clone, Zeroable)]
#[repr(align(64))]
struct Entry {
    hash: u64,
    outputs: [i16; UNCERTAINTY + 1],
    node_terms: [i32; MOST_KEPT_NODES],
}

const _: () = assert!(size_of::<Entry>() == 256);

#[derive(Clone)]
pub struct Judgements(Box<[Entry]>);

impl Judgements {
    pub fn new() -> Self {
        Self(vec![Entry::zeroed(); ENTRIES].into())
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        let entry = &self.0[hash as usize % ENTRIES];
        prefetch(entry);
        entry.node_terms.iter().step_by(16).for_each(prefetch);
    }

    /// Overwrites `judgement` with that of the position with this `hash`, if it is still known.
    #[inline(always)]
    pub fn recall(&self, hash: u64, judgement: &mut Judgement) -> bool {
        let entry = &self.0[hash as usize % ENTRIES];
        if entry.hash == hash {
            judgement.outputs = entry.outputs;
            judgement.node_terms[..MOST_KEPT_NODES].copy_from_slice(&entry.node_terms);
        }
        entry.hash == hash
    }

    #[inline(always)]
    pub fn keep(&mut self, hash: u64, judgement: &Judgement, nodes: usize) {
        if nodes <= MOST_KEPT_NODES {
            let entry = &mut self.0[hash as usize % ENTRIES];
            (entry.hash, entry.outputs) = (hash, judgement.outputs);
            entry.node_terms.copy_from_slice(&judgement.node_terms[..MOST_KEPT_NODES]);
        }
    }
}
