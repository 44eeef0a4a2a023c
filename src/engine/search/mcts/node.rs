//! One node of the tree: a move, and what is known of the position after it.

use std::num::NonZeroU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI16, AtomicU8, AtomicU16, AtomicU32};

use bytemuck::Zeroable;

use crate::engine::eval::{Uncertainty, pack_draw_rate, unpack_draw_rate};
use crate::engine::tactics::Proof;
use crate::game::Point;

const VIRTUAL_LOSS: u16 = Point::SLOTS as u16;

pub type BlockId = NonZeroU32;

/// Leads to a node's first block, or from one block to the next.
#[derive(Default, Zeroable)]
pub struct Link(AtomicU32);

impl Link {
    pub fn get(&self) -> Option<BlockId> {
        BlockId::new(self.0.load(Acquire))
    }

    pub fn set(&self, block: Option<BlockId>) {
        self.0.store(block.map_or(0, BlockId::get), Release);
    }

    /// False if another thread has set it first.
    pub fn claim(&self, block: BlockId) -> bool {
        self.0.compare_exchange(0, block.get(), Release, Relaxed).is_ok()
    }
}

/// A number from 0 to 1, in 16 bits.
#[derive(Default, Zeroable)]
pub struct Share(AtomicU16);

impl Share {
    pub fn get(&self) -> f32 {
        f32::from(self.0.load(Relaxed)) * (1.0 / f32::from(u16::MAX))
    }

    /// Only zero is stored as zero.
    pub fn set(&self, share: f32) {
        let bits = ((share * f32::from(u16::MAX)) as u16).max(u16::from(share > 0.0));
        self.0.store(bits, Relaxed);
    }
}

/// A number from -1 to 1, in 16 bits.
#[derive(Default, Zeroable)]
struct Reward(AtomicI16);

impl Reward {
    fn get(&self) -> f32 {
        f32::from(self.0.load(Relaxed)) * (1.0 / f32::from(i16::MAX))
    }

    fn set(&self, reward: f32) {
        self.0.store((reward * f32::from(i16::MAX)) as i16, Relaxed);
    }
}

/// Every field is atomic so that threads can share a tree. Values and proofs are for the side to
/// move *after* the node's move.
#[derive(Default, Zeroable)]
pub struct Node {
    /// The point, plus [`VIRTUAL_LOSS`] for each thread that is at or below the node.
    point: AtomicU16,
    prior: Share,
    /// 0 if unproved, else the plies to the end: positive for a win.
    proof: AtomicI16,
    /// The simulation made on the first visit, which stands for all visits that no child had.
    estimate: Reward,
    value: Reward,
    draw_rate: AtomicU8,
    /// Stored so that zeroed memory is ordinary.
    uncertainty: AtomicU8,
    visits: AtomicU32,
    pub children: Link,
}

impl Node {
    /// Makes this an unvisited node, or with no `point` an unused slot.
    pub fn reset(&self, point: Option<Point>, prior: f32) {
        self.copy_from(&Self::default());
        self.point.store(Point::pack(point), Relaxed);
        self.set_prior(prior);
    }

    pub fn copy_from(&self, other: &Self) {
        self.point.store(other.point.load(Relaxed), Relaxed);
        self.prior.0.store(other.prior.0.load(Relaxed), Relaxed);
        self.proof.store(other.proof.load(Relaxed), Relaxed);
        self.estimate.0.store(other.estimate.0.load(Relaxed), Relaxed);
        self.visits.store(other.visits(), Relaxed);
        self.value.0.store(other.value.0.load(Relaxed), Relaxed);
        self.draw_rate.store(other.draw_rate.load(Relaxed), Relaxed);
        self.uncertainty.store(other.uncertainty.load(Relaxed), Relaxed);
        self.children.set(other.children.get());
    }

    pub fn point(&self) -> Option<Point> {
        Point::unpack(self.point.load(Relaxed) % VIRTUAL_LOSS)
    }

    pub fn virtual_losses(&self) -> u16 {
        self.point.load(Relaxed) / VIRTUAL_LOSS
    }

    pub fn add_virtual_loss(&self) {
        self.point.fetch_add(VIRTUAL_LOSS, Relaxed);
    }

    pub fn remove_virtual_loss(&self) {
        self.point.fetch_sub(VIRTUAL_LOSS, Relaxed);
    }

    pub fn prior(&self) -> f32 {
        self.prior.get()
    }

    pub fn set_prior(&self, prior: f32) {
        self.prior.set(prior.max(f32::MIN_POSITIVE));
    }

    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    /// Whether the visits have reached a power of two since they were `before`.
    pub fn has_doubled_since(&self, before: u32) -> bool {
        before >> self.visits().max(1).ilog2() == 0
    }

    pub fn add_visits(&self, visits: u32) {
        self.visits.fetch_add(visits, Relaxed);
    }

    /// From -1 to 1.
    pub fn value(&self) -> f32 {
        self.value.get()
    }

    pub fn set_value(&self, value: f32) {
        self.value.set(value);
    }

    pub fn draw_rate(&self) -> f32 {
        unpack_draw_rate(self.draw_rate.load(Relaxed))
    }

    pub fn set_draw_rate(&self, rate: f32) {
        self.draw_rate.store(pack_draw_rate(rate), Relaxed);
    }

    /// About the mean [`Uncertainty`] of the playouts through this node.
    pub fn uncertainty(&self) -> f32 {
        Uncertainty(self.uncertainty.load(Relaxed) ^ Uncertainty::ORDINARY.0).get()
    }

    pub fn set_uncertainty(&self, uncertainty: Uncertainty) {
        self.uncertainty.store(uncertainty.0 ^ Uncertainty::ORDINARY.0, Relaxed);
    }

    pub fn estimate(&self) -> f32 {
        self.estimate.get()
    }

    pub fn set_estimate(&self, estimate: f32) {
        self.estimate.set(estimate);
    }

    pub fn proof(&self) -> Option<Proof> {
        match self.proof.load(Relaxed) {
            0 => None,
            plies if plies > 0 => Some(Proof::Win(plies.unsigned_abs())),
            plies => Some(Proof::Loss(plies.unsigned_abs())),
        }
    }

    pub fn set_proof(&self, proof: Proof) {
        let plies = match proof {
            Proof::Win(plies) => plies as i16,
            Proof::Loss(plies) => -(plies as i16),
        };
        self.proof.store(plies, Relaxed);
    }

    /// Whether this node's move is proved to lose.
    pub fn is_refuted(&self) -> bool {
        self.proof.load(Relaxed) > 0
    }
}

/// The move of a node that is not the root.
pub fn point_of(child: &Node) -> Point {
    child.point().expect("a child has a move")
}
