//! `mizi train`: a net from data sets.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::event::{Interrupted, progress_bar};
use super::selfplay::PoolArgs;
use crate::engine::Options;
use crate::files::{FileGuard, check_output, write_atomically};
use crate::learn::dataset;
use crate::learn::train::{Checkpoint, Report, Start, Training, checkpoint};

/// Train a net on the games of `mizi selfplay`.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mizi train a.games b.games --out mine.net\n  mizi train data --from random --out fresh.net"
)]
pub struct Args {
    /// Data sets, or folders of them.
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
    /// The net to write. It is saved every two minutes, with a .checkpoint file beside it from which
    /// the same command resumes.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where to start: shipped, random, a net, or a .checkpoint file, which keeps the optimiser's state.
    #[arg(long, value_name = "NET", default_value = "shipped")]
    from: String,
    /// Measure the held-out losses on these data sets [default: one opening in 25 of DATA]
    #[arg(long, value_name = "DATA")]
    held_out: Vec<PathBuf>,
    /// How many times to use each position, on average. With 0, only the uncertainty is fitted.
    #[arg(long, default_value_t = 1.5, value_parser = not_negative)]
    epochs: f32,
    /// The peak rate, which falls to a tenth by the end.
    #[arg(long, default_value_t = 0.006, value_parser = positive)]
    learning_rate: f32,
    /// The same seed and threads give the same weights.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    pool: PoolArgs,
}

pub fn positive(text: &str) -> Result<f32> {
    let number: f32 = text.parse()?;
    ensure!(number > 0.0 && number.is_finite(), "give a number above zero");
    Ok(number)
}

fn not_negative(text: &str) -> Result<f32> {
    let number: f32 = text.parse()?;
    ensure!(number >= 0.0 && number.is_finite(), "give zero or a number above it");
    Ok(number)
}

pub fn run(args: &Args) -> Result<()> {
    let checkpoint = args.out.with_extension(checkpoint::EXTENSION);
    ensure!(checkpoint != args.out, "--out names the net; the checkpoint is written beside it");
    let (data, held_out) = (dataset::files(&args.data)?, dataset::files(&args.held_out)?);
    for output in [&args.out, &checkpoint] {
        check_output(output, data.iter().chain(&held_out).chain([&PathBuf::from(&args.from)]))?;
    }
    let _guard = FileGuard::new(&args.out)?;
    let (start, pool) = (start_from(&args.from)?, args.pool.start()?);
    let (games, held_out) = (dataset::read_all(&data)?, dataset::read_all(&held_out)?);
    let positions = dataset::positions(&games);
    let work = Duration::from_millis(games.iter().map(|game| u64::from(game.milliseconds)).sum());
    let training = Training {
        games: &games,
        held_out: (!args.held_out.is_empty()).then_some(&held_out),
        lineage: start.lineage().next(positions, work),
        examples: (positions as f64 * f64::from(args.epochs)) as u64,
        learning_rate: args.learning_rate,
        seed: args.seed,
        checkpoint: &checkpoint,
    };

    let bar = progress_bar(training.examples)?;
    let save = |report: &Report| {
        write_atomically(&args.out, report.net.encode())?;
        // Nobody reading is no reason to stop training.
        bar.suspend(|| writeln!(std::io::stdout(), "{report}").ok());
        Ok(())
    };
    let last = training.run(start, &pool, |done| bar.set_position(done), save);
    bar.finish_and_clear();
    let last = last?;
    save(&last)?;
    writeln!(std::io::stdout(), "{}: {}", args.out.display(), last.net.lineage)?;
    Interrupted::check(&pool.stop, "run the same command to resume")
}

fn start_from(name: &str) -> Result<Start> {
    let path = Path::new(name);
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case(checkpoint::EXTENSION)) {
        return Checkpoint::read(path).map(Start::Checkpoint);
    }
    let mut options = Options::default();
    options.set("net", if name == "random" { "off" } else { name })?;
    Ok(options.eval_source.net().map_or(Start::Random, Start::Net))
}
