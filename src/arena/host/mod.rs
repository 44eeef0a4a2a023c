//! Hosting a brain: finding its program, knowing its build, and running it.

mod command;
mod entry;
mod group;
mod launcher;
mod package;
mod process;

pub use command::{name_of, script_name};
pub use entry::{CONF_FILE, Entry};
pub use launcher::Launcher;
pub use process::{FLOOD_BYTES, GRACE, Output, Process};
