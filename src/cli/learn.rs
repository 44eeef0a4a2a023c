//! `mizi learn`: generations of self-play and training, unattended.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::event::{Interrupted, progress_bar};
use super::selfplay::{PlayArgs, PoolArgs};
use super::train::positive;
use crate::learn::run::{BEST_FILE, Plan, Run};

/// Play, train, gate and promote, generation after generation.
#[derive(clap::Args)]
#[command(
    after_help = "A new folder starts from the shipped net, or from the one that --option net names.\n\nExamples:\n  mizi learn --out run --time 8h\n  mizi learn --out from-nothing --option net=off"
)]
pub struct Args {
    /// The folder for the games, the nets and the plot. If it holds a run already, that resumes.
    #[arg(long, value_name = "DIR", default_value = "mizi-run")]
    out: PathBuf,
    /// Stop when the folder has this many generations [default: go on until Ctrl-C]
    #[arg(long, value_name = "N")]
    generations: Option<usize>,
    /// Start no generation after this long.
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// Games for each generation.
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Games for a folder's first generation, which has no earlier ones to train on [default: --games]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    first_games: Option<u64>,
    /// Train on about this many of the latest positions.
    #[arg(long, value_name = "N", default_value_t = 16_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    window: u64,
    /// Examples to train on for each new position.
    #[arg(long, default_value_t = 2.0, value_parser = positive)]
    reuse: f32,
    /// The peak rate of each generation's training.
    #[arg(long, default_value_t = 0.003, value_parser = positive)]
    learning_rate: f32,
    /// Games between a new net and the best so far. It is promoted if it scores over half.
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u64).range(2..))]
    gate_games: u64,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    pool: PoolArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let plan = Plan {
        selfplay: args.play.resolve()?,
        games: args.games,
        first_games: args.first_games.unwrap_or(args.games),
        window: args.window,
        reuse: args.reuse.into(),
        learning_rate: args.learning_rate,
        gate_pairs: args.gate_games.div_ceil(2),
    };
    let (pool, started) = (args.pool.start()?, Instant::now());
    let mut run = Run::open(&args.out, &plan.selfplay.options.eval_source)?;
    let bar = progress_bar(0)?;
    let progress = |step: &'static str, done: u64, total: u64| {
        if bar.message() != step {
            bar.reset();
            bar.set_message(step);
        }
        bar.set_length(total);
        bar.set_position(done);
    };
    // Nobody reading is no reason to stop learning.
    let say = |line: String| drop(bar.suspend(|| writeln!(std::io::stdout(), "{line}")));
    while run.generations().len() < args.generations.unwrap_or(usize::MAX)
        && args.time.is_none_or(|time| started.elapsed() < time)
        && let Some(generation) =
            run.advance(&plan, &pool, &progress, &say).inspect_err(|_| bar.finish_and_clear())?
    {
        say(generation.to_string());
    }
    bar.finish_and_clear();
    if run.generations().iter().any(|generation| generation.is_promoted) {
        say(format!("The best net is {}", args.out.join(BEST_FILE).display()));
    }
    Interrupted::check(&pool.stop, "run the same command to resume")
}
