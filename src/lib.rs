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

mod engine;
mod game;
mod sys;

#[doc(hidden)]
pub mod brain;

#[cfg(feature = "cli")]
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
#[cfg(feature = "cli")]
mod pages;
#[cfg(feature = "cli")]
mod records;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use app::explorer::LIBRARIES;
pub use engine::search::{Attack, Candidate, Defence, Limits, Source, StopSignal, Variation};
pub use engine::tactics::Proof;
pub use engine::{
    Balance, Engine, GameOver, Opinion, OptionError, Options, Query, QueryError, Report,
};
pub use game::{
    Action, Color, Game, IllegalMove, NotationError, OpeningRule, Outcome, Point, Position,
    RefusedMove, Rule, Setup, Size, SizeError, Step, Swap2, UnknownRule, Variant, Zone,
    parse_moves,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use learn::bookmaker::regret;

#[cfg(not(feature = "cli"))]
#[doc(hidden)]
pub const LIBRARIES: brain::Libraries = brain::Libraries {};
