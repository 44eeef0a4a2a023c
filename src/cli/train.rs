//! `mizi train`: a net from data sets.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::event::{Interrupted, progress_bar};
use super::selfplay::PoolArgs;
use crate::engine::Options;
use crate::engine::eval::net::Shape;
use crate::learn::dataset;
use crate::learn::train::{Checkpoint, Report, Training, checkpoint};
use crate::sys::files::{FileGuard, check_output, write_atomically};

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
    /// How many times to use each position. With 0, the net is only measured.
    #[arg(long, default_value_t = 1.5, value_parser = not_negative)]
    epochs: f32,
    /// The peak rate, which falls to a tenth by the end.
    #[arg(long, default_value_t = 0.004, value_parser = positive)]
    learning_rate: f32,
    /// The same seed and threads give the same weights.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    pool: PoolArgs,
}

#[derive(clap::Args)]
pub struct ShapeArgs {
    /// The shape that the net grows to, such as graph=96,rounds=5 [default: at least the standard one]
    #[arg(long)]
    pub shape: Option<Shape>,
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
    let (mut start, pool) = (start_from(&args.from, args.shape.shape)?, args.pool.start()?);
    start.grow(args.shape.shape)?;
    let training = Training {
        data: &data,
        held_out: &held_out,
        epochs: args.epochs,
        learning_rate: args.learning_rate,
        seed: args.seed,
        checkpoint: &checkpoint,
    };

    let bar = progress_bar(0)?;
    let progress = |done: u64, total: u64| {
        bar.set_length(total);
        bar.set_position(done);
    };
    let save = |report: &Report| {
        write_atomically(&args.out, &report.net)?;
        // Nobody reading is no reason to stop training.
        bar.suspend(|| writeln!(std::io::stdout(), "{report}").ok());
        Ok(())
    };
    let last = training.run(start, &pool, progress, save);
    bar.finish_and_clear();
    let last = last?;
    save(&last)?;
    writeln!(std::io::stdout(), "{}: {}", args.out.display(), last.lineage)?;
    Interrupted::check(&pool.stop, "run the same command to resume")
}

fn start_from(name: &str, shape: Option<Shape>) -> Result<Checkpoint> {
    let path = Path::new(name);
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case(checkpoint::EXTENSION)) {
        return Checkpoint::read(path);
    }
    let mut options = Options::default();
    options.set("net", if name == "random" { "off" } else { name })?;
    Ok(Checkpoint::new(options.eval_source.net().as_deref(), shape.unwrap_or(Shape::STANDARD)))
}
