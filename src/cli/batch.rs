//! Many games at once, from files, folders and collections. A bad one does not cost the rest.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::messages::{complain, tell};
use crate::engine::search::StopSignal;
use crate::records::{Hints, Notes, Record, Source};

/// Those that are taken from a folder. Of files that differ only in these, as an event's games do,
/// it takes the first.
const EXTENSIONS: [&str; 11] =
    ["sgf", "psq", "rec", "sav", "lib", "pos", "bdt", "rif", "xml", "gz", "txt"];
const MOST_NAMED: usize = 10;

#[derive(Default)]
pub struct Batch {
    bad: usize,
}

/// Ends the reading of a source, and is no fault of that.
#[derive(Debug, thiserror::Error)]
#[error("ended")]
struct Ended;

pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Batch {
    /// As [`Source::all`], with the records in each folder, at any depth, in its place.
    pub fn sources(arguments: &[String]) -> Result<Vec<Source>> {
        if !arguments.iter().any(|it| Path::new(it).is_dir()) {
            return Ok(Source::all(arguments));
        }
        let mut sources = Vec::new();
        for path in arguments.iter().map(Path::new) {
            let found = if path.is_dir() { records_in(path)? } else { vec![path.to_owned()] };
            ensure!(!found.is_empty(), "there is no game record in {}", path.display());
            let source = |path: PathBuf| {
                if path == Path::new("-") { Source::Stdin } else { Source::File(path) }
            };
            sources.extend(found.into_iter().map(source));
        }
        Ok(sources)
    }

    /// Reports a fault, and counts it.
    pub fn attempt<T>(&mut self, result: Result<T>) -> Option<T> {
        let report = |error: &anyhow::Error| {
            self.bad += 1;
            (self.bad <= MOST_NAMED).then(|| complain(error));
        };
        result.inspect_err(report).ok()
    }

    /// Hands `visit` each game of `source` with its number, or only game `wanted`. Its inner error is a
    /// fault of that game alone, and its outer one ends the batch.
    pub fn read(
        &mut self,
        source: &Source,
        wanted: Option<usize>,
        hints: Hints,
        stop: &StopSignal,
        mut visit: impl FnMut(Record, usize) -> Result<Result<()>>,
    ) -> Result<()> {
        let (mut notes, mut number, mut fatal) = (Notes::default(), 0, None);
        let read = source.read_each(hints, &mut notes, |record| {
            number += 1;
            if wanted.is_none_or(|it| it == number) {
                match record.map_or_else(|bad| Ok(Err(bad)), |it| visit(it, number)) {
                    Ok(done) => {
                        _ = self.attempt(done.map_err(|bad| source.locate(bad, number, number)))
                    }
                    Err(error) => fatal = Some(error),
                }
            }
            if fatal.is_some() || stop.is_stopped() { Err(Ended.into()) } else { Ok(()) }
        });
        notes.iter().for_each(|note| tell(format!("{source}: {note}")));
        if !read.as_ref().is_err_and(|error| error.is::<Ended>()) {
            let missing = wanted.filter(|&it| it == 0 || it > number);
            let missing =
                missing.map(|it| anyhow::anyhow!("there is no game {it}: {source} has {number}"));
            self.attempt(read.and(missing.map_or(Ok(()), Err)));
        }
        fatal.map_or(Ok(()), Err)
    }

    pub fn check(&self) -> Result<()> {
        ensure!(self.bad == 0, "{} of the games or files could not be used", self.bad);
        Ok(())
    }
}

fn records_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found: BTreeMap<PathBuf, (usize, PathBuf)> = BTreeMap::new();
    let is_hidden = |it: &walkdir::DirEntry| {
        it.depth() > 0 && it.file_name().to_string_lossy().starts_with('.')
    };
    for entry in walkdir::WalkDir::new(folder).into_iter().filter_entry(|it| !is_hidden(it)) {
        let path = entry.with_context(|| format!("cannot read {}", folder.display()))?.into_path();
        let is_its = |it: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it));
        if let Some(rank) = EXTENSIONS.iter().position(is_its).filter(|_| path.is_file()) {
            let best = found.entry(path.with_extension("")).or_insert((rank, path.clone()));
            *best = best.clone().min((rank, path));
        }
    }
    let (texts, records): (Vec<_>, Vec<_>) =
        found.into_values().partition(|it| EXTENSIONS[it.0] == "txt");
    // Beside other records, a text is more likely a report or a note than a game.
    Ok(if records.is_empty() { texts } else { records }.into_iter().map(|it| it.1).collect())
}
