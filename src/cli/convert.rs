//! `mizi convert`: game records from one format to another.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use encoding_rs::Encoding;

use super::args::{OutputArgs, write_records};
use super::batch::counted;
use super::messages::tell;
use super::position::{ReadArgs, encoding_named};
use crate::records::{Format, Notes, Record, Source, Terms, Writer, limit_of};
use crate::sys::files::Output;

const NOTES: &str = "\
It reads SGF, Piskvork's psq and rec, Yixin-Board's sav, RenLib's lib, pos and bdt, PlayOK's text,
C5 contest records, renju.net's XML, Mizi's own games, moves such as h8i9, and Gomocup's offsets.
Any of them may be in gzip.
If --out is a folder, each input gets a file in it. Otherwise all the games make one collection.

Examples:
  mizi convert game.psq --to sgf
  mizi convert games/*.psq --to sgf --out all.sgf
  mizi convert openings.txt --size 20 --to pos
  mizi convert game.sgf --move 24 --to svg --out diagram.svg";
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
    /// For a diagram, stop after this many moves.
    #[arg(long = "move", value_name = "N")]
    moves: Option<usize>,
    /// Leave out a game that cannot be read or written, instead of stopping.
    #[arg(long)]
    skip_bad: bool,
    /// Convert a game even if that mangles its text or drops some of its stones.
    #[arg(long)]
    lossy: bool,
    /// For a lib with text that is not ASCII, the charset of the system that RenLib runs on.
    #[arg(long, value_name = "CHARSET", value_parser = encoding_named)]
    to_encoding: Option<&'static Encoding>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

/// What has been converted so far.
#[derive(Default)]
struct Conversion {
    writer: Writer,
    /// For a format whose files hold one game, those that are finished.
    files: Vec<Vec<u8>>,
    games: usize,
    skipped: usize,
    terms: HashSet<Terms>,
}

pub fn run(args: &Args) -> Result<()> {
    let (sources, format) = (Source::all(&args.sources), args.to);
    let inputs: Vec<&Path> = sources.iter().filter_map(Source::path).collect();
    ensure!(
        args.to_encoding.is_none() || format == Format::Lib,
        "--to-encoding is for lib: all else is UTF-8"
    );
    ensure!(args.moves.is_none() || format == Format::Svg, "--move is for svg");
    let mut done = Conversion { writer: Writer::new(format, args.lossy), ..Conversion::default() };
    done.writer.plies = args.moves;
    // A script that reads stdout expects nothing but moves.
    let is_to_file =
        args.output.out.as_ref().is_some_and(|it| it.is_dir() || it.is_file() || !it.exists());
    (done.writer.encoding, done.writer.has_tags) = (args.to_encoding, is_to_file);
    if let Some(folder) = args.output.out.as_ref().filter(|path| path.is_dir()) {
        let mut files = Vec::new();
        for source in &sources {
            args.convert(source, &mut done)?;
            files.extend(done.take_files(source, folder)?);
        }
        write_all(&files, format, &inputs, args.output.force)?;
    } else {
        let output = args.output.claim(&inputs)?;
        sources.iter().try_for_each(|source| args.convert(source, &mut done))?;
        ensure!(
            !format.holds_one_game() || done.games == 1,
            "there are {} games and each {} file holds one: choose it with --game, \
             or give a folder as --out",
            done.games,
            format.extension(),
        );
        write_records(output.as_ref(), &done.take()?.concat(), format)?;
    }
    done.report();
    Ok(())
}

impl Args {
    fn convert(&self, source: &Source, done: &mut Conversion) -> Result<()> {
        let (hints, mut notes) = (self.read.hints(), Notes::default());
        if let Some(number) = self.game {
            let (record, count) = source.read_one(number, hints, &mut notes)?;
            done.add(&record).map_err(|error| source.locate(error, number, count))?;
        } else {
            let (mut count, mut first_fault) = (0, None);
            source.read_each(hints, &mut notes, |record| {
                count += 1;
                let Err(error) = record.and_then(|record| done.add(&record)) else {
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
    fn add(&mut self, record: &Record) -> Result<()> {
        self.writer.add(record)?;
        if self.writer.format.holds_one_game() {
            self.files.push(self.writer.take()?);
        }
        self.terms.insert(record.terms);
        self.games += 1;
        Ok(())
    }

    fn take(&mut self) -> Result<Vec<Vec<u8>>> {
        self.files.extend(Some(self.writer.take()?).filter(|bytes| !bytes.is_empty()));
        Ok(std::mem::take(&mut self.files))
    }

    /// The games so far, as files in `folder` that are named after `source`.
    fn take_files(&mut self, source: &Source, folder: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let stem = match source {
            Source::File(path) => path.file_stem().unwrap_or_default().to_string_lossy(),
            _ => "game".into(),
        };
        let (files, extension) = (self.take()?, self.writer.format.extension());
        let has_numbers = files.len() > 1;
        let path = |number: usize| {
            let suffix = if has_numbers { format!("-{number}") } else { String::new() };
            folder.join(format!("{stem}{suffix}.{extension}"))
        };
        Ok((1..).map(path).zip(files).collect())
    }

    fn report(&self) {
        let kinds: BTreeSet<String> =
            self.terms.iter().map(|it| it.words(["", ""]).join(", ")).collect();
        let games = counted(self.games as u64, "game");
        let skipped = (self.skipped > 0).then(|| format!(", and {} skipped", self.skipped));
        let skipped = skipped.unwrap_or_default();
        tell(format!("{games}{skipped}: {}.", Vec::from_iter(kinds).join("; ")));
        let Writer { format, dropped, .. } = &self.writer;
        if !dropped.is_empty() {
            let name = format!("{format:?}").to_lowercase();
            tell(format!("For {name}: {dropped}. SGF keeps everything."));
        }
    }
}

/// Writes none of the files unless all of them can be.
fn write_all(
    files: &[(PathBuf, Vec<u8>)],
    format: Format,
    inputs: &[&Path],
    is_forced: bool,
) -> Result<()> {
    let inputs: HashSet<PathBuf> = inputs.iter().flat_map(|path| path.canonicalize()).collect();
    let claim = |path: &Path| {
        Output::claim(path, path.canonicalize().ok().filter(|it| inputs.contains(it)), is_forced)
    };
    let mut names = HashSet::new();
    for (path, text) in files {
        ensure!(names.insert(path), "two inputs would both be written to {}", path.display());
        claim(path)?.check(text, limit_of(Some(path)))?;
    }
    files.iter().try_for_each(|(path, text)| write_records(Some(&claim(path)?), text, format))
}
