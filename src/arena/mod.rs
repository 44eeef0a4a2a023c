//! Matches and tournaments among Piskvork-protocol brains.
//!
//! An [`Event`] fixes a schedule. [`run`] plays whatever part of it a [`Folder`] does not hold
//! yet, so starting, resuming and sharding are one operation, and all results come from the folder.

mod brain;
pub mod config;
mod event;
mod folder;
mod game;
mod group;
mod process;
mod referee;
pub mod report;
mod runner;
mod schedule;
mod standings;

pub use event::{Event, Layout};
pub use folder::Folder;
pub use runner::{Plan, check_commands, run};
pub use standings::Standings;
