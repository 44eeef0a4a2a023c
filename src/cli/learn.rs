//! `mizi learn`: self-play and training by turns, unattended.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;

use super::job::{Interrupted, PoolArgs, progress_bar};
use super::messages::tell;
use super::selfplay::PlayArgs;
use super::train::{ShapeArgs, positive};
use crate::learn::run::folder::Folder;
use crate::learn::run::{Audience, Plan, Run, worker};
use crate::sys::files::printable;
use crate::sys::recipe::Rerun;

/// Learn a stronger net, by self-play and training in turns.
#[derive(clap::Args)]
#[command(
    after_help = "A new folder starts from the shipped net, or from the one that --option net names. A run that ends by --time or --generations anneals a copy of its net into best.net.\n\nExamples:\n  mizi learn --out run --time 8h\n  mizi learn --out run --time 8h --worker\n  mizi learn --out from-nothing --option net=off"
)]
pub struct Args {
    /// The folder for the games, the nets and the plot. If it holds a run already, that resumes.
    #[arg(long, value_name = "DIR", default_value = "mizi-run")]
    out: PathBuf,
    /// Start in the folder even if it holds other files, and replace those that are in the way.
    #[arg(long)]
    force: bool,
    /// Start no generation after this long.
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// Only play games, for the run that another process keeps in the folder, and with its settings.
    #[arg(long, conflicts_with_all = ["PlanArgs", "shape", "rule", "size", "nodes", "cheap_nodes", "deep", "games_per_opening", "seed", "assignments"])]
    worker: bool,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    pool: PoolArgs,
}

#[derive(clap::Args)]
struct PlanArgs {
    /// Stop when the folder has this many generations [default: go on until Ctrl-C]
    #[arg(long, value_name = "N")]
    generations: Option<usize>,
    /// Games for each generation, which is one turn of self-play and training.
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Games for a folder's first generation, which has no earlier ones to train on [default: --games]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    first_games: Option<u64>,
    /// Train on about this many of the latest positions.
    #[arg(long, value_name = "N", default_value_t = 40_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    window: u64,
    /// Examples to train on for each new position.
    #[arg(long, default_value_t = 3.0, value_parser = positive)]
    reuse: f32,
    /// The steady rate of the training [default: 0.003 for a new net, and down to 0.0002 as it matures]
    #[arg(long, value_parser = positive)]
    learning_rate: Option<f32>,
}

impl Audience for ProgressBar {
    fn progress(&self, step: &'static str, done: u64, total: u64) {
        if self.message() != step {
            self.reset();
            self.set_message(step);
        }
        self.set_length(total);
        self.set_position(done);
    }

    fn say(&self, line: String) {
        // Nobody reading is no reason to stop learning.
        self.suspend(|| writeln!(std::io::stdout(), "{}", printable(&line))).ok();
    }
}

pub fn run(args: &Args) -> Result<()> {
    let (folder, pool, started) = (Folder(args.out.clone()), args.pool.start()?, Instant::now());
    let goes_on =
        || args.time.is_none_or(|time| started.elapsed() < time) && !pool.stop.is_stopped();
    if args.worker {
        worker::serve(&folder, &pool, goes_on, |line| ProgressBar::hidden().say(line))?;
    } else {
        let PlanArgs { generations, games, first_games, window, reuse, learning_rate } = args.plan;
        let (selfplay, first_games) =
            (args.play.resolve(&mut Rerun::default(), None)?, first_games.unwrap_or(games));
        tell(format!("Using {}.", selfplay.mix));
        let plan = Plan {
            selfplay,
            games,
            first_games,
            window,
            reuse,
            learning_rate,
            shape: args.shape.shape,
            is_forced: args.force,
        };
        let bar = progress_bar(0, false)?;
        let learned = Run::open(&folder, &plan, &pool, &bar).and_then(|mut run| {
            while goes_on() && generations.is_none_or(|most| run.generations() < most) {
                run.advance()?;
            }
            run.anneal()
        });
        bar.finish_and_clear();
        learned?;
    }
    Interrupted::check(&pool.stop, Interrupted::RESUME)
}
