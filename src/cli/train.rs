//! `mizi train`: a net from data sets.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::event::{Interrupted, progress_bar};
use super::selfplay::CrewArgs;
use crate::engine::Options;
use crate::eval::net::Lineage;
use crate::files::write_atomically;
use crate::learn::dataset;
use crate::learn::train::{Checkpoint, Training};

/// Train a net on the games of `mizi selfplay`.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mizi train a.games b.games --out mine.net\n  mizi train data --from random --learning-rate 0.01 --out fresh.net"
)]
pub struct Args {
    /// Data sets, or folders of them.
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
    /// The net to write. A checkpoint is saved there every half minute.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where to start: shipped, random, or a net file such as a checkpoint.
    #[arg(long, value_name = "NET", default_value = "shipped")]
    from: String,
    /// How many times to use each position, on average.
    #[arg(long, default_value_t = 4.0, value_parser = positive)]
    epochs: f32,
    /// The peak rate, which falls to zero by the end.
    #[arg(long, default_value_t = 0.004, value_parser = positive)]
    learning_rate: f32,
    /// The same seed and threads give the same weights.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    crew: CrewArgs,
}

pub fn positive(text: &str) -> Result<f32> {
    let number: f32 = text.parse()?;
    ensure!(number > 0.0 && number.is_finite(), "give a number above zero");
    Ok(number)
}

pub fn run(args: &Args) -> Result<()> {
    let mut options = Options::default();
    options.set("net", if args.from == "random" { "off" } else { &args.from })?;
    let (from, games, crew) =
        (options.knowledge.net(), dataset::read_all(&args.data)?, args.crew.assemble()?);
    let positions = dataset::positions(&games);
    let work = Duration::from_millis(games.iter().map(|game| u64::from(game.milliseconds)).sum());
    let training = Training {
        games: &games,
        from: from.as_deref(),
        lineage: Lineage::after(from.as_deref(), positions, work),
        examples: (positions as f64 * f64::from(args.epochs)) as u64,
        learning_rate: args.learning_rate,
        seed: args.seed,
    };

    let bar = progress_bar(training.examples)?;
    let save = |Checkpoint { net, examples, training, held_out }: &Checkpoint| {
        write_atomically(&args.out, net.encode())?;
        // Nobody reading is no reason to stop training.
        bar.suspend(|| {
            writeln!(std::io::stdout(), "{examples} examples: {training}; held out, {held_out}")
                .ok()
        });
        Ok(())
    };
    let last = training.run(&crew, |done| bar.set_position(done), save);
    bar.finish_and_clear();
    let last = last?;
    save(&last)?;
    writeln!(std::io::stdout(), "{}: {}", args.out.display(), last.net.lineage)?;
    Interrupted::check(&crew.stop, &format!("to go on, add --from {}", args.out.display()))
}
