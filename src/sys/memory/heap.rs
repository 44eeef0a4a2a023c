//! Keeping the heap from growing over many games.

/// Has every large block go back to the system when it is freed.
///
/// Left alone, glibc raises its idea of "large" to the largest block freed so far. Each game's
/// evaluator then comes from the heap, and the holes that it leaves add up to megabytes.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes no pointer, and the value is glibc's own starting threshold.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
    }
}
