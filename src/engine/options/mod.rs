//! The engine's options, and how text sets them.

mod field;
#[cfg(feature = "app")]
mod jobs;
pub mod table;
mod values;

pub use table::{MAX_THREADS, TOP_LEVEL, specs};
pub use values::{OpeningPlay, Options};

use self::field::Field;
use crate::engine::book::{BookSource, BookText};
use crate::engine::eval::net::Net;
use crate::engine::eval::{EvalSource, Outlook};
use crate::engine::search::Settings;
use crate::game::OpeningRule;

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

impl OptionError {
    fn of_file(error: anyhow::Error) -> Self {
        Self::File(format!("{error:#}"))
    }
}

impl Options {
    /// Sets one option from text. Names and words may be in any letter case.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let spec = specs().find(|spec| spec.name.eq_ignore_ascii_case(name));
        let spec = spec.ok_or_else(|| OptionError::Unknown(name.chars().take(40).collect()))?;
        if let Field::File(_, load) = spec.field
            && !value.trim().is_empty()
        {
            return load(self, value.trim()).map_err(OptionError::of_file);
        }
        spec.field.set(self, value.trim()).ok_or_else(|| OptionError::Invalid {
            name: spec.name,
            expected: spec.field.to_string(),
        })
    }

    /// Sets where the first stones may go, as the `opening` option does. The turns of Swap2 are
    /// asked for with `Engine::swap2`.
    pub fn set_opening(&mut self, opening: OpeningRule) {
        self.opening = opening.with_swap2(false);
    }

    /// Sets the opening rule to that of `variant`, unless it has none.
    pub(crate) fn follow(&mut self, variant: crate::game::Variant) {
        if variant.opening.with_swap2(false) != OpeningRule::Free {
            self.set_opening(variant.opening);
        }
    }

    /// Takes the bytes of a net's file, as the `net` option takes its name. A build for WebAssembly
    /// has no net inside, and judges by hand-scored patterns until it is given one.
    pub fn load_net(&mut self, bytes: &[u8]) -> Result<(), OptionError> {
        let net = Net::decode(bytes).map_err(OptionError::of_file)?;
        self.eval_source = EvalSource::Net(net.into());
        Ok(())
    }

    /// Takes the bytes of a book's file, as the `book` option takes its name.
    pub fn load_book(&mut self, bytes: &[u8]) -> Result<(), OptionError> {
        let book = BookText::decode(bytes).map_err(OptionError::of_file)?;
        self.books = BookSource::Only(book.into());
        Ok(())
    }

    /// Sets one option from `name=value` or `name value`. The value may be in quotes.
    pub(crate) fn assign(&mut self, text: &str) -> Result<(), OptionError> {
        let (name, value) = split_assignment(text);
        self.set(name, value)
    }
}

fn split_assignment(text: &str) -> (&str, &str) {
    let is_separator = |c: char| c == '=' || c.is_whitespace();
    let (name, value) = text.split_once(is_separator).unwrap_or((text, ""));
    (name, value.trim_start_matches(is_separator).trim_matches('"'))
}

impl Default for Options {
    fn default() -> Self {
        let mut options = Self {
            search: Settings::default(),
            eval_source: EvalSource::default(),
            outlook: Outlook::Plain,
            books: BookSource::default(),
            #[cfg(feature = "app")]
            store: None,
            reads_store: true,
            writes_store: true,
            allows_avx2: false,
            allows_avx512: false,
            opening: OpeningRule::Free,
            opening_play: OpeningPlay::Minimax,
            memory_mb: 0,
            threads: 0,
            level: 0,
            ponders: false,
            is_uci_like: false,
        };
        // The log is the whole process's, and stays where it has been sent.
        for spec in specs().filter(|spec| spec.name != "log") {
            options.set(spec.name, spec.default).expect("every default is in range");
        }
        options
    }
}
