//! Files as people save them, and as crashes leave them.

#[cfg(feature = "cli")]
mod atomic;
mod bytes;
#[cfg(feature = "cli")]
mod json;
#[cfg(feature = "cli")]
mod lock;
mod text;

#[cfg(feature = "cli")]
pub use self::{atomic::write_atomically, json::read_versioned, lock::lock};
pub use bytes::{checksum, read_bytes};
pub use text::read_text;
