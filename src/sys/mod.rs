//! What Mizi asks of the system: files, memory, time, threads and a log, and the recipes by which jobs resume.

pub mod files;
pub mod logging;
pub mod memory;
pub mod platform;
#[cfg(feature = "records")]
pub mod recipe;
