//! Large tables that cost nothing until they are touched.

use std::alloc::{self, Layout};
use std::ops::Deref;
use std::ptr::NonNull;

/// A type that can live in zeroed memory.
///
/// # Safety
///
/// All-zero bytes must be a valid value, and the type must need no drop.
pub unsafe trait Zeroable: Sync {}

/// A slice that starts as zeroes and is aligned as `T` asks.
///
/// For a cache-line alignment the standard allocator clears memory by hand, which takes a tenth
/// of a second for a full table and is charged to the first move. Asking for bytes and aligning
/// them here leaves the clearing to the system, a page at a time.
pub struct Zeroed<T> {
    allocation: NonNull<u8>,
    layout: Layout,
    first: NonNull<T>,
    len: usize,
}

// SAFETY: the allocation is owned, hands out only `&T`, and `T` is `Sync` and has no drop.
unsafe impl<T: Zeroable> Send for Zeroed<T> {}
// SAFETY: as above.
unsafe impl<T: Zeroable> Sync for Zeroed<T> {}

impl<T: Zeroable> Zeroed<T> {
    /// As many elements as fit in `bytes`, or as the system will give, and at least one.
    pub fn with_bytes(bytes: usize) -> Self {
        let mut len = (bytes / size_of::<T>()).max(1);
        loop {
            match Self::with_len(len) {
                Some(table) => return table,
                None if len > 1 => len /= 2,
                None => alloc::handle_alloc_error(Layout::new::<T>()),
            }
        }
    }

    fn with_len(len: usize) -> Option<Self> {
        let layout =
            Layout::array::<u8>((len * size_of::<T>()).checked_add(align_of::<T>())?).ok()?;
        let allocation = pages::take(layout)?;
        let padding = allocation.addr().get().wrapping_neg() % align_of::<T>();
        // SAFETY: the padding is less than the alignment, which the layout has to spare.
        let first = unsafe { allocation.add(padding) }.cast();
        Some(Self { allocation, layout, first, len })
    }
}

impl<T: Zeroable> Deref for Zeroed<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: `first` is aligned and starts `len` elements, valid because they began as zeroes.
        unsafe { std::slice::from_raw_parts(self.first.as_ptr(), self.len) }
    }
}

impl<T> Drop for Zeroed<T> {
    fn drop(&mut self) {
        // SAFETY: this is the pointer that `take` returned for this layout.
        unsafe { pages::give_back(self.allocation, self.layout) }
    }
}

/// Straight from the kernel. The C library keeps freed tables for the next game, and then clears
/// them by hand on the first move's clock.
#[cfg(target_os = "linux")]
mod pages {
    use std::alloc::Layout;
    use std::ptr::{NonNull, null_mut};

    pub fn take(layout: Layout) -> Option<NonNull<u8>> {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: a new mapping at no fixed address touches no memory that is in use.
        let start = unsafe { libc::mmap(null_mut(), layout.size(), access, kind, -1, 0) };
        if start == libc::MAP_FAILED {
            return None;
        }
        // Huge pages spare a randomly probed table its TLB misses and most of its page faults.
        // SAFETY: the range is our mapping, and the advice changes no contents.
        unsafe { libc::madvise(start, layout.size(), libc::MADV_HUGEPAGE) };
        NonNull::new(start.cast())
    }

    /// # Safety
    ///
    /// `start` must have come from [`take`] for `layout`, and must not be used again.
    pub unsafe fn give_back(start: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller gives up the whole mapping.
        unsafe { libc::munmap(start.as_ptr().cast(), layout.size()) };
    }
}

#[cfg(not(target_os = "linux"))]
mod pages {
    use std::alloc::{self, Layout};
    use std::ptr::NonNull;

    pub fn take(layout: Layout) -> Option<NonNull<u8>> {
        assert!(layout.size() > 0);
        // SAFETY: the size is not zero.
        NonNull::new(unsafe { alloc::alloc_zeroed(layout) })
    }

    /// # Safety
    ///
    /// `start` must have come from [`take`] for `layout`, and must not be used again.
    pub unsafe fn give_back(start: NonNull<u8>, layout: Layout) {
        // SAFETY: the caller gives up what `alloc_zeroed` returned for this layout.
        unsafe { alloc::dealloc(start.as_ptr(), layout) }
    }
}
