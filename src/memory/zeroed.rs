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
        // SAFETY: the size is not zero, as an alignment is at least 1.
        let allocation = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        let padding = allocation.addr().get().wrapping_neg() % align_of::<T>();
        // SAFETY: the padding is less than the alignment, which the layout has to spare.
        let first = unsafe { allocation.add(padding) }.cast();
        ask_for_huge_pages(allocation, layout.size());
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
        // SAFETY: this is the pointer that `alloc_zeroed` returned for this layout.
        unsafe { alloc::dealloc(self.allocation.as_ptr(), self.layout) }
    }
}

/// Huge pages spare a randomly probed table its TLB misses and most of its page faults.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(start: NonNull<u8>, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skip = start.addr().get().wrapping_neg() % HUGE_PAGE;
    let whole_pages = bytes.saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if whole_pages > 0 {
        // SAFETY: the range lies within our allocation, and the advice changes no contents.
        unsafe { libc::madvise(start.add(skip).as_ptr().cast(), whole_pages, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_start: NonNull<u8>, _bytes: usize) {}
