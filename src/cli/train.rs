//! `mizi train`: a net from data sets.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::job::{Interrupted, JobArgs, PoolArgs, progress_bar, resume};
use crate::engine::Options;
use crate::engine::eval::net::{Net, Shape};
use crate::learn::dataset;
use crate::learn::train::{Checkpoint, Data, Report, Training, checkpoint};
use crate::sys::files::{Output, checksum};
use crate::sys::recipe::Rerun;

/// Train a net on the games of `mizi selfplay`.
#[derive(clap::Args)]
#[command(
    after_help = "The net is saved every two minutes, with a .checkpoint file beside it.\n\nExamples:\n  mizi train a.games b.games --out mine.net\n  mizi train data --from random --out fresh.net"
)]
pub struct Args {
    /// Data sets, or folders of them.
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
    #[command(flatten)]
    job: JobArgs,
    /// Where to start: shipped, random, a net, or a .checkpoint file, which keeps the optimiser's state [default: shipped]
    #[arg(long, value_name = "NET")]
    from: Option<String>,
    /// Measure the held-out losses on these data sets [default: one opening in 25 of DATA]
    #[arg(long, value_name = "DATA")]
    held_out: Vec<PathBuf>,
    /// How many times to use each position. With 0, the net is only measured [default: 1.5]
    #[arg(long, value_parser = not_negative)]
    epochs: Option<f32>,
    /// The peak rate, which falls to a tenth by the end [default: 0.004]
    #[arg(long, value_parser = positive)]
    learning_rate: Option<f32>,
    /// The same seed and threads give the same weights [default: 0]
    #[arg(long)]
    seed: Option<u64>,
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
    let checkpoint = args.job.out.with_extension(checkpoint::EXTENSION);
    ensure!(checkpoint != args.job.out, "--out names the net; the checkpoint is written beside it");
    let (data, held_out) = (dataset::files(&args.data)?, dataset::files(&args.held_out)?);
    let from = args.from.as_deref().unwrap_or("shipped");
    let inputs = || data.iter().chain(&held_out).map(PathBuf::as_path).chain([Path::new(from)]);
    // Only a net with its checkpoint beside it can be this training's own.
    let is_own = |path: &Path| checkpoint.exists() && Net::read(path).is_ok();
    let net = args.job.claim(inputs())?.replacing(is_own)?;
    let mut checkpoint = Output::claim(&checkpoint, inputs(), args.job.force)?;
    start_from(from, None)?;
    let data = Data::read(&data, &held_out)?;
    let read = |path: &Path| {
        let mut state = Checkpoint::read(path)?;
        let advice = "has no recipe: to go on from it, give it as --from, with another --out";
        Ok((state.recipe.take().with_context(|| format!("{} {advice}", path.display()))?, state))
    };
    let plan = |rerun: &mut Rerun, earlier: Option<Checkpoint>| {
        let training = Training {
            epochs: rerun.setting("epochs", args.epochs, 1.5),
            learning_rate: rerun.setting("learning rate", args.learning_rate, 0.004),
            seed: rerun.setting("seed", args.seed, 0),
        };
        rerun
            .input("the data", format!("{} games, {:08x}", data.tally.games, data.checksum as u32));
        let shape = rerun.optional("shape", args.shape.shape);
        let mut start = start_from(from, shape)?;
        if args.from.is_some() || earlier.is_none() {
            rerun.input("the start", format!("{:08x}", checksum(&start.net()) as u32));
        }
        if earlier.is_none() {
            start.grow(shape)?;
            (start.lineage, start.examples) =
                (start.lineage.next(data.tally.positions, data.tally.work), 0);
        }
        Ok((training, earlier.unwrap_or(start)))
    };
    let ((training, mut state), recipe) = resume(&mut checkpoint, read, plan)?;
    state.recipe = Some(recipe);

    let (pool, bar) = (args.pool.start()?, progress_bar(0, false)?);
    let progress = |done: u64, total: u64| {
        bar.set_length(total);
        bar.set_position(done);
    };
    let save = |report: &Report| {
        net.write(&report.net, Net::MAX_BYTES)?;
        // Nobody reading is no reason to stop training.
        bar.suspend(|| writeln!(std::io::stdout(), "{report}").ok());
        Ok(())
    };
    let last = training.run(state, data, &checkpoint, &pool, progress, save);
    bar.finish_and_clear();
    let last = last?;
    save(&last)?;
    writeln!(std::io::stdout(), "{}: {}", args.job.out.display(), last.lineage)?;
    Interrupted::check(&pool.stop, Interrupted::RESUME)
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
