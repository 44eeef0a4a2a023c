//! The engine: a facade over tactics, evaluation, search and books.

pub mod book;
pub mod eval;
mod facade;
pub mod options;
pub mod search;
pub mod tactics;

pub use facade::{Balance, Engine, GameOver, Query, QueryError, Report, bench, decide::by_urgency};
#[cfg(feature = "cli")]
pub use facade::{ProofTree, decide::Turn, opening::Question, planner::Plan};
pub use options::{MAX_THREADS, OptionError, Options};
