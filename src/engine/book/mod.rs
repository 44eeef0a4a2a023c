//! Opening books: their contents, their file, and those that are shipped.

mod contents;
mod file;
mod source;
#[cfg(test)]
mod tests;

#[cfg(feature = "app")]
pub use contents::BookMove;
pub use contents::{Book, BookTerms, Entry, Estimate, Purpose, first_stone, moves_to};
pub use file::BookText;
pub use source::BookSource;
