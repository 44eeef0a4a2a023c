//! The standard library's clocks and threads.

#[cfg(feature = "app")]
pub use std::thread::JoinHandle;
pub use std::time::Instant;
use std::time::{Duration, SystemTime};

/// The time since the Unix epoch.
pub fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// The system takes the processor away unasked.
#[inline]
pub fn give_way() {}

#[cfg(feature = "app")]
pub fn spawn<T: Send + 'static>(
    stack_bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<JoinHandle<T>> {
    std::thread::Builder::new().stack_size(stack_bytes).spawn(work)
}
