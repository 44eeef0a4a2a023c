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
#[cfg(feature = "cli")]
mod output;
mod printable;
mod sealed;
mod text;
#[cfg(feature = "cli")]
mod toml_text;

#[cfg(feature = "cli")]
pub use self::{
    atomic::{create_atomically, remove_leftovers, write_atomically},
    json::read_versioned,
    lock::{FileGuard, lock},
    output::check_output,
    toml_text::{BACKSLASH_ADVICE, parse_toml},
};
pub use bytes::{MEGABYTE, check_size, checksum, open_within, read_bytes};
pub use printable::{excerpt, printable};
pub use sealed::SealedFormat;
pub use text::{MAX_TEXT_BYTES, decode_as, decode_text, read_text};
