//! `mizi tune`: SPSA over the option table.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::args::EngineArgs;
use super::event::{Interrupted, progress_bar};
use super::messages::tell;
use super::selfplay::PoolArgs;
use crate::engine::Options;
use crate::files::{FileGuard, check_output};
use crate::game::{Size, Variant};
use crate::jobs::job_rng;
use crate::learn::GameLimit;
use crate::openings::RuleMix;
use crate::tune::{Parameter, Spsa};

const SAVE_INTERVAL: Duration = Duration::from_secs(10);
const NOTES: &str = "\
It prints lines for mizi.conf. Check them with `mizi match --sprt`, since noise alone moves a value
by about one step.

Example:
  mizi tune exploration policy_temperature=1.5 doubt:0.1 --pairs 5000 --out tune.json";

/// Tune numeric options by SPSA, in games against itself.
#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// The options to tune. Each starts from its default, with steps of a quarter of that.
    #[arg(value_name = "NAME[=START][:STEP]", required = true)]
    parameters: Vec<Parameter>,
    /// The state of the run. If it holds this run already, that resumes.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Pairs of games to play.
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    pairs: u64,
    /// Each side's clock for a game.
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = humantime::parse_duration)]
    match_time: Duration,
    /// Nodes for each move, instead of a clock.
    #[arg(long, value_name = "N", conflicts_with = "match_time")]
    nodes: Option<u64>,
    /// Play only this rule [default: a mix of all]
    #[arg(long)]
    rule: Option<Variant>,
    /// Play only on this board [default: a mix, mostly 15 and 20]
    #[arg(long)]
    size: Option<Size>,
    /// Seeds the openings and the steps.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    pool: PoolArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let limit = args.nodes.map_or(GameLimit::TimePerGame(args.match_time), GameLimit::NodesPerMove);
    let (mix, base) = (
        RuleMix { variant: args.rule, size: args.size },
        args.engine.apply_to(Options::default())?,
    );
    let conditions =
        [&[limit.to_string(), mix.to_string()], &args.engine.assignments[..]].concat().join(", ");
    check_output(&args.out, args.engine.inputs())?;
    let _guard = FileGuard::new(&args.out)?;
    tell(format!("Using {mix}."));
    let spsa = Spsa::new(args.parameters.clone(), args.pairs, conditions)?.or_resumed(&args.out)?;
    spsa.write(&args.out)?;

    let (numbers, shared) = (spsa.played..spsa.pairs, Mutex::new(spsa));
    let spsa = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let options_with = |values: Vec<f64>| {
        let mut options = base.clone();
        let mut settings = args.parameters.iter().zip(values);
        settings
            .try_for_each(|(parameter, value)| {
                options.set(&parameter.name, &parameter.setting(value))
            })
            .map(|()| options)
    };
    let play_pair = |number: u64| {
        let rng = &mut job_rng(args.seed, number);
        let (opening, signs) =
            (mix.opening(&base.with_small_tables(0), rng)?, spsa().draw_signs(rng));
        let [first, second] = spsa().sides(&signs).map(options_with);
        Ok((signs, limit.play_pair(&opening, [&first?, &second?])?))
    };

    let (pool, bar, mut saved_at) = (args.pool.start()?, progress_bar(args.pairs)?, Instant::now());
    let played = pool.run(numbers, play_pair, |(signs, half_points)| {
        let mut spsa = spsa();
        spsa.learn(&signs, half_points);
        bar.set_position(spsa.played);
        if saved_at.elapsed() >= SAVE_INTERVAL {
            saved_at = Instant::now();
            spsa.write(&args.out)?;
        }
        Ok(())
    });
    bar.finish_and_clear();
    played.and(spsa().write(&args.out))?;
    write!(std::io::stdout(), "{}", spsa())?;
    Interrupted::check(&pool.stop, "run the same command to resume")
}
