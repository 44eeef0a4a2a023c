//! A Gomoku, Renju and Caro engine.
//!
//! ```
//! use mizi::{Engine, Limits, Position, Rule, Size};
//!
//! let moves = mizi::parse_moves("h8 a1 i8 c1 j8 e1")?;
//! let position = Position::from_moves(Rule::Freestyle, Size::square(15)?, &moves)?;
//! let report = Engine::default().search(&position, &Limits::default().nodes(100_000))?;
//! assert_eq!(report.best().proof, Some(mizi::Proof::Win(3)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Without the command line, the helpers that only it calls go unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The layers, from the bottom. Each imports only from those before it, so keep the blank lines
// that stop rustfmt from sorting them.
mod files;

mod memory;

mod game;

mod tactics;

mod eval;

mod search;

mod book;

mod engine;

mod protocol;

#[doc(hidden)]
pub mod brain;

#[cfg(feature = "cli")]
mod records;

#[cfg(feature = "cli")]
mod jobs;

#[cfg(feature = "cli")]
mod stats;

#[cfg(feature = "cli")]
mod openings;

#[cfg(feature = "cli")]
mod pages;

#[cfg(feature = "cli")]
mod arena;

#[cfg(feature = "cli")]
mod learn;

#[cfg(feature = "cli")]
mod bookmaker;

#[cfg(feature = "cli")]
mod tune;

#[cfg(feature = "cli")]
mod review;

#[cfg(feature = "cli")]
mod table;

#[cfg(feature = "cli")]
mod web;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod fuzz;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use bookmaker::regret;
pub use engine::{Balance, Engine, GameOver, OptionError, Options, Query, QueryError, Report};
pub use game::{
    Color, IllegalMove, NotationError, OpeningRule, Outcome, Point, Position, Rule, Setup, Size,
    SizeError, Swap2, UnknownRule, parse_moves,
};
pub use search::{Attack, Candidate, Defence, Limits, Source, StopSignal, Variation};
pub use tactics::Proof;
