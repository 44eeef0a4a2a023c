//! The game itself: points, rules, and a board that keeps its patterns up to date.
//!
//! [`Position`] is the checked face that users and the referee see. [`Board`] is the
//! unchecked core under it, on which the search makes and unmakes moves.

pub mod bit_list;
mod bitboard;
mod board;
mod color;
pub mod diagram;
mod foul;
mod line;
#[cfg(test)]
pub mod naive;
mod notation;
mod opening;
mod pattern;
mod point;
mod position;
mod rule;
#[cfg(feature = "serde")]
mod serialization;
mod size;
mod symmetry;
mod tables;
#[cfg(test)]
mod tests;
mod threat;
mod variant;
mod zobrist;

pub use bitboard::{Bitboard, PointList};
pub use board::Board;
pub use color::Color;
pub use line::{cell, locate};
pub use notation::{NotationError, format_moves, parse_moves};
pub use opening::{Decision, OFFER_STONES, OpeningRule, Phase, Swap2};
pub use pattern::{Pattern, Star};
pub use point::{Direction, Point};
pub use position::{IllegalMove, Outcome, Position, Setup};
pub use rule::{Rule, UnknownRule};
pub use size::{Size, SizeError};
pub use symmetry::{Canonical, Symmetry};
pub use tables::build_tables;
pub use threat::{Threat, ThreatCounts};
pub use variant::Variant;
