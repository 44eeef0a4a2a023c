//! The options' values, as the engine reads them.

use std::path::PathBuf;
use std::sync::Arc;

use crate::engine::book::{BookSource, BookText};
use crate::engine::eval::net::Net;
use crate::engine::eval::{EvalSource, Evaluator, InstructionSet, Outlook};
use crate::engine::search::Settings;
#[cfg(feature = "app")]
use crate::engine::store::Store;
use crate::game::OpeningRule;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OpeningPlay {
    Minimax,
    Greedy,
    Random,
}

/// The engine's options. `mizi options` lists their names and values.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) search: Settings,
    pub(crate) eval_source: EvalSource,
    pub(crate) outlook: Outlook,
    pub(crate) books: BookSource,
    #[cfg(feature = "app")]
    pub(crate) store: Option<Store>,
    /// Yixin-Board has a switch for each.
    pub(crate) reads_store: bool,
    pub(crate) writes_store: bool,
    pub(crate) allows_avx2: bool,
    pub(crate) allows_avx512: bool,
    pub(crate) opening: OpeningRule,
    pub(crate) opening_play: OpeningPlay,
    pub(crate) memory_mb: u64,
    pub(crate) threads: usize,
    pub(crate) level: u8,
    pub(crate) ponders: bool,
    /// Whether the brain reports as it thinks, in the lines that Rapfi's clients read.
    pub(crate) is_uci_like: bool,
}

impl Options {
    /// The memory of the files that the options have loaded.
    pub(crate) fn loaded_bytes(&self) -> u64 {
        let net = if let EvalSource::Net(net) = &self.eval_source { net.bytes } else { 0 };
        (net + if let BookSource::Only(book) = &self.books { book.bytes() } else { 0 }) as u64
    }

    pub(crate) fn evaluator(&self) -> Evaluator {
        Evaluator::new(&self.eval_source, self.outlook, self.widest_instructions())
    }

    pub(crate) fn widest_instructions(&self) -> InstructionSet {
        match (self.allows_avx2, self.allows_avx512) {
            (false, _) => InstructionSet::Portable,
            (true, false) => InstructionSet::Avx2,
            (true, true) => InstructionSet::Avx512,
        }
    }

    pub(super) fn set_net(&mut self, text: &str) -> anyhow::Result<()> {
        self.eval_source = match text.to_ascii_lowercase().as_str() {
            "shipped" => EvalSource::ShippedNet,
            "off" => EvalSource::Patterns,
            _ => EvalSource::Net(Arc::new(Net::read(&locate(text))?)),
        };
        Ok(())
    }

    pub(super) fn set_store(&mut self, text: &str) -> anyhow::Result<()> {
        let path = (!text.eq_ignore_ascii_case("off")).then(|| locate(text));
        #[cfg(feature = "cli")]
        {
            use crate::engine::store::Sqlite;
            self.store = path.map(|path| Sqlite::open(&path)).transpose()?.map(Store::new);
        }
        #[cfg(not(feature = "cli"))]
        anyhow::ensure!(path.is_none(), "this build of Mizi has no store");
        Ok(())
    }

    pub(super) fn set_book(&mut self, text: &str) -> anyhow::Result<()> {
        self.books = match text.to_ascii_lowercase().as_str() {
            "shipped" => BookSource::Shipped,
            "off" => BookSource::Empty,
            _ => BookSource::Only(Arc::new(BookText::read(&locate(text))?)),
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
