//! The large tables that every search keeps.

mod hash_table;
mod zeroed;

pub use hash_table::HashTable;
pub use zeroed::{Zeroable, Zeroed};
