//! Files as people save them, and as crashes leave them.

mod text;

pub use text::read_text;
