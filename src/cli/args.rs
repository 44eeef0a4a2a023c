//! Flags that several subcommands share.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::error::ErrorKind;

use super::position::NamedGame;
use crate::app::table::Level;
use crate::engine::options::TOP_LEVEL;
use crate::engine::store::{Patience, Sqlite, Store};
use crate::engine::{Engine, OptionError, Options, Query};
use crate::game::{Position, Variant};
use crate::records::study::Study;
use crate::records::{Format, Record, limit_of, parse_points};
use crate::sys::files::{Output, printable};

#[derive(clap::Args)]
pub struct EngineArgs {
    /// Set an engine option; `mizi options` lists them.
    #[arg(short = 'o', long = "option", value_name = "KEY=VALUE", value_parser = checked_assignment)]
    pub assignments: Vec<String>,
}

/// What a command does with its engine. Each has a use for fewer options than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Use {
    Playing,
    Analysing,
    Solving,
    /// Many short searches, whose results have to follow from the command alone.
    OneThread,
}

impl EngineArgs {
    /// The options for `variant`, with the user's choices on top.
    pub fn options(&self, variant: Variant, usage: Use) -> Result<Options> {
        self.refuse_idle(usage);
        Options::chosen(variant, &self.assignments)
    }

    /// Exits if an option is wrong, or would do nothing in this command.
    pub fn refuse_idle(&self, usage: Use) {
        let options = Options::chosen(Variant::default(), &self.assignments);
        refuse(&match options.unwrap_or_else(|error| refuse(&error)) {
            it if it.is_uci_like => "option message_mode is for the brain alone",
            it if it.ponders && usage > Use::Playing => "option pondering is for a game",
            it if it.level < TOP_LEVEL && usage > Use::Playing => "option level is for a game",
            it if it.threads > 1 && usage > Use::Analysing => "option thread_num is unused here",
            it if it.store.is_some() && usage > Use::Solving => "option store is unused here",
            _ => return,
        })
    }

    /// The option `level`, which a table keeps for itself, and the rest.
    pub fn level_apart(&self) -> (Option<Level>, Vec<String>) {
        let (levels, rest): (Vec<String>, _) = self
            .assignments
            .iter()
            .cloned()
            .partition(|it| it.to_ascii_lowercase().starts_with("level"));
        let options =
            Options::chosen(Variant::default(), &levels).ok().filter(|_| !levels.is_empty());
        (options.and_then(|it| it.level.try_into().ok()), rest)
    }

    /// The values, of which any may be a file that an output must not replace.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.assignments.iter().filter_map(|pair| Some(Path::new(pair.split_once('=')?.1.trim())))
    }
}

#[derive(clap::Args)]
pub struct StoreArgs {
    /// Use what this store of positions knows, and add to it. It is made if it is missing.
    #[arg(long, value_name = "FILE")]
    pub store: Option<PathBuf>,
}

impl StoreArgs {
    pub fn added_to(&self, options: Options) -> Result<Options> {
        let store = self.store.as_deref().map(Sqlite::open).transpose()?.map(Store::new);
        Ok(Options { store: store.or(options.store), ..options })
    }
}

/// The engine saves as it goes, but does not wait for another writer or report a fault.
pub fn save_store(engine: &Engine) -> Result<()> {
    engine.store().map_or(Ok(()), |store| store.save(Patience::Patient))
}

/// Exits as clap does, for a fault of the command line that clap cannot see.
pub fn refuse(error: &dyn std::fmt::Display) -> ! {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{error:#}\n")).exit()
}

fn checked_assignment(text: &str) -> Result<String, OptionError> {
    Options::default().assign(text).map(|()| text.to_owned())
}

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write to this file instead of stdout.
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Replace what the file holds.
    #[arg(long)]
    pub force: bool,
}

impl OutputArgs {
    /// `None` is stdout.
    pub fn claim(&self, inputs: &[&Path]) -> Result<Option<Output>> {
        self.out.as_ref().map(|path| Output::claim(path, inputs, self.force)).transpose()
    }
}

/// Writes records to a file, or to stdout. Only a file gets their control characters as they are,
/// since a terminal would act on them.
pub fn write_records(output: Option<&Output>, bytes: &[u8], format: Format) -> Result<()> {
    if let Some(file) = output.filter(|it| !it.is_device()) {
        return file.write(bytes, limit_of(Some(file.path())));
    }
    ensure!(format != Format::Lib, "a lib is not text: name a file with --out");
    let inert = |line: &str| Vec::from_iter(line.split('\t').map(printable)).join("\t");
    let inert = Vec::from_iter(String::from_utf8_lossy(bytes).split('\n').map(inert)).join("\n");
    match output {
        Some(device) => device.write(inert, u64::MAX),
        None => Ok(std::io::stdout().write_all(inert.as_bytes())?),
    }
}

#[derive(clap::Args)]
pub struct SgfArgs {
    /// Write the game with the findings as comments and variations.
    #[arg(long, value_name = "FILE")]
    pub sgf: Option<PathBuf>,
    /// Replace what the files that are written hold.
    #[arg(long)]
    pub force: bool,
    /// Write the game even if some of its text could not be decoded.
    #[arg(long, requires = "sgf")]
    lossy: bool,
}

type Noting<'a> = &'a dyn Fn(&mut Study);

impl SgfArgs {
    /// The file, if one is wanted. It may be none of `inputs`.
    pub fn output<'a>(&self, inputs: impl Iterator<Item = &'a Path>) -> Result<Option<Output>> {
        let claim = |path: &PathBuf| Output::claim(path, inputs, self.force)?.replacing(|_| false);
        self.sgf.as_ref().map(claim).transpose()
    }

    /// Refuses a record that could not be written whole.
    pub fn check(&self, record: &Record) -> Result<()> {
        record.check_text(|_| self.sgf.is_some() && !self.lossy)
    }

    /// Returns what writes `game`, if that is wanted, once its argument has noted the findings.
    pub fn claim<'a>(
        &self,
        game: &'a NamedGame,
        engine: &EngineArgs,
        store: &StoreArgs,
    ) -> Result<impl FnOnce(Noting<'_>) -> Result<()> + use<'a>> {
        self.check(&game.record)?;
        let output =
            self.output(engine.inputs().chain(game.source.path()).chain(store.store.as_deref()))?;
        Ok(move |note: Noting<'_>| {
            let Some(output) = output else { return Ok(()) };
            let mut study = Study::new(&game.record);
            note(&mut study);
            write_records(
                Some(&output),
                study.to_annotated_record()?.to_sgf().as_bytes(),
                Format::Sgf,
            )
        })
    }
}

#[derive(clap::Args)]
pub struct ExcludeArgs {
    /// Moves that the side to move may not start with. Their mirror images go too.
    #[arg(long, value_name = "POINTS")]
    pub exclude: Vec<String>,
    /// The only moves that it may start with.
    #[arg(long, value_name = "POINTS")]
    pub only: Vec<String>,
}

impl ExcludeArgs {
    pub fn query(&self, position: &Position) -> Result<Query> {
        let points = |flag: &str, words: &[String]| {
            let points = parse_points(&words.join(" "))?;
            if let Some(point) = points.iter().find(|&&point| !position.size().contains(point)) {
                bail!("--{flag}: {point} is off the {} board", position.size());
            }
            Ok(points)
        };
        let (query, only) = (
            Query::default().exclude(points("exclude", &self.exclude)?),
            points("only", &self.only)?,
        );
        for &point in &only {
            ensure!(position.stone_at(point).is_none(), "--only: {point} is occupied");
            ensure!(!position.is_forbidden(point), "--only: {point} is forbidden to Black");
        }
        Ok(if only.is_empty() { query } else { query.only(only) })
    }
}

/// For a command that makes its own first moves, and so has no use for an opening rule's steps.
pub fn rule_of_play(text: &str) -> Result<Variant, String> {
    let variant: Variant = text.parse()?;
    let refusal = |_| Err(format!("this command plays no swaps or zones: give {}", variant.rule));
    variant.opening.usual_rule().map_or(Ok(variant), refusal)
}
