//! The engine's options, and how text sets them.

mod table;

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

pub use table::{MAX_THREADS, OPTIONS};

use crate::book::{Book, BookSource};
use crate::eval::net::Net;
use crate::eval::{EvalSource, Evaluator};
use crate::game::{OpeningRule, Variant};
use crate::search::Settings;

/// The engine's options. `mizi options` lists their names and values.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) search: Settings,
    pub(crate) eval_source: EvalSource,
    pub(crate) books: BookSource,
    pub(crate) allows_avx2: bool,
    pub(crate) opening: OpeningRule,
    pub(crate) memory_mb: u64,
    pub(crate) threads: usize,
    pub(crate) ponders: bool,
    /// Whether the brain reports as it thinks, in the lines that Rapfi's clients read.
    pub(crate) is_uci_like: bool,
    /// Where the brain sends its log: `off`, `debug` or a path.
    pub(crate) log: String,
}

/// Why an option was not set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("there is no option {0:?}")]
    Unknown(String),
    /// The option does not take the value given.
    #[error("option {name} takes {expected}")]
    Invalid {
        /// The option.
        name: &'static str,
        /// The values that it takes.
        expected: String,
    },
    /// The option names a file that cannot be used, for this reason.
    #[error("{0}")]
    File(String),
}

impl Options {
    /// Sets one option from text. Names and words may be in any letter case.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let spec = OPTIONS.iter().find(|spec| spec.name.eq_ignore_ascii_case(name));
        let spec = spec.ok_or_else(|| OptionError::Unknown(name.chars().take(40).collect()))?;
        if let Field::File(_, load) = spec.field
            && !value.trim().is_empty()
        {
            return load(self, value.trim())
                .map_err(|error| OptionError::File(format!("{error:#}")));
        }
        spec.field.set(self, value.trim()).ok_or_else(|| OptionError::Invalid {
            name: spec.name,
            expected: spec.field.to_string(),
        })
    }

    /// Sets one option from `name=value` or `name value`. The value may be in quotes.
    pub(crate) fn assign(&mut self, text: &str) -> Result<(), OptionError> {
        let is_separator = |c: char| c == '=' || c.is_whitespace();
        let (name, value) = text.split_once(is_separator).unwrap_or((text, ""));
        self.set(name, value.trim_start_matches(is_separator).trim_matches('"'))
    }

    pub(crate) fn for_variant(variant: Variant) -> Self {
        Self { opening: variant.opening.with_swap2(false), ..Self::default() }
    }

    /// For many short games at once: tables no larger than searches of `nodes` can fill, as they
    /// are new for each game, and one thread, as each thread plays games of its own.
    pub(crate) fn with_small_tables(&self, nodes: u64) -> Self {
        Self { threads: 1, memory_mb: self.memory_mb.min(1 + nodes / 4000), ..self.clone() }
    }

    pub(crate) fn evaluator(&self) -> Evaluator {
        Evaluator::new(&self.eval_source, self.allows_avx2)
    }

    fn set_net(&mut self, text: &str) -> anyhow::Result<()> {
        self.eval_source = match text.to_ascii_lowercase().as_str() {
            "shipped" => EvalSource::ShippedNet,
            "off" => EvalSource::Patterns,
            _ => EvalSource::Net(Arc::new(Net::read(&locate(text))?)),
        };
        Ok(())
    }

    fn set_book(&mut self, text: &str) -> anyhow::Result<()> {
        self.books = match text.to_ascii_lowercase().as_str() {
            "shipped" => BookSource::Shipped,
            "off" => BookSource::Empty,
            _ => BookSource::Only(Arc::new(Book::read(&locate(text))?)),
        };
        Ok(())
    }
}

/// A manager may start the brain in any folder, so a file is looked for beside the program too.
fn locate(name: &str) -> PathBuf {
    let beside = std::env::current_exe().unwrap_or_default().with_file_name(name);
    let given = PathBuf::from(name);
    if !given.exists() && beside.exists() { beside } else { given }
}

impl Default for Options {
    fn default() -> Self {
        let mut options = Self {
            search: Settings::default(),
            eval_source: EvalSource::default(),
            books: BookSource::default(),
            allows_avx2: false,
            opening: OpeningRule::Free,
            memory_mb: 0,
            threads: 0,
            ponders: false,
            is_uci_like: false,
            log: String::new(),
        };
        for spec in OPTIONS {
            options.set(spec.name, spec.default).expect("every default is in range");
        }
        options
    }
}

pub struct Spec {
    pub name: &'static str,
    pub default: &'static str,
    pub field: Field,
    pub help: &'static str,
}

/// The values that an option takes, and where they go. Its text form describes the values.
pub enum Field {
    Switch(fn(&mut Options, bool)),
    Integer(u64, u64, fn(&mut Options, u64)),
    Real(f32, f32, fn(&mut Options, f32)),
    Choice(&'static [&'static str], fn(&mut Options, usize)),
    Text(&'static str, fn(&mut Options, &str)),
    File(&'static str, fn(&mut Options, &str) -> anyhow::Result<()>),
}

impl Field {
    /// The range of a number, and whether it has to be whole.
    pub fn numbers(&self) -> Option<(RangeInclusive<f64>, bool)> {
        match *self {
            Self::Integer(low, high, _) => Some((low as f64..=high as f64, true)),
            // By way of text, so that 0.1 is not widened to a little more than 0.1.
            Self::Real(low, high, _) => {
                Some((low.to_string().parse().ok()?..=high.to_string().parse().ok()?, false))
            }
            _ => None,
        }
    }

    fn set(&self, options: &mut Options, text: &str) -> Option<()> {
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
            Self::Text(_, set) => set(options, Some(text).filter(|text| !text.is_empty())?),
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
            Self::Text(description, _) | Self::File(description, _) => f.write_str(description),
        }
    }
}
