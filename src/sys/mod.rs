//! What Mizi asks of the system: files and memory.

pub mod files;
pub mod memory;
