//! `mizi tournament`: any number of engines, set up by a file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::event::{RunArgs, Site};
use crate::arena::config::Config;

const NOTES: &str = r#"Example:
  mizi tournament league.toml -j 2

A small tournament file:
  games = 20                  # for each pairing
  rule = "renju"
  openings = "openings.txt"   # paths are relative to this file

  [each]
  turn_time = "2s"
  match_time = "10s"

  [[engine]]                  # no command: Mizi itself
  [[engine]]
  command = "./pbrain-rival"
  [[engine]]
  command = "OLD.zip"          # a Gomocup entry

Results go to mizi-results/NAME, after the file's name, unless --out is given. To add or
withdraw an engine, or to play more games, edit the file and run the same command."#;

/// Play a round robin or a gauntlet that a TOML file describes.
#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// The tournament file.
    file: PathBuf,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let config = Config::read(&args.file)?;
    let file = std::path::absolute(&args.file)?;
    let base = file.parent().unwrap_or(Path::new("."));
    let event = config.resolve(base).with_context(|| args.file.display().to_string())?;
    let out =
        args.run.out.clone().unwrap_or_else(|| {
            Path::new("mizi-results").join(file.file_stem().unwrap_or_default())
        });
    args.run.play(
        event,
        &Site { out: &out, base, concurrency: config.concurrency, takes_entries: true },
    )
}
