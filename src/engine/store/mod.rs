//! A store of positions, which outlasts the process: Mizi's proofs and estimates, what other programs
//! claim, people's notes, and the games that came that way.

mod backend;
mod backup;
mod claim;
mod entry;
mod games;
mod handle;
mod kind;
mod sqlite;
mod subtree;
#[cfg(test)]
mod tests;
pub mod yixin;

pub use backend::{Backend, Busy};
pub use backup::proved_at;
pub use claim::Claim;
pub use entry::{Entry, Estimate, Proved};
pub use games::{Facts, Listing, NewGame, Tally};
pub use handle::{Branch, Page, Patience, Store};
pub use kind::FileKind;
pub use sqlite::Sqlite;
pub use subtree::{Subtree, Visit, prune};
