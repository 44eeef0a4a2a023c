//! The transposition table. It takes no lock, so threads can share it.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use super::Depth;
use crate::eval::Score;
use crate::game::Point;
use crate::search::zeroed::{Zeroable, Zeroed};

/// What a stored score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    AtMost = 1,
    AtLeast = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    pub best: Option<Point>,
}

impl Entry {
    /// Whether the score settles a search between `alpha` and `beta`, depth permitting.
    pub fn settles(&self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::AtMost => self.score <= alpha,
            Bound::AtLeast => self.score >= beta,
            Bound::Exact => true,
        }
    }

    fn pack(self, age: u8) -> u64 {
        u64::from(self.score.to_bits())
            | u64::from(Point::pack(self.best)) << 16
            | u64::from(self.depth as u16) << 32
            | (self.bound as u64) << 48
            | u64::from(age) << 56
    }

    fn unpack(bits: u64) -> Self {
        Self {
            score: Score::from_bits(bits as u16),
            best: Point::unpack((bits >> 16) as u16),
            depth: Depth::from((bits >> 32) as i16),
            bound: match bits >> 48 & 3 {
                1 => Bound::AtMost,
                2 => Bound::AtLeast,
                _ => Bound::Exact,
            },
        }
    }
}

/// The whole hash is kept, because a proof must not rest on a collision. It is stored XORed
/// with the data, so that an entry torn between two writers matches no position.
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

impl Slot {
    fn read(&self, hash: u64) -> Option<Entry> {
        let data = self.data.load(Relaxed);
        (self.check.load(Relaxed) ^ data == hash).then(|| Entry::unpack(data))
    }
}

#[repr(align(64))]
struct Bucket([Slot; 4]);

const _: () = assert!(size_of::<Bucket>() == 64);

// SAFETY: a bucket is only atomic integers.
unsafe impl Zeroable for Bucket {}

pub struct Table {
    buckets: Zeroed<Bucket>,
    age: AtomicU8,
}

impl Table {
    pub fn new(bytes: usize) -> Self {
        Self { buckets: Zeroed::with_bytes(bytes), age: AtomicU8::new(0) }
    }

    /// Marks what is stored as older, and so sooner replaced.
    pub fn next_move(&self) {
        self.age.fetch_add(1, Relaxed);
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<Entry> {
        self.bucket(hash).0.iter().find_map(|slot| slot.read(hash))
    }

    pub fn store(&self, hash: u64, mut entry: Entry) {
        let (slots, age) = (&self.bucket(hash).0, self.age.load(Relaxed));
        let worth = |slot: &&Slot| match slot.data.load(Relaxed) {
            0 => Depth::MIN,
            bits => {
                let moves_ago = Depth::from(age.wrapping_sub((bits >> 56) as u8));
                Entry::unpack(bits).depth - moves_ago * 2 * super::PLY
            }
        };
        let slot = match slots.iter().find_map(|slot| Some((slot, slot.read(hash)?))) {
            Some((slot, old)) => {
                entry.best = entry.best.or(old.best);
                slot
            }
            None => slots.iter().min_by_key(worth).unwrap_or(&slots[0]),
        };
        let data = entry.pack(age);
        slot.data.store(data, Relaxed);
        slot.check.store(hash ^ data, Relaxed);
    }

    /// Starts loading a bucket, so that the wait overlaps with making the move.
    #[inline]
    pub fn prefetch(&self, hash: u64) {
        let bucket = std::ptr::from_ref(self.bucket(hash));
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(bucket.cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = bucket;
    }

    #[inline]
    fn bucket(&self, hash: u64) -> &Bucket {
        &self.buckets[((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize]
    }
}
