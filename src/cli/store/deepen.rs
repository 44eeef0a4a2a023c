//! `mizi store deepen`.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::show::tables;
use super::{FileArgs, read_position};
use crate::app::explorer::Explored;
use crate::cli::args::{EngineArgs, Use};
use crate::cli::job::{Interrupted, progress_bar, stop_on_ctrl_c};
use crate::cli::position::{PositionArgs, describe};
use crate::engine::search::Limits;
use crate::engine::store::{Sqlite, Store};
use crate::engine::{Deepening, Engine};
use crate::game::format_moves;

const SHOWN_MOVES: usize = 10;

/// Analyse wherever the tree below a position is least sure, and back the results up.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mizi store deepen h8i9j8 --rule renju --time 1h -o thread_num=4"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    file: FileArgs,
    /// How long to go on. It ends sooner if the position is proved.
    #[arg(long, default_value = "1m", value_parser = humantime::parse_duration)]
    time: Duration,
    /// Also stop after this many analyses.
    #[arg(long, value_name = "N")]
    analyses: Option<u64>,
    /// The nodes of each analysis.
    #[arg(long, value_name = "N", default_value_t = 300_000, value_parser = clap::value_parser!(u64).range(1000..=1 << 40))]
    nodes: u64,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (named, key) = read_position(&args.position)?;
    let mut options = args.engine.options(named.game.line.terms.variant, Use::Analysing)?;
    let store = match options.store.take().filter(|_| args.file.store.is_none()) {
        Some(store) => store,
        None => Store::new(Sqlite::open(&args.file.path()?)?),
    };
    options.store = Some(store.clone());
    let engine = &mut Engine::new(options);
    let mut deepening =
        Deepening { engine, root: &named.position, nodes: args.nodes, analysed: BTreeMap::new() };
    let (stop, started, bar) =
        (stop_on_ctrl_c()?, Instant::now(), progress_bar(args.time.as_secs(), true)?);
    let (mut analyses, mut deepest) = (0, 0);
    let is_proved = loop {
        let left = args.time.saturating_sub(started.elapsed());
        if left.is_zero() || stop.is_stopped() || args.analyses == Some(analyses) {
            break Ok(false);
        }
        match deepening.step(&Limits::default().turn_time(left), &stop) {
            Ok(Some(moves)) => {
                (analyses, deepest) = (analyses + 1, deepest.max(moves.len()));
                bar.set_position(started.elapsed().as_secs());
                bar.set_message(format_moves(&moves, " "));
            }
            ended => break ended.map(|_| true),
        }
    };
    bar.finish_and_clear();
    let ending = if is_proved? { " The position is proved." } else { "" };
    let (terms, tables) =
        (describe(named.game.line.terms), tables(&Explored::read(&store, &key, 0)?, SHOWN_MOVES));
    write!(
        std::io::stdout(),
        "{terms}\nAnalyses: {analyses}, to {deepest} moves deep.{ending}\n{tables}"
    )?;
    Interrupted::check(&stop, "the store has all that was found")
}
