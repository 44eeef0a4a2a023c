//! Large tables that cost nothing until they are touched.

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use super::pages::{PAGE_BYTES, Pages};

/// A slice that starts as zeroes.
pub struct Zeroed<T> {
    pages: Pages,
    len: usize,
    elements: PhantomData<T>,
}

impl<T: Zeroable> Zeroed<T> {
    /// As many elements as fit in `bytes`, or as the system will give, and at least one.
    pub fn with_bytes(bytes: usize) -> Self {
        const { assert!(align_of::<T>() <= PAGE_BYTES && !std::mem::needs_drop::<T>()) };
        let wanted = (bytes / size_of::<T>()).max(1);
        let mut lens = std::iter::successors(Some(wanted), |&len| (len > 1).then_some(len / 2));
        lens.find_map(Self::with_len).unwrap_or_else(|| handle_alloc_error(Layout::new::<T>()))
    }

    fn with_len(len: usize) -> Option<Self> {
        Some(Self { pages: Pages::zeroed(len * size_of::<T>())?, len, elements: PhantomData })
    }
}

impl<T> Zeroed<T> {
    /// The index that a hash picks. Scaling it, rather than masking it, suits a table of any length.
    #[inline(always)]
    pub fn place_of(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.len as u128) >> 64) as usize
    }
}

impl<T: Zeroable> Deref for Zeroed<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the pages are ours alone, are aligned for `T`, and hold `len` elements that
        // began as zeroes, which `Zeroable` allows. They change only through these references.
        unsafe { std::slice::from_raw_parts(self.pages.as_ptr().cast(), self.len) }
    }
}

impl<T: Zeroable> DerefMut for Zeroed<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and the borrow rules out any other reference to the pages.
        unsafe { std::slice::from_raw_parts_mut(self.pages.as_ptr().cast_mut().cast(), self.len) }
    }
}
