//! Options as the command line's jobs take them, and keep them for a rerun.

use anyhow::Result;

use super::{Options, split_assignment};
use crate::engine::book::BookSource;
use crate::engine::eval::EvalSource;
use crate::game::Variant;
use crate::sys::files::checksum;
use crate::sys::recipe::Rerun;

/// Options that suit a job to its machine, and those whose files count, whatever their paths.
const MAY_CHANGE: [&str; 8] =
    ["thread_num", "memory", "pondering", "move_overhead", "avx2", "avx512", "net", "book"];

impl Options {
    /// The options for `variant`, with `assignments` on top.
    pub(crate) fn chosen(variant: Variant, assignments: &[String]) -> Result<Self> {
        let mut options = Self { opening: variant.opening.with_swap2(false), ..Self::default() };
        assignments.iter().try_for_each(|assignment| options.assign(assignment))?;
        Ok(options)
    }

    /// The options that a job began with, and those that are `given` now.
    pub(crate) fn resumed(given: &[String], rerun: &mut Rerun) -> Result<Self> {
        let pairs = given.iter().map(|text| split_assignment(text));
        let pairs = pairs.map(|(name, value)| (name.to_ascii_lowercase(), value.to_owned()));
        // A file, which may be someone else's, must not decide where Mizi writes.
        let is_kept = |name: &str| !["log", "store"].contains(&name);
        rerun.recipe.options.iter_mut().for_each(|held| held.retain(|name, _| is_kept(name)));
        let pairs = pairs.filter(|(name, _)| is_kept(name));
        rerun.options(pairs.collect(), |name| MAY_CHANGE.contains(&name));
        let options = Self::chosen(Variant::default(), &rerun.recipe.assignments())?;
        let short = |checksum: u64| format!("{:08x}", checksum as u32);
        let mut net = options.eval_source.net().map_or("off".to_owned(), |it| short(it.checksum));
        if let EvalSource::ShippedNet = options.eval_source {
            rerun.built_in("the shipped net", std::mem::replace(&mut net, "shipped".to_owned()));
        }
        let book = match &options.books {
            BookSource::Shipped => "shipped",
            BookSource::Only(book) => &short(checksum(book.text.as_bytes())),
            BookSource::Empty => "off",
        };
        rerun.input("the net", net);
        rerun.input("the book", book);
        Ok(options)
    }

    /// For many short games at once: tables no larger than searches of `nodes` can fill, as they
    /// are new for each game, and one thread, as each thread plays games of its own.
    pub(crate) fn with_small_tables(&self, nodes: u64) -> Self {
        Self { threads: 1, memory_mb: self.memory_mb.min(1 + nodes / 4000), ..self.clone() }
    }
}
