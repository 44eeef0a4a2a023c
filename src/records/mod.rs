//! Game records and opening files, in the formats that Gomoku programs exchange.
//!
//! Every format is read into a [`Record`], whose [`Tree`] holds SGF properties. A [`MainLine`] is
//! the typed view of a record's first branch, from which positions are replayed.

mod annotate;
mod assumed;
mod export;
mod formats;
mod main_line;
pub mod openings;
pub mod played;
pub mod points;
mod reader;
mod record;
mod result;
pub mod rule_name;
mod sgf;
mod source;
pub mod study;
#[cfg(test)]
mod tests;
pub mod tree;

pub use annotate::{Annotation, Branch};
pub use assumed::{Assumed, Notes};
pub use export::{Dropped, Format};
pub use formats::mizi_json::{SavedGame, Terms};
pub use formats::move_text::parse_points;
pub use main_line::{Entry, GameInfo, MainLine};
pub use reader::{Origin, parse};
pub use record::{Record, time_in};
pub use result::{GameResult, WonBy};
pub use source::{Source, limit_of};
