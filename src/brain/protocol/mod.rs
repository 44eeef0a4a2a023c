//! Piskvork's protocol, Yixin-Board's dialect of it, and GTP: text to typed commands and back.

pub mod actions;
mod command;
#[cfg(feature = "cli")]
pub mod gtp;
mod lines;
mod parser;
mod reply;

pub use command::{Command, Dialect, Info, Owner, Xy};
pub use lines::{LineReader, RawLine};
pub use parser::Parser;
pub use reply::{Reply, win_rate_of};
