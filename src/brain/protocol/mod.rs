//! Piskvork's protocol, Yixin-Board's dialect of it, and GTP: text to typed commands and back.

pub mod actions;
mod command;
mod database;
#[cfg(feature = "cli")]
pub mod gtp;
mod lines;
mod parser;
mod reply;
mod xy;

pub use command::{Command, Dialect, Info, Owner};
#[cfg(feature = "cli")]
pub use database::Filter;
pub use database::{AtPosition, OnFile};
pub use lines::{LineReader, RawLine};
pub use parser::Parser;
pub use reply::{Reply, win_rate_of};
pub use xy::Xy;
