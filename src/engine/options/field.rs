//! The kinds of value that an option can take.

use std::fmt;
use std::str::FromStr;

use super::Options;

/// The values that an option takes, and where they go. Its text form describes the values.
pub enum Field {
    Switch(fn(&mut Options, bool)),
    Integer(u64, u64, fn(&mut Options, u64)),
    Real(f32, f32, fn(&mut Options, f32)),
    Choice(&'static [&'static str], fn(&mut Options, usize)),
    Name(&'static str, fn(&mut Options, &str) -> Option<()>),
    File(&'static str, fn(&mut Options, &str) -> anyhow::Result<()>),
}

impl Field {
    /// The range of a number, and whether it has to be whole.
    #[cfg(feature = "cli")]
    pub fn numbers(&self) -> Option<(std::ops::RangeInclusive<f64>, bool)> {
        match *self {
            Self::Integer(low, high, _) => Some((low as f64..=high as f64, true)),
            // By way of text, so that 0.1 is not widened to a little more than 0.1.
            Self::Real(low, high, _) => {
                Some((low.to_string().parse().ok()?..=high.to_string().parse().ok()?, false))
            }
            _ => None,
        }
    }

    pub(super) fn set(&self, options: &mut Options, text: &str) -> Option<()> {
        fn within<T: FromStr + PartialOrd>(text: &str, low: T, high: T) -> Option<T> {
            text.parse().ok().filter(|value| (low..=high).contains(value))
        }
        let position = |words: &[&str]| words.iter().position(|w| w.eq_ignore_ascii_case(text));
        match *self {
            Self::Switch(set) => {
                let word = position(&["off", "on", "false", "true", "0", "1", "no", "yes"])?;
                set(options, word % 2 == 1);
            }
            Self::Integer(low, high, set) => set(options, within(text, low, high)?),
            Self::Real(low, high, set) => set(options, within(text, low, high)?),
            Self::Choice(words, set) => set(options, position(words)?),
            Self::Name(_, set) => set(options, text)?,
            Self::File(..) => return None,
        }
        Some(())
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(_) => f.write_str("on, off"),
            Self::Integer(low, u64::MAX, _) => write!(f, "{low} or more"),
            Self::Integer(low, high, _) => write!(f, "{low} to {high}"),
            Self::Real(low, high, _) => write!(f, "{low:.1} to {high:.1}"),
            Self::Choice(words, _) => f.write_str(&words.join(", ")),
            Self::Name(description, _) | Self::File(description, _) => f.write_str(description),
        }
    }
}
