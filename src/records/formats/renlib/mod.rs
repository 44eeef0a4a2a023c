//! RenLib's files, which are of renju on 15x15.

mod layout;
mod read;
mod write;

pub use read::{is_library, parse, parse_pos};
pub use write::Library;
