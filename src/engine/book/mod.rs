//! Opening books: their contents, their file, and those that are shipped.

mod contents;
mod file;
mod source;
#[cfg(test)]
mod tests;

pub use contents::{Book, BookMove, BookTerms, Entry, Estimate, Purpose, first_stone, moves_to};
pub use source::BookSource;
