//! Files as people save them, and as crashes leave them.

#[cfg(feature = "records")]
pub mod as_text;
#[cfg(feature = "records")]
mod atomic;
mod bytes;
#[cfg(feature = "cli")]
mod folder;
#[cfg(feature = "records")]
mod json;
#[cfg(feature = "records")]
mod output;
#[cfg(feature = "records")]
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

#[cfg(feature = "records")]
pub use self::{
    atomic::create_new,
    bytes::{check_size, open_within},
    json::{parse_versioned, read_versioned},
    output::{InUse, Output},
    printable::{excerpt, printable},
    text::{MAX_TEXT_BYTES, decode_as, read_text},
};
#[cfg(feature = "cli")]
pub use self::{
    folder::FolderClaim,
    spreadsheet::{csv, text_cell},
    toml_text::{BACKSLASH_ADVICE, parse_toml},
};
