//! `mizi screen`: settings compared on hard positions, which costs less than a match.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use comfy_table::Table;
use comfy_table::presets::ASCII_MARKDOWN;

use super::args::{EngineArgs, Use};
use super::job::{Interrupted, PoolArgs, progress_bar};
use crate::engine::Options;
use crate::engine::search::Limits;
use crate::game::Variant;
use crate::learn::tune::problem::{Judge, Problem, Trial};
use crate::learn::tune::screen::{mean, pose};
use crate::sys::files::printable;

const NOTES: &str = "\
Where the settings choose different moves, each is judged by a search eight times as long.

Example:
  mizi selfplay --games 2000 --out some.games
  mizi screen some.games --nodes 5000 --try exploration=0.4 --try solver=off,search=mcts";

/// Compare settings by the win rate that their moves give away in hard positions.
#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// Data sets to take the positions from, or folders of them.
    #[arg(value_name = "DATA", required = true)]
    data: Vec<PathBuf>,
    /// Options to compare with the first row's. Give it once for each row.
    #[arg(long = "try", value_name = "KEY=VALUE,...")]
    tries: Vec<String>,
    /// Nodes for each search.
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Time for each search instead, for settings that change what a node costs.
    #[arg(long, value_name = "TIME", conflicts_with = "nodes")]
    time: Option<humantime::Duration>,
    /// Look at no more than this many positions, easy ones included.
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    positions: usize,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    pool: PoolArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (first, mut half) = (args.trial("")?, args.trial("")?);
    half.limits = half.limits.halved();
    let tried = args.tries.iter().map(|it| args.trial(it));
    let trials = [Ok(first), Ok(half)].into_iter().chain(tried).collect::<Result<Vec<_>>>()?;
    let (mut problems, pool) = (Problem::read_all(&args.data)?, args.pool.start()?);
    problems.truncate(args.positions);
    let judge = Judge::new(&args.options("")?, args.nodes());

    let (bar, mut answers) = (progress_bar(problems.len() as u64, true)?, Vec::new());
    let posed = pool.run(
        problems.iter(),
        |problem| pose(problem, &trials, &judge),
        |hard| {
            answers.extend(hard);
            bar.inc(1);
            Ok(())
        },
    );
    let seen = bar.position();
    bar.finish_and_clear();
    posed?;
    ensure!(!answers.is_empty(), "none of the {seen} positions was hard");

    let mut table = Table::new();
    table.load_style(ASCII_MARKDOWN).set_header(["Setting", "Loss", "Above the first row's"]);
    let names =
        ["as given", "half the effort"].into_iter().chain(args.tries.iter().map(String::as_str));
    for (row, name) in names.enumerate() {
        let (excess, margin) = mean(&answers, |losses| 100.0 * (losses[row] - losses[0]));
        let margin = margin.map_or(String::new(), |margin| format!(" ± {margin:.2}"));
        table.add_row([
            printable(name).to_string(),
            format!("{:.2}", mean(&answers, |losses| 100.0 * losses[row]).0),
            if row == 0 { String::new() } else { format!("{excess:+.2}{margin}") },
        ]);
    }
    let hard = answers.len();
    writeln!(
        std::io::stdout(),
        "Points of win rate lost in {hard} hard positions of {seen}:\n\n{table}"
    )?;
    Interrupted::check(&pool.stop, "the table is of the positions until then")
}

impl Args {
    fn options(&self, changes: &str) -> Result<Options> {
        let changes = changes.split(',').map(str::trim).filter(|it| !it.is_empty());
        let assignments = self.engine.assignments.iter().cloned().chain(changes.map(String::from));
        EngineArgs { assignments: assignments.collect() }
            .options(Variant::default(), Use::OneThread)
    }

    fn trial(&self, changes: &str) -> Result<Trial> {
        let (mut options, turn_time) = (self.options(changes)?, self.time.map(Duration::from));
        options.search.move_overhead_ms = 0;
        let limits = Limits {
            turn_time,
            nodes: turn_time.is_none().then_some(self.nodes),
            ..Limits::default()
        };
        Ok(Trial { options: options.with_small_tables(self.nodes()), limits })
    }

    /// About those of each search.
    fn nodes(&self) -> u64 {
        self.time.map_or(self.nodes, |time| (time.as_micros() / 2) as u64)
    }
}
