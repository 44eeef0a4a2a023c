//! `mizi selfplay`: games for the trainer.

use std::io::Write;

use anyhow::Result;

use super::args::{EngineArgs, Use};
use super::job::{Interrupted, JobArgs, PoolArgs, progress_bar, resume};
use super::messages::tell;
use crate::arena::jobs::Shard;
use crate::arena::openings::RuleMix;
use crate::engine::Options;
use crate::game::{Size, Variant};
use crate::learn::dataset::{DataSet, Writer};
use crate::learn::game::Tally;
use crate::learn::selfplay::{Effort, SETTINGS, SelfPlay};
use crate::sys::files::checksum;
use crate::sys::recipe::Rerun;

/// Play games against itself, for `mizi train`.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mizi selfplay --games 10000 --out a.games\n  mizi selfplay --games 80000 --shard 3/8 --option net=mine.net --out part-3.games"
)]
pub struct Args {
    #[command(flatten)]
    job: JobArgs,
    /// Games in all, over all the shards.
    #[arg(long, value_name = "N", default_value_t = 1000)]
    games: u64,
    /// Play only the Ith of N parts, from 1. An opening's games are all in one part [default: 1/1]
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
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
    #[arg(long, value_parser = crate::cli::args::rule_of_play)]
    rule: Option<Variant>,
    /// Play only on this board [default: a mix, mostly 15 and 20]
    #[arg(long)]
    size: Option<Size>,
    /// Nodes for a deep search [default: 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Nodes for a cheap search [default: a tenth of --nodes]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cheap_nodes: Option<u64>,
    /// The percentage of moves that get a deep search [default: 5]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u32).range(0..=100))]
    deep: Option<u32>,
    /// Games from each balanced opening. All but the first branch off an earlier one [default: 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1000))]
    games_per_opening: Option<u64>,
    /// The same seed gives the same games [default: 0]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl PlayArgs {
    pub fn resolve(&self, rerun: &mut Rerun, probe_nodes: Option<u64>) -> Result<SelfPlay> {
        self.engine.refuse_idle(Use::OneThread);
        let nodes = rerun.setting("nodes", self.nodes, 1000);
        rerun.built_in("self-play", checksum(SETTINGS.concat().as_bytes()));
        let selfplay = SelfPlay {
            options: Options::resumed(&self.engine.assignments, rerun)?,
            assignments: rerun.recipe.assignments(),
            mix: RuleMix::settled(self.rule, self.size, rerun),
            effort: Effort {
                nodes,
                cheap_nodes: rerun.setting("cheap nodes", self.cheap_nodes, nodes.div_ceil(10)),
                deep_percent: rerun.setting("deep", self.deep, 5),
                probe_nodes: rerun.optional("probe", probe_nodes),
            },
            games_per_opening: rerun.setting("games an opening", self.games_per_opening, 8),
            seed: rerun.setting("seed", self.seed, 0),
        };
        selfplay.check().map(|()| selfplay)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut output = args.job.claim(args.play.engine.inputs())?;
    let plan = |rerun: &mut Rerun, known: Option<DataSet>| {
        Ok((
            args.play.resolve(rerun, args.probe)?,
            rerun.setting("shard", args.shard, Shard::WHOLE),
            known,
        ))
    };
    let ((selfplay, shard, known), recipe) = resume(&mut output, DataSet::read, plan)?;
    tell(format!("Using {}.", selfplay.mix));
    let (writer, pool) = (Writer::open(&output, &recipe, known.as_ref())?, args.pool.start()?);
    let (bar, mut tally) =
        (progress_bar(selfplay.games_in_shard(args.games, shard), true)?, Tally::default());
    let known = known.into_iter().flat_map(|known| known.games).inspect(|game| tally.add(game));
    let known = known.map(|game| game.number).collect();
    bar.set_position(tally.games);
    let played = selfplay.run(writer, &known, (args.games, shard), &pool, |game| {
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
        args.job.out.display(),
        hourly(positions),
        hourly(games)
    )?;
    Interrupted::check(&pool.stop, Interrupted::RESUME)
}
