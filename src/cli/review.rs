//! `mizi review`: the blunders and missed wins of a game.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::args::EngineArgs;
use super::event::progress_bar;
use super::position::{GameArgs, NamedGame};
use crate::engine::{Engine, Options};
use crate::files::{check_output, write_atomically};
use crate::review::{page, review};
use crate::search::Limits;

/// Mark the blunders and missed wins of a game.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mizi review game.psq --rule renju --html review.html")]
pub struct Args {
    /// A file of any format that `mizi convert` reads, - for stdin, or pasted moves.
    #[arg(value_name = "GAME", required = true)]
    source: Vec<String>,
    #[command(flatten)]
    game: GameArgs,
    /// How long to think about each move.
    #[arg(long, default_value = "500ms", value_parser = humantime::parse_duration)]
    time: Duration,
    /// Also stop after this many nodes a move.
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Write a page with the board and a graph of the win rate.
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let NamedGame { source, line: record } = args.game.read(&args.source)?;
    if let Some(path) = &args.html {
        check_output(path, args.engine.inputs().chain(source.path()))?;
    }
    let options = Options::for_variant(record.variant.unwrap_or_default());
    let mut engine = Engine::new(args.engine.apply_to(options)?);
    let limits = Limits { nodes: args.nodes, ..Limits::default() }.turn_time(args.time);
    let bar = progress_bar(record.points().count() as u64)?;
    let remarks = review(&record, &mut engine, &limits, || bar.inc(1));
    bar.finish_and_clear();
    let remarks = remarks?;

    // The page is written even if nobody reads the table, and the table even if the page fails.
    let saved =
        args.html.as_ref().map(|path| write_atomically(path, &page::render(&record, &remarks)?));
    let mut out = std::io::stdout();
    writeln!(
        out,
        "{}, {}. The figure is Black's win rate.",
        record.variant.unwrap_or_default(),
        record.size
    )?;
    for (number, remark) in (1..).zip(&remarks) {
        let (point, percent) = (remark.played.to_string(), remark.blacks_win_rate() * 100.0);
        let line =
            format!("{number:3}. {} {point:3} {percent:3.0}%  {}", remark.color, remark.advice());
        writeln!(out, "{}", line.trim_end())?;
    }
    saved.unwrap_or(Ok(()))
}
