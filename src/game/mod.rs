//! The game itself: points, rules, and a board that keeps its patterns up to date.
//!
//! A [`Game`] is a list of actions under an opening rule, and its [`Position`] checks each stone.
//! [`Board`] is the unchecked core under that, on which the search makes and unmakes moves.

mod action;
pub mod bit_list;
mod bitboard;
mod board;
mod clock;
mod color;
#[cfg(feature = "records")]
pub mod diagram;
mod foul;
#[cfg(feature = "records")]
mod key;
mod line;
#[cfg(test)]
pub mod naive;
mod notation;
#[cfg(feature = "records")]
mod opening_name;
mod opening_rule;
mod pattern;
mod point;
mod position;
mod rule;
mod sequence;
#[cfg(test)]
mod sequence_tests;
#[cfg(feature = "serde")]
mod serialization;
mod size;
mod step;
mod swap2;
mod symmetry;
mod tables;
#[cfg(test)]
mod tests;
mod threat;
mod variant;
mod zobrist;

pub use action::Action;
pub use bitboard::{Bitboard, PointList};
pub use board::Board;
pub use clock::Clock;
#[cfg(feature = "records")]
pub use clock::Overtime;
pub use color::Color;
#[cfg(feature = "records")]
pub use key::Key;
pub use line::{cell, locate};
pub use notation::{NotationError, format_moves, parse_moves};
#[cfg(feature = "records")]
pub use opening_name::opening_name;
pub use opening_rule::{OFFER_STONES, OpeningRule};
pub use pattern::{Pattern, Star};
pub use point::{Direction, Point};
pub use position::{IllegalMove, Outcome, Position, Setup};
pub use rule::{Rule, UnknownRule};
pub use sequence::Game;
pub use size::{Size, SizeError};
pub use step::{RefusedMove, Step, Steps, Zone};
pub use swap2::Swap2;
pub use symmetry::{Canonical, Symmetry, is_same_shape};
pub use tables::build_tables;
pub use threat::{Threat, ThreatCounts};
pub use variant::Variant;
