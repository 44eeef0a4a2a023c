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
//!
//! With no features it is the game and the engine. `records` adds `Record`, and `app` adds
//! `Engine::review`. The default, `cli`, has both.

// Each layer has parts that only the command line calls. The default build finds those that nothing does.
#![cfg_attr(all(feature = "records", not(feature = "cli")), allow(dead_code, unused_imports))]

mod engine;
mod game;
mod sys;

#[doc(hidden)]
pub mod brain;

#[cfg(feature = "records")]
mod api;
#[cfg(feature = "app")]
mod app;
#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod fuzz;
#[cfg(feature = "cli")]
mod learn;
#[cfg(feature = "app")]
mod pages;
#[cfg(feature = "records")]
mod records;

#[cfg(feature = "app")]
#[doc(hidden)]
pub use api::site;
#[cfg(feature = "records")]
pub use api::{Reading, Record, RecordError, Records, Writing};
#[cfg(feature = "app")]
pub use api::{Review, ReviewedMove};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use app::explorer::LIBRARIES;
#[doc(hidden)]
pub use engine::bench;
pub use engine::search::{
    Attack, Candidate, Defence, Limits, STACK_BYTES, Source, StopSignal, Variation,
    searching_thread,
};
pub use engine::tactics::Proof;
pub use engine::{
    Balance, Engine, GameOver, Opinion, OptionError, Options, Query, QueryError, Report, Turn,
};
pub use game::{
    Action, Color, Game, IllegalMove, NotationError, OpeningRule, Outcome, Point, Position,
    RefusedMove, Rule, Setup, Size, SizeError, Step, Swap2, UnknownRule, Variant, Zone,
    parse_moves,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use learn::bookmaker::regret;
#[cfg(feature = "records")]
pub use records::findings::{Fault, Line, Mark, Ruling, Verdict, Worth};
#[cfg(feature = "records")]
pub use records::{Format, GameResult};

#[cfg(not(feature = "cli"))]
#[doc(hidden)]
pub const LIBRARIES: brain::Libraries = brain::Libraries {};
