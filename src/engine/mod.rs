//! The engine: a facade over tactics, evaluation, search, books and the store.

pub mod book;
pub mod eval;
mod facade;
pub mod options;
pub mod search;
#[cfg(feature = "cli")]
pub mod store;
pub mod tactics;

pub use facade::{
    Balance, Engine, GameOver, Query, QueryError, Report, bench, decide::by_urgency,
    opinion::Opinion,
};
#[cfg(feature = "cli")]
pub use facade::{ProofTree, decide::Turn, deepening::Deepening, opening::Question, planner::Plan};
pub use options::{MAX_THREADS, OptionError, Options};
