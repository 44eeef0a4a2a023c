//! `mizi analyze`: the best moves of a position, as the search finds them.

use std::fmt::Write as _;
use std::io::Write;
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::args::EngineArgs;
use super::event::stop_on_ctrl_c;
use super::position::{NamedPosition, PositionArgs};
use crate::engine::{Engine, Options, Report};
use crate::game::{diagram, format_moves};
use crate::search::Limits;

/// As much of a line as fits a terminal.
const SHOWN_MOVES: usize = 14;

/// Show the best moves of a position, live. Ctrl-C stops early.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mizi analyze h8i9j8 --lines 5\n  mizi analyze game.psq --move 12 --time 1m"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// How many moves to show.
    #[arg(short = 'n', long, default_value = "3")]
    lines: NonZeroUsize,
    /// How long to think.
    #[arg(long, default_value = "10s", value_parser = humantime::parse_duration)]
    time: Duration,
    /// Also stop after this many nodes.
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let NamedPosition { game, position } = args.position.read()?;
    let options = Options::for_variant(game.line.variant.unwrap_or_default());
    let mut engine = Engine::new(args.engine.apply_to(options)?);
    let limits = Limits { nodes: args.nodes, ..Limits::default() }.turn_time(args.time);
    let stop = stop_on_ctrl_c()?;

    let (mut out, side) = (std::io::stdout(), position.side_to_move());
    writeln!(out, "{}\n{side} ({}) to move", diagram::draw(&position), diagram::symbol(side))?;
    let live = ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?);
    let report = engine.analyze(&position, &limits, args.lines.get(), &stop, |report| {
        live.set_message(table(report))
    });
    live.finish_and_clear();
    Ok(writeln!(out, "{}", table(&report?))?)
}

fn table(report: &Report) -> String {
    let mut text = String::new();
    for (rank, variation) in (1..).zip(&report.variations) {
        let line = format_moves(&variation.line[..variation.line.len().min(SHOWN_MOVES)], " ");
        let detail =
            variation.proof.map_or(format!("depth {}", variation.depth), |proof| proof.to_string());
        writeln!(text, "{rank:2}. {:5.1}%  {detail:10}  {line}", variation.win_rate * 100.0).ok();
    }
    text + &format!("{} nodes in {:.1} s", report.nodes, report.elapsed.as_secs_f32())
}
