//! Matches and tournaments among Piskvork-protocol brains.
//!
//! An [`Event`] fixes a schedule. [`run`] plays whatever part of it a [`Folder`] does not hold
//! yet, so starting, resuming and sharding are one operation, and all results come from the folder.

pub mod as_text;
mod brain;
pub mod config;
mod event;
mod folder;
mod game;
mod group;
pub mod openings;
mod process;
mod ratings;
mod referee;
pub mod report;
mod runner;
mod schedule;
mod sprt;
mod standings;

pub use as_text::Scalar;
pub use event::{Event, Layout};
pub use folder::Folder;
pub use ratings::{Elo, Pentanomial, difference};
pub use runner::{Plan, check_commands, run};
pub use schedule::Shard;
pub use sprt::Sprt;
pub use standings::Standings;
