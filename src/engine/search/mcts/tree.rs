//! The tree as a whole: walking it, thinning it, and carrying it over to the next move.

use super::arena::{Arena, Block};
use super::correction::Corrections;
use super::history::History;
use super::node::{Link, Node};
use super::surprises::Surprises;
use crate::engine::search::{Budget, Candidate};
use crate::game::{Bitboard, Board, Color};

const MOST_EARLIER_ROOTS: usize = 64;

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
    pub(super) arena: Arena,
    pub(super) surprises: Surprises,
    pub(super) history: History,
    pub(super) corrections: Corrections,
    anchor: Option<Anchor>,
    /// The positions that an analyst has left and may come back to, by hash, the latest last.
    earlier: Vec<(u64, Node)>,
}

impl Tree {
    pub fn new(bytes: usize) -> Self {
        Self {
            root: Node::default(),
            arena: Arena::new(bytes),
            surprises: Surprises::new(),
            history: History::new(),
            corrections: Corrections::new(),
            anchor: None,
            earlier: Vec::new(),
        }
    }

    #[inline]
    pub fn blocks_of(&self, node: &Node) -> impl Iterator<Item = &Block> + use<'_> {
        self.arena.blocks_from(&node.children)
    }

    #[inline]
    pub fn children(&self, node: &Node) -> impl Iterator<Item = &Node> + use<'_> {
        self.blocks_of(node).flat_map(|block| &block.nodes).filter(|child| child.point().is_some())
    }

    /// The visits that `node`'s children have had by other move orders, and it has not counted.
    #[inline]
    pub fn missed_visits(&self, node: &Node) -> u32 {
        let below = self.blocks_of(node).flat_map(|block| &block.nodes).map(Node::visits);
        below.fold(1, u32::saturating_add).saturating_sub(node.visits())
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

    /// Cuts off `node`'s descendants. Its value lives on as its estimate.
    /// No helper may be running.
    fn collapse(&self, node: &Node) {
        self.arena.cut(&node.children);
        node.set_estimate(node.value());
    }

    pub fn collapse_children(&self, node: &Node) {
        self.children(node).for_each(|child| self.collapse(child));
    }

    /// Makes room in a full arena by collapsing the subtrees of at most `visits` under `node`.
    /// A shared subtree is entered only by a move order that has counted all its visits, which
    /// keeps the walk in proportion to the root's.
    pub fn thin(&self, node: &Node, visits: u32, budget: &mut Budget) {
        for child in self.children(node).filter(|child| child.children.get().is_some()) {
            if child.visits() <= visits {
                self.collapse(child);
            } else if self.missed_visits(child) == 0 {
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
            let (visits, draw_rate) = (child.visits(), child.draw_rate());
            Some(Candidate { point: child.point()?, visits, win_rate, draw_rate })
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
        self.forget_earlier_roots();
        self.earlier.clear();
        let stones = Color::BOTH.map(|color| board.stones(color));
        let kept = Node::default();
        if let Some(anchor) = self.anchor.take() {
            let added = [0, 1].map(|color| stones[color] - anchor.stones[color]);
            if let Some(node) = self.find(&self.root, anchor.hash, anchor.side, added, board) {
                kept.copy_from(node);
                node.children.set(None);
                node.set_estimate(node.value());
            }
        }
        self.collapse(&self.root);
        self.root = kept;
        self.anchor = Some(Anchor { hash: board.hash(), stones, side: board.side() });
    }

    /// As [`Tree::advance_to`], but the rest of the tree stays for as long as there is room.
    pub fn step_to(&mut self, board: &Board) {
        let (stones, root) = (Color::BOTH.map(|color| board.stones(color)), Node::default());
        if let Some(anchor) = self.anchor.take() {
            let added = [0, 1].map(|color| stones[color] - anchor.stones[color]);
            let below = self.find(&self.root, anchor.hash, anchor.side, added, board);
            let earlier = self.earlier.iter().filter(|(hash, _)| *hash == board.hash());
            let known =
                earlier.map(|(_, node)| node).chain(below).filter(|it| it.children.get().is_some());
            if let Some(node) = known.max_by_key(|node| node.visits()) {
                root.copy_from(node);
                root.children.set(None);
                self.arena.share_from(&root.children, &node.children);
            }
            self.earlier.push((anchor.hash, std::mem::take(&mut self.root)));
        }
        let excess = self.earlier.len().saturating_sub(MOST_EARLIER_ROOTS);
        let mut places = 0..;
        self.earlier.retain(|(hash, node)| {
            let stays = places.next() >= Some(excess) && *hash != board.hash();
            if !stays {
                self.arena.cut(&node.children);
            }
            stays
        });
        self.root = root;
        self.anchor = Some(Anchor { hash: board.hash(), stones, side: board.side() });
    }

    pub fn earlier_roots(&self) -> impl Iterator<Item = &Node> {
        self.earlier.iter().map(|(_, node)| node)
    }

    /// No helper may be running.
    pub fn forget_earlier_roots(&self) {
        self.earlier_roots().for_each(|node| self.collapse(node));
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
