//! The arena. Children come in blocks of one size, best priors first, and a node gets another
//! block only once it has tried all it has. Most nodes never need a second, and equal blocks
//! can be freed and reused in any order, so keeping a subtree for the next move copies nothing.

use std::num::NonZeroU32;
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::node::Node;
use crate::game::{Bitboard, Board, Color};
use crate::memory::{Zeroable, Zeroed};
use crate::search::{Budget, Candidate};

type BlockId = NonZeroU32;

/// Leads to a node's first block, or from one block to the next.
#[derive(Default)]
pub struct Link(AtomicU32);

impl Link {
    pub fn get(&self) -> Option<BlockId> {
        BlockId::new(self.0.load(Acquire))
    }

    /// Only for a link that no other thread can reach.
    pub fn set(&self, block: Option<BlockId>) {
        self.0.store(block.map_or(0, BlockId::get), Relaxed);
    }
}

#[repr(align(128))]
pub struct Block {
    pub nodes: [Node; Self::NODES],
    next: Link,
    /// In a node's last block, the prior of its best move that has no node yet; 0 if none.
    next_prior: AtomicU32,
}

const _: () = assert!(size_of::<Block>() == 128);

// SAFETY: a block is only atomic integers.
unsafe impl Zeroable for Block {}

impl Block {
    pub const NODES: usize = 6;

    pub fn next_prior(&self) -> f32 {
        f32::from_bits(self.next_prior.load(Relaxed))
    }

    pub fn set_next_prior(&self, prior: f32) {
        self.next_prior.store(prior.to_bits(), Relaxed);
    }
}

/// Aligned so that taking its lock does not evict what every thread reads.
#[repr(align(128))]
struct Spare {
    /// The first block that has never been used.
    untouched: u32,
    /// Discarded subtrees. Each is taken apart as its blocks are reused, so freeing takes no time.
    discarded: Vec<BlockId>,
}

pub struct Frontier<'a> {
    pub end: &'a Link,
    pub present: Bitboard,
}

/// The position at the root.
struct Anchor {
    hash: u64,
    stones: [Bitboard; 2],
    side: Color,
}

pub struct Tree {
    pub root: Node,
    blocks: Zeroed<Block>,
    spare: Mutex<Spare>,
    anchor: Option<Anchor>,
}

impl Tree {
    pub fn new(bytes: usize) -> Self {
        // The root needs a block for every six points, whatever the limit. A sixteenth is left
        // for the list of discarded subtrees.
        let least = 1024 * size_of::<Block>();
        let most = size_of::<Block>().saturating_mul(u32::MAX as usize);
        Self {
            root: Node::default(),
            blocks: Zeroed::with_bytes((bytes / 16 * 15).clamp(least, most)),
            spare: Mutex::new(Spare { untouched: 1, discarded: Vec::new() }),
            anchor: None,
        }
    }

    /// The number of blocks.
    pub fn capacity(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub fn blocks_of(&self, node: &Node) -> impl Iterator<Item = &Block> + use<'_> {
        let block = |id: Option<BlockId>| Some(&self.blocks[id?.get() as usize]);
        let mut next = node.children.get();
        std::iter::from_fn(move || block(next).inspect(|block| next = block.next.get()))
    }

    #[inline]
    pub fn children(&self, node: &Node) -> impl Iterator<Item = &Node> + use<'_> {
        self.blocks_of(node).flat_map(|block| &block.nodes).filter(|child| child.point().is_some())
    }

    /// The link that ends `node`'s blocks, and the moves that come before it.
    pub fn frontier<'a>(&'a self, node: &'a Node) -> Frontier<'a> {
        let mut frontier = Frontier { end: &node.children, present: Bitboard::EMPTY };
        for block in self.blocks_of(node) {
            block
                .nodes
                .iter()
                .filter_map(Node::point)
                .for_each(|point| frontier.present.insert(point));
            frontier.end = &block.next;
        }
        frontier
    }

    /// Has `fill` write a new block, and only then shows it to other threads at `end`. If one of
    /// them has got there first, its block stands. False if the arena is full.
    pub fn append(&self, end: &Link, fill: impl FnOnce(&Block)) -> bool {
        let Some(id) = self.allocate() else { return false };
        let block = &self.blocks[id.get() as usize];
        block.next.set(None);
        fill(block);
        if end.0.compare_exchange(0, id.get(), Release, Relaxed).is_err() {
            self.discard(Some(id));
        }
        true
    }

    fn allocate(&self) -> Option<BlockId> {
        let mut spare = self.spare.lock().ok()?;
        if let Some(id) = spare.discarded.pop() {
            let block = &self.blocks[id.get() as usize];
            spare.discarded.extend(block.next.get());
            spare.discarded.extend(block.nodes.iter().filter_map(|node| node.children.get()));
            return Some(id);
        }
        let id =
            BlockId::new(spare.untouched).filter(|id| (id.get() as usize) < self.blocks.len())?;
        spare.untouched += 1;
        Some(id)
    }

    fn discard(&self, block: Option<BlockId>) {
        if let Ok(mut spare) = self.spare.lock() {
            spare.discarded.extend(block);
        }
    }

    /// Cuts off `node`'s descendants. Its value lives on as its estimate.
    /// No helper may be running.
    fn collapse(&self, node: &Node) {
        self.discard(node.children.get());
        node.children.set(None);
        node.set_estimate(node.value());
    }

    pub fn collapse_children(&self, node: &Node) {
        self.children(node).for_each(|child| self.collapse(child));
    }

    /// Makes room in a full arena by collapsing the subtrees of at most `visits` under `node`.
    pub fn thin(&self, node: &Node, visits: u32, budget: &mut Budget) {
        for child in self.children(node).filter(|child| child.children.get().is_some()) {
            if child.visits() <= visits {
                self.collapse(child);
            } else {
                budget.check();
                if !budget.is_spent() {
                    self.thin(child, visits, budget);
                }
            }
        }
    }

    pub fn candidates(&self) -> Vec<Candidate> {
        let candidate = |child: &Node| {
            let win_rate =
                if child.is_refuted() { 0.0 } else { f32::midpoint(-child.value(), 1.0) };
            Some(Candidate { point: child.point()?, visits: child.visits(), win_rate })
        };
        self.children(&self.root).filter(|child| child.visits() > 0).filter_map(candidate).collect()
    }

    /// Whether one of `points` is proved to win at the root.
    pub fn knows_win(&self, points: &Bitboard) -> bool {
        self.children(&self.root).any(|child| {
            child.proof().is_some_and(|proof| !proof.is_win())
                && child.point().is_some_and(|point| points.contains(point))
        })
    }

    /// Moves the root to `board`'s position, keeping its subtree if the tree has one.
    pub fn advance_to(&mut self, board: &Board) {
        let stones = Color::BOTH.map(|color| board.stones(color));
        let kept = Node::default();
        if let Some(anchor) = self.anchor.take() {
            let added = [0, 1].map(|color| stones[color] - anchor.stones[color]);
            if let Some(node) = self.find(&self.root, anchor.hash, anchor.side, added, board) {
                kept.copy_from(node);
                node.children.set(None);
            }
        }
        self.collapse(&self.root);
        self.root = kept;
        self.anchor = Some(Anchor { hash: board.hash(), stones, side: board.side() });
    }

    /// The most visited node that plays `added`, in any order, and so reaches `goal`.
    fn find<'a>(
        &'a self,
        node: &'a Node,
        hash: u64,
        side: Color,
        added: [Bitboard; 2],
        goal: &Board,
    ) -> Option<&'a Node> {
        if hash == goal.hash() {
            return Some(node);
        }
        let descend = |child: &'a Node| {
            let point = child.point().filter(|&point| added[side.index()].contains(point))?;
            self.find(child, Board::hash_with_move(hash, point, side), !side, added, goal)
        };
        self.children(node).filter_map(descend).max_by_key(|node| node.visits())
    }
}
