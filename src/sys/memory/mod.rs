//! The large tables that every search keeps, prefetching, and how memory goes back to the system.

mod hash_table;
mod heap;
mod pages;
mod prefetch;
mod zeroed;

pub use hash_table::HashTable;
pub use heap::keep_heap_small;
pub use prefetch::prefetch;
pub use zeroed::Zeroed;
