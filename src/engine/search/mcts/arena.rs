//! Where the tree's nodes live. Children come in blocks of one size, best priors first, and a node
//! gets another block only once it has tried all it has. Most nodes never need a second, and equal
//! blocks can be freed and reused in any order, so keeping a subtree for the next move copies nothing.
//!
//! Move orders that reach one position share its blocks, so a block counts the links to it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU16, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Zeroable;

use super::node::{BlockId, Link, Node, Share};
use crate::sys::memory::{Zeroed, prefetch};

/// What each block takes: itself, its place in the index, and its place among the discarded.
const BYTES_PER_BLOCK: usize =
    size_of::<Block>() + size_of::<BlockHash>() + 3 * size_of::<BlockId>();
/// The root needs a block for every six points, whatever the limit.
const LEAST_BLOCKS: usize = 1024;

#[derive(Zeroable)]
#[repr(align(128))]
pub struct Block {
    pub nodes: [Node; Block::NODES],
    pub next: Link,
    /// In a node's last block, the prior of its best move that has no node yet; 0 if none.
    pub next_prior: Share,
    /// Changed only under the arena's lock.
    links: AtomicU16,
}

const _: () = assert!(size_of::<Block>() == 128);

impl Block {
    pub const NODES: usize = 6;
}

/// The hash of the position whose first block this is, or else 0.
#[derive(Zeroable)]
struct BlockHash(AtomicU64);

/// Aligned so that taking its lock does not evict what every thread reads.
#[repr(align(128))]
struct FreeList {
    /// The first block that has never been used.
    untouched: u32,
    /// Discarded subtrees. Each is taken apart as its blocks are reused, so freeing takes no time.
    discarded: Vec<BlockId>,
}

pub struct Arena {
    blocks: Zeroed<Block>,
    /// One for each block.
    hashes: Zeroed<BlockHash>,
    /// By hash, the latest first block. It may have been reused since, which its hash tells.
    index: Zeroed<Link>,
    free_list: Mutex<FreeList>,
}

impl Arena {
    pub fn new(bytes: usize) -> Self {
        let count = (bytes / BYTES_PER_BLOCK).clamp(LEAST_BLOCKS, u32::MAX as usize);
        Self {
            hashes: Zeroed::with_bytes(count * size_of::<BlockHash>()),
            index: Zeroed::with_bytes(count * size_of::<Link>()),
            blocks: Zeroed::with_bytes(count * size_of::<Block>()),
            free_list: Mutex::new(FreeList { untouched: 1, discarded: Vec::new() }),
        }
    }

    /// The number of blocks.
    pub fn capacity(&self) -> usize {
        self.blocks.len().min(self.hashes.len())
    }

    #[inline]
    pub fn blocks_from(&self, link: &Link) -> impl Iterator<Item = &Block> + use<'_> {
        let mut next = link.get();
        std::iter::from_fn(move || {
            next.map(|id| self.block(id)).inspect(|block| next = block.next.get())
        })
    }

    /// Has `fill` write a new block, and only then shows it to other threads at `end`. If one of
    /// them has got there first, its block stands. A position's first block comes with its `hash`.
    /// False if the arena is full.
    pub fn append(&self, end: &Link, hash: Option<u64>, fill: impl FnOnce(&Block)) -> bool {
        let Some(id) = self.allocate() else { return false };
        let block = self.block(id);
        block.next.set(None);
        fill(block);
        if !end.claim(id) {
            self.release(&mut self.free_list(), id);
        } else if let Some(hash) = hash {
            self.block_hash(id).store(hash, Release);
            self.slot(hash).set(Some(id));
        }
        true
    }

    /// Starts the look-up of [`Arena::share`].
    #[inline]
    pub fn prefetch(&self, hash: u64) {
        prefetch(self.slot(hash));
    }

    /// Starts loading the block that `link` leads to.
    #[inline]
    pub fn prefetch_block(&self, link: &Link) {
        if let Some(block) = link.get().map(|id| self.block(id)) {
            prefetch(block);
            prefetch(&block.next);
        }
    }

    /// Points the empty `link` at the blocks of the position with this `hash`, if it has any.
    #[inline]
    pub fn share(&self, link: &Link, hash: u64) -> bool {
        let has_hash = |id: &BlockId| self.block_hash(*id).load(Acquire) == hash;
        let Some(id) = self.slot(hash).get().filter(has_hash) else { return false };
        let _lock = self.free_list();
        let links = &self.block(id).links;
        let is_shared = has_hash(&id) && links.load(Relaxed) < u16::MAX && link.claim(id);
        links.store(links.load(Relaxed) + u16::from(is_shared), Relaxed);
        is_shared
    }

    /// Points the empty `link` at the blocks that `source` leads to. No helper may be running.
    pub fn share_from(&self, link: &Link, source: &Link) {
        let has_room = |id: &BlockId| self.block(*id).links.load(Relaxed) < u16::MAX;
        if let Some(id) = source.get().filter(has_room) {
            self.block(id).links.fetch_add(1, Relaxed);
            link.set(Some(id));
        }
    }

    /// Empties `link`, and frees what only it led to. No helper may be running.
    pub fn cut(&self, link: &Link) {
        if let Some(id) = link.get() {
            link.set(None);
            self.release(&mut self.free_list(), id);
        }
    }

    fn allocate(&self) -> Option<BlockId> {
        let free_list = &mut *self.free_list();
        let id = if let Some(id) = free_list.discarded.pop() {
            let block = self.block(id);
            let links = block.nodes.iter().map(|node| &node.children).chain([&block.next]);
            links.filter_map(Link::get).for_each(|below| self.release(free_list, below));
            id
        } else {
            let id = BlockId::new(free_list.untouched).filter(|id| place(*id) < self.capacity())?;
            free_list.untouched += 1;
            id
        };
        self.block(id).links.store(1, Relaxed);
        Some(id)
    }

    fn release(&self, free_list: &mut FreeList, id: BlockId) {
        let links = &self.block(id).links;
        links.store(links.load(Relaxed) - 1, Relaxed);
        if links.load(Relaxed) == 0 {
            self.block_hash(id).store(0, Relaxed);
            free_list.discarded.push(id);
        }
    }

    fn free_list(&self) -> MutexGuard<'_, FreeList> {
        self.free_list.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn block(&self, id: BlockId) -> &Block {
        &self.blocks[place(id)]
    }

    fn block_hash(&self, id: BlockId) -> &AtomicU64 {
        &self.hashes[place(id)].0
    }

    fn slot(&self, hash: u64) -> &Link {
        &self.index[self.index.place_of(hash)]
    }
}

fn place(id: BlockId) -> usize {
    id.get() as usize
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::game::naive::rng;

    /// Each block below `link` holds its position's hash as the visits of its first node.
    fn check(arena: &Arena, link: &Link, hash: u64, reached: &mut HashSet<BlockId>) {
        let Some(id) = link.get() else { return };
        let nodes = &arena.block(id).nodes;
        assert_eq!(nodes[0].visits(), hash as u32);
        if reached.insert(id) {
            for (index, node) in nodes.iter().enumerate() {
                check(arena, &node.children, after(hash, index), reached);
            }
        }
    }

    /// The order of the moves makes no difference.
    fn after(hash: u64, index: usize) -> u64 {
        hash.wrapping_add(0x9E37_79B9_7F4A_7C15_u64.rotate_left(9 * index as u32))
    }

    #[test]
    fn a_block_is_reused_only_when_nothing_leads_to_it_and_none_is_lost() {
        let (arena, root, rng) = (Arena::new(0), Link::default(), &mut rng(1));
        let (mut shared, mut refused) = (0, 0);
        for _ in 0..30_000 {
            let (mut path, mut hash) = (vec![&root], 1);
            while let Some(block) = arena.blocks_from(path[path.len() - 1]).next() {
                let index = rng.random_range(0..Block::NODES);
                hash = after(hash, index);
                path.push(&block.nodes[index].children);
            }
            let fill = |block: &Block| {
                block.nodes.iter().for_each(|node| node.reset(None, 0.0));
                block.nodes[0].add_visits(hash as u32);
            };
            let end = path[path.len() - 1];
            if arena.share(end, hash) {
                shared += 1;
            } else if !arena.append(end, Some(hash), fill) {
                refused += 1;
                let mut reached = HashSet::new();
                check(&arena, &root, 1, &mut reached);
                assert_eq!(reached.len(), arena.capacity() - 1);
                arena.cut(path.choose(rng).unwrap());
            }
        }
        assert!(shared > 1000 && refused > 20, "{shared} {refused}");
    }
}
