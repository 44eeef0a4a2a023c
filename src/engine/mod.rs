//! The engine: a facade over tactics, evaluation, search, books and the store.

pub mod book;
pub mod eval;
mod facade;
pub mod options;
pub mod search;
#[cfg(feature = "app")]
pub mod store;
pub mod tactics;

#[cfg(feature = "cli")]
pub use facade::deepening::Deepening;
pub use facade::{
    Balance, Engine, GameOver, Query, QueryError, Report, bench,
    decide::{Turn, by_urgency},
    opinion::Opinion,
};
#[cfg(feature = "app")]
pub use facade::{ProofTree, opening::Question, planner::Plan};
pub use options::{MAX_THREADS, OptionError, Options};
