//! Files as people save them, and as crashes leave them.

#[cfg(feature = "cli")]
mod atomic;
mod bytes;
mod text;

#[cfg(feature = "cli")]
pub use atomic::write_atomically;
pub use bytes::{checksum, read_bytes};
pub use text::read_text;
