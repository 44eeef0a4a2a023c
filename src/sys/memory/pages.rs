//! Whole pages of zeroes.

/// No system has smaller pages.
pub const PAGE_BYTES: usize = 4096;

/// The standard allocator clears aligned or reused memory by hand, which takes a tenth of a second
/// for a full table and is charged to the first move. The system clears a mapping a page at a time.
#[cfg(not(target_family = "wasm"))]
pub struct Pages(memmap2::MmapRaw);

#[cfg(not(target_family = "wasm"))]
impl Pages {
    pub fn zeroed(bytes: usize) -> Option<Self> {
        let pages = memmap2::MmapMut::map_anon(bytes).ok()?;
        // Huge pages spare a randomly probed table its TLB misses and most of its page faults.
        #[cfg(target_os = "linux")]
        pages.advise(memmap2::Advice::HugePage).ok();
        Some(Self(pages.into()))
    }

    pub fn as_ptr(&self) -> *const u8 {
        self.0.as_ptr()
    }
}

/// WebAssembly has only the allocator.
#[cfg(target_family = "wasm")]
pub struct Pages(Box<[Page]>);

#[cfg(target_family = "wasm")]
#[derive(bytemuck::Zeroable)]
#[repr(align(4096))]
struct Page([std::sync::atomic::AtomicU8; PAGE_BYTES]);

#[cfg(target_family = "wasm")]
impl Pages {
    pub fn zeroed(bytes: usize) -> Option<Self> {
        bytemuck::try_zeroed_slice_box(bytes.div_ceil(PAGE_BYTES)).ok().map(Self)
    }

    pub fn as_ptr(&self) -> *const u8 {
        self.0.as_ptr().cast()
    }
}
