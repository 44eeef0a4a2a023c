//! Puzzles: proved wins that have one first move, found in games and posed to a person.

mod finder;
mod puzzle;
#[cfg(test)]
mod tests;
mod trial;

pub use finder::Finder;
pub use puzzle::{GRADES, Posed, SHIPPED};
pub use trial::{Aim, Tried, judge};
