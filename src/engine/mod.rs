//! The engine: a facade over tactics, evaluation, search and books.

pub mod book;
pub mod eval;
mod facade;
mod options;
pub mod search;
pub mod tactics;

pub use facade::{Balance, Engine, GameOver, ProofTree, Query, QueryError, Report, bench};
pub use options::{MAX_THREADS, OPTION_GROUPS, OptionError, Options, Spec, specs};
