//! Matches and tournaments among Piskvork-protocol brains.
//!
//! An [`Event`] fixes a schedule. [`run`] plays whatever part of it a [`Folder`] does not hold
//! yet, so starting, resuming, amending and sharding are one operation, and all results come from
//! the folder.

mod amend;
mod brain;
mod chatter;
pub mod check;
pub mod config;
mod event;
mod evidence;
mod folder;
mod host;
pub mod jobs;
mod live;
mod merge;
mod names;
pub mod openings;
mod ranking;
mod referee;
pub mod report;
mod runner;
mod schedule;
mod stall;
mod standings;
pub mod stats;
mod transcript;
mod versions;

pub use amend::Consent;
pub use event::{Event, Layout};
pub use folder::Folder;
pub use host::{Entry, Launcher};
pub use merge::merge;
pub use referee::Venue;
pub use runner::{Plan, Progress, run};
pub use schedule::Fixture;
pub use standings::Standings;
