//! What the mixing and the trunk make of a position, and a cache of it.
//!
//! A search asks for a leaf's value first, and for its policy only at a later visit. With this much
//! kept, the policy needs only the cells.

use bytemuck::Zeroable;

use super::graph::Graph;
use super::weights::UNCERTAINTY;
use crate::sys::memory::{Zeroed, prefetch};

const LEAST_BYTES: usize = 1 << 19;
/// As many as fill an entry's four cache lines. Few positions have more nodes.
const MOST_KEPT_NODES: usize = 44;

#[derive(Clone, Zeroable)]
pub struct Judgement {
    /// The net's outputs, without the weights for the nodes.
    pub outputs: [i16; UNCERTAINTY + 1],
    /// What each node adds to its move's logit, by number. That of [`Graph::NONE`] stays zero.
    pub node_terms: [i32; Graph::NONE as usize + 1],
}

#[derive(Zeroable)]
#[repr(align(64))]
struct Entry {
    hash: u64,
    outputs: [i16; UNCERTAINTY + 1],
    node_terms: [i32; MOST_KEPT_NODES],
}

const _: () = assert!(size_of::<Entry>() == 256);

pub struct Judgements(Zeroed<Entry>);

impl Judgements {
    pub fn new(bytes: usize) -> Self {
        Self(Zeroed::with_bytes(bytes.max(LEAST_BYTES)))
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        let entry = &self.0[self.0.place_of(hash)];
        prefetch(entry);
        entry.node_terms.iter().step_by(16).for_each(prefetch);
    }

    /// Overwrites `judgement` with that of the position with this `hash`, if it is still known.
    #[inline(always)]
    pub fn recall(&self, hash: u64, judgement: &mut Judgement) -> bool {
        let entry = &self.0[self.0.place_of(hash)];
        if entry.hash == hash {
            judgement.outputs = entry.outputs;
            judgement.node_terms[..MOST_KEPT_NODES].copy_from_slice(&entry.node_terms);
        }
        entry.hash == hash
    }

    #[inline(always)]
    pub fn keep(&mut self, hash: u64, judgement: &Judgement, nodes: usize) {
        if nodes <= MOST_KEPT_NODES {
            let place = self.0.place_of(hash);
            let entry = &mut self.0[place];
            (entry.hash, entry.outputs) = (hash, judgement.outputs);
            entry.node_terms.copy_from_slice(&judgement.node_terms[..MOST_KEPT_NODES]);
        }
    }
}
