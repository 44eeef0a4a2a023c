//! What Mizi asks of the system: files, memory and a log, and the recipes by which jobs resume.

pub mod files;
pub mod logging;
pub mod memory;
#[cfg(feature = "cli")]
pub mod recipe;
