//! A hash table that takes no lock, so threads can share it. When it is full it forgets what
//! is oldest and was cheapest to find.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::Zeroed;
use super::prefetch::prefetch;

/// An entry's data takes the low bits of a word; its worth and its age take a byte each above.
const DATA_BITS: u32 = 48;
/// The worth that an entry loses with each move of the game.
const DECAY: i32 = 4;

/// The whole hash is kept, because a proof must not rest on a collision. It is stored XORed
/// with the word, so that an entry torn between two writers matches no position.
#[derive(Zeroable)]
struct Slot {
    check: AtomicU64,
    word: AtomicU64,
}

impl Slot {
    fn read(&self, hash: u64) -> Option<u64> {
        let word = self.word.load(Relaxed);
        (self.check.load(Relaxed) ^ word == hash).then_some(word & ((1 << DATA_BITS) - 1))
    }
}

#[derive(Zeroable)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

const _: () = assert!(size_of::<Bucket>() == 64);

pub struct HashTable {
    buckets: Zeroed<Bucket>,
    age: AtomicU8,
}

impl HashTable {
    pub fn new(bytes: usize) -> Self {
        Self { buckets: Zeroed::with_bytes(bytes), age: AtomicU8::new(0) }
    }

    /// Marks what is stored as older, and so sooner replaced.
    pub fn next_move(&self) {
        self.age.fetch_add(1, Relaxed);
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<u64> {
        self.bucket(hash).0.iter().find_map(|slot| slot.read(hash))
    }

    /// Stores 48 bits of `data`. A `worth` of 2 more stands for about twice the work.
    #[inline]
    pub fn store(&self, hash: u64, data: u64, worth: u8) {
        debug_assert_eq!(data >> DATA_BITS, 0);
        let (slots, age) = (&self.bucket(hash).0, self.age.load(Relaxed));
        let claim = |slot: &&Slot| match slot.word.load(Relaxed).to_le_bytes() {
            _ if slot.read(hash).is_some() => i32::MIN,
            [0, 0, 0, 0, 0, 0, 0, 0] => i32::MIN + 1,
            [.., worth, stored] => i32::from(worth) - DECAY * i32::from(age.wrapping_sub(stored)),
        };
        let slot = slots.iter().min_by_key(claim).unwrap_or(&slots[0]);
        let word = data | u64::from(u16::from_le_bytes([worth, age])) << DATA_BITS;
        slot.word.store(word, Relaxed);
        slot.check.store(hash ^ word, Relaxed);
    }

    /// Starts loading a bucket, so that the wait overlaps with making the move.
    #[inline]
    pub fn prefetch(&self, hash: u64) {
        prefetch(self.bucket(hash));
    }

    #[inline]
    fn bucket(&self, hash: u64) -> &Bucket {
        &self.buckets[self.buckets.place_of(hash)]
    }
}
