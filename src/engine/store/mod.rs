//! A store of positions, which outlasts the process: Mizi's proofs and estimates, what other programs
//! claim, people's notes, and the games that came that way.

mod backend;
mod backup;
mod claim;
mod entry;
mod games;
mod handle;
#[cfg(feature = "cli")]
mod kind;
#[cfg(feature = "cli")]
mod sqlite;
mod subtree;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
pub mod yixin;

pub use backend::{Backend, Busy};
pub use backup::proved_at;
pub use claim::Claim;
pub use entry::{Entry, Estimate, Proved};
pub use games::{Facts, Listing, NewGame, Tally};
pub use handle::{Branch, Page, Patience, Store};
#[cfg(feature = "cli")]
pub use kind::FileKind;
#[cfg(feature = "cli")]
pub use sqlite::Sqlite;
pub use subtree::{Subtree, Visit, prune};
