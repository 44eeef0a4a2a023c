//! Keeping the heap from growing over many games.

/// Has every large block go back to the system when it is freed, and all threads share one heap.
///
/// Left alone, glibc raises its idea of "large" to the largest block freed so far. Each game's
/// evaluator then comes from the heap, and the holes that it leaves add up to megabytes. It also
/// gives each thread a heap, which it seldom trims. A search allocates too little to need one.
pub fn keep_heap_small() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes no pointer, and both values are within its ranges.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
