//! The arena. Children come in blocks of one size, best priors first, and a node gets another
//! block only once it has tried all it has. Most nodes never need a second, and equal blocks
//! can be freed and reused in any order, so keeping a subtree for the next move copies nothing.

use std::num::NonZeroU32;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::node::Node;
use crate::game::{Bitboard, Board, Color};
use crate::memory::{Zeroable, Zeroed};
use crate::search::{Budget, Candidate};

pub type BlockId = NonZeroU32;

#[repr(align(128))]
pub struct Block {
    pub nodes: [Node; Self::NODES],
    next: AtomicU32,
    /// In a node's last block, the prior of its best move that has no node yet; 0 if none.
    next_prior: AtomicU32,
}

const _: () = assert!(size_of::<Block>() == 128);

// SAFETY: a block is only atomic integers.
unsafe impl Zeroable for Block {}

impl Block {
    pub const NODES: usize = 6;

    pub fn next(&self) -> Option<BlockId> {
        BlockId::new(self.next.load(Relaxed))
    }

    pub fn set_next(&self, next: Option<BlockId>) {
        self.next.store(next.map_or(0, BlockId::get), Relaxed);
    }

    pub fn next_prior(&self) -> f32 {
        f32::from_bits(self.next_prior.load(Relaxed))
    }

    pub fn set_next_prior(&self, prior: f32) {
        self.next_prior.store(prior.to_bits(), Relaxed);
    }
}

struct Spare {
    /// The first block that has never been used.
    untouched: u32,
    /// Discarded subtrees. Each is taken apart as its blocks are reused, so freeing takes no time.
    discarded: Vec<BlockId>,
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
        let mut next = node.children();
        std::iter::from_fn(move || block(next).inspect(|block| next = block.next()))
    }

    #[inline]
    pub fn children(&self, node: &Node) -> impl Iterator<Item = &Node> + use<'_> {
        self.blocks_of(node).flat_map(|block| &block.nodes).filter(|child| child.point().is_some())
    }

    /// Adds a block after `node`'s last, unless the arena is full. The caller fills it.
    pub fn append_block(&self, node: &Node) -> Option<&Block> {
        let id = self.allocate()?;
        let block = &self.blocks[id.get() as usize];
        block.set_next(None);
        match self.blocks_of(node).last() {
            Some(last) => last.set_next(Some(id)),
            None => node.set_children(Some(id)),
        }
        Some(block)
    }

    fn allocate(&self) -> Option<BlockId> {
        let mut spare = self.spare.lock().ok()?;
        if let Some(id) = spare.discarded.pop() {
            let block = &self.blocks[id.get() as usize];
            spare.discarded.extend(block.next());
            spare.discarded.extend(block.nodes.iter().filter_map(Node::children));
            return Some(id);
        }
        let id =
            BlockId::new(spare.untouched).filter(|id| (id.get() as usize) < self.blocks.len())?;
        spare.untouched += 1;
        Some(id)
    }

    /// Cuts off `node`'s descendants. Its value lives on as its estimate.
    fn collapse(&self, node: &Node) {
        if let Ok(mut spare) = self.spare.lock() {
            spare.discarded.extend(node.children());
        }
        node.set_children(None);
        node.set_estimate(node.value());
    }

    pub fn collapse_children(&self, node: &Node) {
        self.children(node).for_each(|child| self.collapse(child));
    }

    /// Makes room in a full arena by collapsing the subtrees of at most `visits` under `node`.
    pub fn thin(&self, node: &Node, visits: u32, budget: &mut Budget) {
        for child in self.children(node).filter(|child| child.children().is_some()) {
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
                node.set_children(None);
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
