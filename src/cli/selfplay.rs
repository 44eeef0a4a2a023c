//! `mizi selfplay`: games for the trainer.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use super::args::EngineArgs;
use super::event::{Interrupted, progress_bar, stop_on_ctrl_c};
use super::messages::tell;
use crate::arena::jobs::{JobPool, Shard};
use crate::arena::openings::RuleMix;
use crate::engine::Options;
use crate::game::{Size, Variant};
use crate::learn::game::Tally;
use crate::learn::selfplay::{Effort, SelfPlay};

/// Play games against itself, for `mizi train`.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mizi selfplay --games 10000 --out a.games\n  mizi selfplay --games 80000 --shard 3/8 --option net=mine.net --out part-3.games"
)]
pub struct Args {
    /// The data set. If it is there already, only the games that it lacks are played.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games in all, over all the shards.
    #[arg(long, value_name = "N", default_value_t = 1000)]
    games: u64,
    /// Play only the Ith of N parts, from 1. An opening's games are all in one part.
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Keep only one position of each game, searched again for this many nodes, as the yardstick does.
    #[arg(long, value_name = "NODES", value_parser = clap::value_parser!(u64).range(1..))]
    probe: Option<u64>,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    pool: PoolArgs,
}

#[derive(clap::Args)]
pub struct PlayArgs {
    /// Play only this rule [default: a mix of all]
    #[arg(long)]
    rule: Option<Variant>,
    /// Play only on this board [default: a mix, mostly 15 and 20]
    #[arg(long)]
    size: Option<Size>,
    /// Nodes for a deep search.
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Nodes for a cheap search [default: a tenth of --nodes]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cheap_nodes: Option<u64>,
    /// The percentage of moves that get a deep search.
    #[arg(long, value_name = "PERCENT", default_value_t = 5, value_parser = clap::value_parser!(u32).range(0..=100))]
    deep: u32,
    /// Games from each balanced opening. All but the first branch off an earlier one.
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u64).range(1..=1000))]
    games_per_opening: u64,
    /// The same seed gives the same games.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    engine: EngineArgs,
}

impl PlayArgs {
    pub fn resolve(&self) -> Result<SelfPlay> {
        let cheap_nodes = self.cheap_nodes.unwrap_or(self.nodes.div_ceil(10));
        let mix = RuleMix { variant: self.rule, size: self.size };
        tell(format!("Using {mix}."));
        Ok(SelfPlay {
            options: self.engine.apply_to(Options::default())?,
            assignments: self.engine.assignments.clone(),
            mix,
            effort: Effort {
                nodes: self.nodes,
                cheap_nodes,
                deep_percent: self.deep,
                probe_nodes: None,
            },
            games_per_opening: self.games_per_opening,
            seed: self.seed,
        })
    }
}

#[derive(clap::Args)]
pub struct PoolArgs {
    /// Threads to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl PoolArgs {
    /// The pool stops on Ctrl-C.
    pub fn start(&self) -> Result<JobPool> {
        let chosen = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        let threads =
            chosen.or(std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        let stop = stop_on_ctrl_c()?;
        Ok(JobPool { threads, stop })
    }
}

pub fn run(args: &Args) -> Result<()> {
    let (mut selfplay, pool) = (args.play.resolve()?, args.pool.start()?);
    selfplay.effort.probe_nodes = args.probe;
    let bar = progress_bar(selfplay.games_in_shard(args.games, args.shard))?;
    let mut tally = Tally::default();
    let played = selfplay.run(&args.out, args.games, args.shard, &pool, |game| {
        tally.add(game);
        bar.set_message(format!("{} positions", tally.positions));
        bar.inc(1);
    });
    bar.finish_and_clear();
    played?;
    let Tally { games, positions, work } = tally;
    let hourly = |count: u64| count as f64 * 3600.0 / work.as_secs_f64().max(1e-3);
    writeln!(
        std::io::stdout(),
        "{}: {games} games, {positions} positions, {:.0} positions a core-hour, in {:.0} games",
        args.out.display(),
        hourly(positions),
        hourly(games)
    )?;
    Interrupted::check(&pool.stop, "run the same command to resume")
}
