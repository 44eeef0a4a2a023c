//! `mizi screen`: settings compared on hard positions, which costs less than a match.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use comfy_table::Table;
use comfy_table::presets::ASCII_MARKDOWN;
use rand::seq::SliceRandom;

use super::args::{EngineArgs, Use};
use super::job::{Interrupted, PoolArgs, progress_bar};
use crate::arena::jobs::job_rng;
use crate::engine::search::Limits;
use crate::game::Variant;
use crate::learn::dataset::{self, DataSet};
use crate::learn::tune::screen::{Problem, Trial, mean};
use crate::sys::files::printable;

const NOTES: &str = "\
The data sets need searches at least five times as long as those that are compared.

Example:
  mizi selfplay --nodes 100000 --deep 100 --games 100 --out deep.games
  mizi screen deep.games --nodes 5000 --try exploration=0.4 --try solver=off,search=mcts";

/// Compare settings by the win rate that their moves give away in hard positions.
#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// Data sets of deep searches, or folders of them.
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
    #[arg(long, value_name = "N")]
    positions: Option<usize>,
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
    let (problems, pool) = (args.problems()?, args.pool.start()?);

    let (bar, mut answers) = (progress_bar(problems.len() as u64, true)?, Vec::new());
    let posed = pool.run(
        problems.iter(),
        |problem| problem.pose(&trials),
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
    fn trial(&self, changes: &str) -> Result<Trial> {
        let changes = changes.split(',').map(str::trim).filter(|it| !it.is_empty());
        let assignments = self.engine.assignments.iter().cloned().chain(changes.map(String::from));
        let engine = EngineArgs { assignments: assignments.collect() };
        let (mut options, turn_time) =
            (engine.options(Variant::default(), Use::OneThread)?, self.time.map(Duration::from));
        options.search.move_overhead_ms = 0;
        let limits = Limits {
            turn_time,
            nodes: turn_time.is_none().then_some(self.nodes),
            ..Limits::default()
        };
        let nodes = turn_time.map_or(self.nodes, |time| (time.as_micros() / 2) as u64);
        Ok(Trial { options: options.with_small_tables(nodes), limits })
    }

    /// In a fixed order that any first few are a fair sample of.
    fn problems(&self) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        for path in dataset::files(&self.data)? {
            for game in DataSet::read(&path)?.1.games {
                problems
                    .extend(Problem::all_of(&game).with_context(|| path.display().to_string())?);
            }
        }
        problems.shuffle(&mut job_rng(0, 0));
        problems.truncate(self.positions.unwrap_or(usize::MAX));
        Ok(problems)
    }
}
