//! Files as people save them, and as crashes leave them.

#[cfg(feature = "cli")]
pub mod as_text;
#[cfg(feature = "cli")]
mod atomic;
mod bytes;
#[cfg(feature = "cli")]
mod folder;
#[cfg(feature = "cli")]
mod json;
#[cfg(feature = "cli")]
mod output;
#[cfg(feature = "cli")]
mod printable;
mod sealed;
#[cfg(feature = "cli")]
mod spreadsheet;
mod text;
#[cfg(feature = "cli")]
mod toml_text;

pub use bytes::{MEGABYTE, checksum, read_bytes};
pub use sealed::SealedFormat;
pub use text::{decode_text, into_text};

#[cfg(feature = "cli")]
pub use self::{
    atomic::create_new,
    bytes::{check_size, open_within},
    folder::FolderClaim,
    json::{parse_versioned, read_versioned},
    output::{InUse, Output},
    printable::{excerpt, printable},
    spreadsheet::{csv, text_cell},
    text::{MAX_TEXT_BYTES, decode_as, read_text},
    toml_text::{BACKSLASH_ADVICE, parse_toml},
};
