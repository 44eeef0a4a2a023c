//! Flags that several subcommands share.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::engine::{OptionError, Options, Query};
use crate::game::Position;
use crate::records::{Format, Record, parse_points};
use crate::sys::files::{check_output, write_atomically};

#[derive(clap::Args)]
pub struct EngineArgs {
    /// Set an engine option; `mizi options` lists them.
    #[arg(short = 'o', long = "option", value_name = "KEY=VALUE", value_parser = checked_assignment)]
    pub assignments: Vec<String>,
}

impl EngineArgs {
    /// `options` with the user's choices on top.
    pub fn apply_to(&self, mut options: Options) -> Result<Options> {
        self.assignments.iter().try_for_each(|assignment| options.assign(assignment))?;
        Ok(options)
    }

    /// The values, of which any may be a file that an output must not replace.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.assignments.iter().filter_map(|pair| Some(Path::new(pair.split_once('=')?.1.trim())))
    }
}

fn checked_assignment(text: &str) -> Result<String, OptionError> {
    Options::default().assign(text).map(|()| text.to_owned())
}

/// A format that records can be written in.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum FormatArg {
    /// Moves such as h8i9, one game a line.
    Pos,
    /// Piskvork's record of one game.
    Psq,
    /// Smart Game Format.
    Sgf,
    /// Gomocup's openings.txt: offsets from the centre, one game a line.
    Offsets,
}

impl From<FormatArg> for Format {
    fn from(format: FormatArg) -> Self {
        match format {
            FormatArg::Pos => Self::Pos,
            FormatArg::Psq => Self::Psq,
            FormatArg::Sgf => Self::Sgf,
            FormatArg::Offsets => Self::Offsets,
        }
    }
}

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write to this file instead of stdout.
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl OutputArgs {
    pub fn path(&self) -> Option<&Path> {
        self.out.as_deref()
    }

    pub fn check(&self, inputs: &[&Path]) -> Result<()> {
        self.path().map_or(Ok(()), |path| check_output(path, inputs))
    }

    pub fn write(&self, text: &str) -> Result<()> {
        match &self.out {
            Some(path) => write_atomically(path, text),
            None => Ok(std::io::stdout().write_all(text.as_bytes())?),
        }
    }
}

#[derive(clap::Args)]
pub struct SgfArgs {
    /// Write the game with the findings as comments and variations.
    #[arg(id = "sgf", long = "sgf", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

impl SgfArgs {
    pub fn check<'a>(&self, inputs: impl Iterator<Item = &'a Path>) -> Result<()> {
        self.path.as_ref().map_or(Ok(()), |path| check_output(path, inputs))
    }

    pub fn write(&self, record: impl FnOnce() -> Result<Record>) -> Result<()> {
        self.path.as_ref().map_or(Ok(()), |path| write_atomically(path, record()?.to_sgf()))
    }
}

#[derive(clap::Args)]
pub struct ExcludeArgs {
    /// Moves that the side to move may not start with.
    #[arg(long, value_name = "POINTS")]
    exclude: Vec<String>,
}

impl ExcludeArgs {
    pub fn query(&self, position: &Position) -> Result<Query> {
        let points = parse_points(&self.exclude.join(" "))?;
        if let Some(point) = points.iter().find(|&&point| !position.size().contains(point)) {
            bail!("--exclude: {point} is off the {} board", position.size());
        }
        Ok(Query::default().exclude(points))
    }
}
