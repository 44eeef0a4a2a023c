//! What the mixing and the trunk make of a position, and a cache of it.
//!
//! A search asks for a leaf's value first, and for its policy only at a later visit. With this much
//! kept, the policy needs only the cells.

use bytemuck::{Pod, Zeroable};

use super::graph::Graph;
use super::weights::UNCERTAINTY;
use crate::sys::memory::{Zeroed, prefetch};

const LEAST_BYTES: usize = 1 << 19;
/// The index gets one part in so many of the memory, which is four slots for a usual record.
const INDEX_SHARE: usize = 8;

/// The net's outputs, without the weights for the nodes.
type Outputs = [i16; (UNCERTAINTY + 1).next_multiple_of(2)];

#[derive(Clone, Zeroable)]
pub struct Judgement {
    pub outputs: Outputs,
    /// What each node adds to its move's logit, by number. That of [`Graph::NONE`] stays zero.
    pub node_terms: [i32; Graph::NONE as usize + 1],
}

/// The start of a record. A term for each node follows it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Header {
    hash: u64,
    outputs: Outputs,
}

const HEADER_WORDS: usize = size_of::<Header>() / size_of::<i32>();

/// The latest judgements, one after another in a ring, since a position may have any number of nodes.
pub struct Judgements {
    ring: Zeroed<i32>,
    /// Where the next record goes.
    end: usize,
    /// By hash, the low half of that hash and where its record started.
    index: Zeroed<[u32; 2]>,
}

impl Judgements {
    pub fn new(bytes: usize) -> Self {
        let bytes = bytes.max(LEAST_BYTES);
        let index_bytes = bytes / INDEX_SHARE;
        let ring = Zeroed::with_bytes(bytes - index_bytes);
        Self { ring, end: 0, index: Zeroed::with_bytes(index_bytes) }
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.index[self.index.place_of(hash)]);
    }

    /// Overwrites `judgement` with that of the position with this `hash`, if it is still known.
    #[inline(always)]
    pub fn recall(&self, hash: u64, judgement: &mut Judgement, nodes: usize) -> bool {
        let [check, start] = self.index[self.index.place_of(hash)];
        let words = self.ring[start as usize..].get(..HEADER_WORDS + nodes);
        let Some(words) = words.filter(|_| check == hash as u32) else { return false };
        let (header, terms) = words.split_at(HEADER_WORDS);
        // The ring is overwritten in order, so a record loses its hash before the rest.
        let header: Header = bytemuck::cast_slice(header)[0];
        if header.hash == hash {
            judgement.outputs = header.outputs;
            judgement.node_terms[..nodes].copy_from_slice(terms);
        }
        header.hash == hash
    }

    #[inline(always)]
    pub fn keep(&mut self, hash: u64, judgement: &Judgement, nodes: usize) {
        let length = HEADER_WORDS + nodes;
        let start = if self.end + length <= self.ring.len() { self.end } else { 0 };
        let Some(words) = self.ring[start..].get_mut(..length) else { return };
        let (header, terms) = words.split_at_mut(HEADER_WORDS);
        bytemuck::cast_slice_mut(header)[0] = Header { hash, outputs: judgement.outputs };
        terms.copy_from_slice(&judgement.node_terms[..nodes]);
        let place = self.index.place_of(hash);
        (self.index[place], self.end) = ([hash as u32, start as u32], start + length);
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, RngExt};

    use super::*;
    use crate::game::naive::rng;

    #[test]
    fn a_judgement_of_any_size_comes_back_whole_until_the_ring_overwrites_it() {
        let of = |hash: u64| Judgement {
            outputs: [hash as i16; _],
            node_terms: std::array::from_fn(|node| hash.rotate_left(node as u32) as i32),
        };
        let (mut cache, mut rng) = (Judgements::new(0), rng(1));
        let kept = Vec::from_iter((0..4000).map(|_| (rng.next_u64(), rng.random_range(0..200))));
        kept.iter().for_each(|&(hash, nodes)| cache.keep(hash, &of(hash), nodes));
        let is_known = |&&(hash, nodes): &&(u64, usize)| {
            let (mut found, expected) = (Judgement::zeroed(), of(hash));
            let is_known = cache.recall(hash, &mut found, nodes);
            let is_whole = found.outputs == expected.outputs
                && found.node_terms[..nodes] == expected.node_terms[..nodes];
            assert_eq!(is_known, is_whole);
            is_known
        };
        // The ring has room for about 970 of them, and a few at its very end may outlast a lap.
        let known =
            [0..2900, 2900..3500, 3500..4000].map(|it| kept[it].iter().filter(is_known).count());
        assert!(known[0] < 5 && known[1] > 350 && known[2] > 450, "{known:?}");
    }
}
