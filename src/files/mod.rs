//! Files as people save them, and as crashes leave them.

#[cfg(feature = "cli")]
pub mod as_text;
#[cfg(feature = "cli")]
mod atomic;
mod bytes;
#[cfg(feature = "cli")]
mod json;
#[cfg(feature = "cli")]
mod lock;
mod sealed;
mod text;

#[cfg(feature = "cli")]
pub use self::{atomic::write_atomically, json::read_versioned, lock::lock};
pub use bytes::{MEGABYTE, check_size, checksum, open_within, read_bytes};
pub use sealed::SealedFormat;
pub use text::{decode_text, read_text};
