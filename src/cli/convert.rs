//! `mizi convert`: game records from one format to another.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::args::{OutputArgs, write_records};
use super::messages::tell;
use super::position::{ReadArgs, terms};
use crate::game::{Size, Variant};
use crate::records::{Dropped, Format, Notes, Record, Source, limit_of};
use crate::sys::files::Output;

const NOTES: &str = "\
It reads SGF, Piskvork's psq and rec, Yixin-Board's sav and pos, RenLib's lib, PlayOK's text, C5
contest records, renju.net's XML, Mizi's own games, moves such as h8i9, and Gomocup's offsets.
If --out is a folder, each input gets a file in it. Otherwise all the games make one collection.

Examples:
  mizi convert game.psq --to sgf
  mizi convert games/*.psq --to sgf --out all.sgf
  mizi convert openings.txt --size 20 --to pos";
/// The most games that are named when they are skipped.
const MAX_NAMED: usize = 10;

/// Convert game records or opening files.
#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// Files, - for stdin, or pasted moves.
    #[arg(required = true, value_name = "FILE")]
    sources: Vec<String>,
    /// The format to write. Only SGF holds everything; what another drops is listed on stderr.
    #[arg(long, value_enum, ignore_case = true)]
    to: Format,
    /// Convert only this game of each file, from 1.
    #[arg(long, value_name = "N")]
    game: Option<usize>,
    /// Leave out a game that cannot be read or written, instead of stopping.
    #[arg(long)]
    skip_bad: bool,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

/// What has been converted so far.
#[derive(Default)]
struct Conversion {
    text: String,
    /// Where each game ends in the text, for a format whose files hold one.
    ends: Vec<usize>,
    games: usize,
    skipped: usize,
    terms: HashSet<(Option<Variant>, Size)>,
    dropped: Dropped,
    is_forced: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (sources, format) = (Source::all(&args.sources), args.to);
    let inputs: Vec<&Path> = sources.iter().filter_map(Source::path).collect();
    let mut done = Conversion { is_forced: args.output.force, ..Conversion::default() };
    if let Some(folder) = args.output.out.as_ref().filter(|path| path.is_dir()) {
        let mut files = Vec::new();
        for source in &sources {
            args.convert(source, &mut done)?;
            files.extend(done.take_files(source, folder, format));
        }
        write_all(&files, &inputs, args.output.force)?;
    } else {
        let output = args.output.claim(&inputs)?;
        sources.iter().try_for_each(|source| args.convert(source, &mut done))?;
        ensure!(
            format != Format::Psq || done.games == 1,
            "there are {} games and a psq file holds one: choose it with --game, \
             or give a folder as --out",
            done.games,
        );
        write_records(output.as_ref(), &done.text)?;
    }
    done.report(format);
    Ok(())
}

impl Args {
    fn convert(&self, source: &Source, done: &mut Conversion) -> Result<()> {
        let (assumed, format, mut notes) = (self.read.assumed(), self.to, Notes::default());
        if let Some(number) = self.game {
            let (record, count) = source.read_one(number, assumed, &mut notes)?;
            done.add(&record, format).map_err(|error| source.locate(error, number, count))?;
        } else {
            let (mut count, mut first_fault) = (0, None);
            source.read_each(assumed, &mut notes, |record| {
                count += 1;
                let Err(error) = record.and_then(|record| done.add(&record, format)) else {
                    return Ok(());
                };
                done.skipped += 1;
                if !self.skip_bad {
                    first_fault.get_or_insert((error, count));
                } else if done.skipped <= MAX_NAMED {
                    tell(format!("{source}: skipping game {count}: {error:#}"));
                }
                Ok(())
            })?;
            if let Some((error, number)) = first_fault {
                if count > 1 {
                    let bad = done.skipped;
                    tell(format!("{bad} of {count} games are bad; --skip-bad leaves them out."));
                }
                return Err(source.locate(error, number, count));
            }
        }
        notes.iter().for_each(|note| tell(format!("{source}: {note}")));
        Ok(())
    }
}

impl Conversion {
    fn add(&mut self, record: &Record, format: Format) -> Result<()> {
        let names = ["PB", "PW"].map(|name| record.tree.find(name).unwrap_or_default());
        let has_text = format == Format::Sgf
            || (format == Format::Psq && !names.iter().all(|it| it.is_ascii()));
        if has_text && !self.is_forced {
            record.check_text()?;
        }
        record.write(format, &mut self.text, &mut self.dropped)?;
        self.ends.extend((format == Format::Psq).then_some(self.text.len()));
        self.terms.insert((record.variant(), record.size));
        self.games += 1;
        Ok(())
    }

    /// The text so far, as files in `folder` that are named after `source`.
    fn take_files(
        &mut self,
        source: &Source,
        folder: &Path,
        format: Format,
    ) -> Vec<(PathBuf, String)> {
        let stem = match source {
            Source::File(path) => path.file_stem().unwrap_or_default().to_string_lossy(),
            _ => "game".into(),
        };
        let path = |suffix: &str| folder.join(format!("{stem}{suffix}.{}", format.extension()));
        let (text, ends) = (std::mem::take(&mut self.text), std::mem::take(&mut self.ends));
        if ends.len() <= 1 {
            return Vec::from_iter((!text.is_empty()).then(|| (path(""), text)));
        }
        let spans = [0].iter().chain(&ends).zip(&ends);
        let file =
            |(number, (&start, &end))| (path(&format!("-{number}")), text[start..end].to_owned());
        (1..).zip(spans).map(file).collect()
    }

    fn report(&self, format: Format) {
        let describe = |&(variant, size)| match variant {
            None => format!("no rule given, {size}"),
            Some(_) => terms(variant, size),
        };
        let kinds: BTreeSet<String> = self.terms.iter().map(describe).collect();
        let games =
            if self.games == 1 { "1 game".to_owned() } else { format!("{} games", self.games) };
        let skipped = (self.skipped > 0).then(|| format!(", and {} skipped", self.skipped));
        let skipped = skipped.unwrap_or_default();
        tell(format!("{games}{skipped}: {}.", Vec::from_iter(kinds).join("; ")));
        if !self.dropped.is_empty() {
            let name = format!("{format:?}").to_lowercase();
            tell(format!("For {name}: {}. SGF keeps everything.", self.dropped));
        }
    }
}

/// Writes none of the files unless all of them can be.
fn write_all(files: &[(PathBuf, String)], inputs: &[&Path], is_forced: bool) -> Result<()> {
    let inputs: HashSet<PathBuf> = inputs.iter().flat_map(|path| path.canonicalize()).collect();
    let claim = |path: &Path| {
        Output::claim(path, path.canonicalize().ok().filter(|it| inputs.contains(it)), is_forced)
    };
    let mut names = HashSet::new();
    for (path, text) in files {
        ensure!(names.insert(path), "two inputs would both be written to {}", path.display());
        claim(path)?.check(text.as_bytes(), limit_of(Some(path)))?;
    }
    files.iter().try_for_each(|(path, text)| write_records(Some(&claim(path)?), text))
}
