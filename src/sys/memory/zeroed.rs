//! Large tables that cost nothing until they are touched.

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapRaw};

/// No system has smaller pages, and a mapping starts on one.
const PAGE_BYTES: usize = 4096;

/// A slice that starts as zeroes.
///
/// The standard allocator clears aligned or reused memory by hand, which takes a tenth of a second
/// for a full table and is charged to the first move. The system clears a mapping a page at a time.
pub struct Zeroed<T> {
    pages: MmapRaw,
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
        let pages = MmapMut::map_anon(len * size_of::<T>()).ok()?;
        // Huge pages spare a randomly probed table its TLB misses and most of its page faults.
        #[cfg(target_os = "linux")]
        pages.advise(memmap2::Advice::HugePage).ok();
        Some(Self { pages: pages.into(), len, elements: PhantomData })
    }
}

impl<T: Zeroable> Deref for Zeroed<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is ours alone, is aligned for `T`, and holds `len` elements that
        // began as zeroes, which `Zeroable` allows. They change only through these references.
        unsafe { std::slice::from_raw_parts(self.pages.as_ptr().cast(), self.len) }
    }
}
