//! Game records and opening files, in the formats that Gomoku programs exchange.
//!
//! Every format is read into a [`Record`], which is compact and holds SGF properties. A [`MainLine`]
//! is the typed view of its first branch, from which positions are replayed. To be edited or
//! annotated, it becomes a [`study::Study`].

pub mod decisions;
mod dropped;
mod export;
pub mod findings;
mod formats;
mod hints;
mod main_line;
mod opening_replay;
pub mod openings;
pub mod played;
pub mod points;
mod reader;
mod record;
mod result;
pub mod rule_name;
pub mod saved;
mod sgf;
mod source;
pub mod study;
mod terms;
#[cfg(test)]
mod tests;
pub mod tree;

pub use export::Writer;
pub use formats::Format;
pub use formats::move_text::parse_points;
pub use formats::puzzle::Puzzle;
pub use hints::{Hints, Notes};
pub use main_line::{Entry, GameInfo, MainLine};
pub use reader::{Origin, parse, read_own};
pub use record::Record;
pub use result::{GameResult, WonBy};
pub use source::{Source, limit_of};
pub use terms::{Basis, Terms};
