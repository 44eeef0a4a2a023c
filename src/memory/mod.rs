//! The large tables that every search keeps, and how memory goes back to the system.

mod hash_table;
mod heap;
mod zeroed;

pub use hash_table::HashTable;
pub use heap::return_large_blocks;
pub use zeroed::Zeroed;
