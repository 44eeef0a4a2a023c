//! `mizi openings`: balanced openings for matches.

use anyhow::{Result, ensure};

use super::args::{FormatArg, OutputArgs};
use super::event::progress_bar;
use super::messages::tell;
use super::position::terms;
use crate::arena::openings::{Generator, Recipe};
use crate::engine::Options;
use crate::game::{Size, Variant};
use crate::records::{Dropped, MainLine, Record};

/// Generate varied, balanced openings.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mizi openings --rule renju --count 200 --out renju.txt")]
pub struct Args {
    /// How many openings to make.
    #[arg(short = 'n', long, default_value_t = 50)]
    count: u64,
    /// freestyle, standard, renju, caro, caro-exact, outer-open or outer-open-exact.
    #[arg(long, default_value_t)]
    rule: Variant,
    /// Such as 15, or 20x15.
    #[arg(long, default_value = "15")]
    size: Size,
    /// The fewest stones in an opening.
    #[arg(long, default_value_t = 4)]
    min_stones: usize,
    /// The most stones in an opening.
    #[arg(long, default_value_t = 8)]
    max_stones: usize,
    /// How many percentage points from even the win rate may be.
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u8).range(1..=50))]
    margin: u8,
    /// Nodes for the search that judges the balance.
    #[arg(long, default_value_t = 200_000)]
    nodes: u64,
    /// The same seed gives the same openings.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Piskvork and Gomocup's judge read offsets.
    #[arg(long, value_enum, default_value_t = FormatArg::Pos)]
    format: FormatArg,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (size, stones) = (args.size, args.min_stones..=args.max_stones);
    ensure!(
        args.min_stones > 0 && !stones.is_empty(),
        "--min-stones must be from 1 to --max-stones"
    );
    ensure!(
        args.max_stones < size.area(),
        "{} stones leave no room on a {size} board",
        args.max_stones
    );
    ensure!(args.format != FormatArg::Psq || args.count == 1, "a psq file holds one game only");
    args.output.check(&[])?;
    tell(format!("Using {}.", terms(Some(args.rule), size)));
    let margin = f32::from(args.margin) / 100.0;
    let mut options = Options::default();
    options.set("search", "alphabeta")?;
    options.set("memory", "16")?;
    let recipe =
        Recipe { variant: args.rule, size, stones, margin, nodes: args.nodes, seed: args.seed };
    let mut generator = Generator::new(recipe, options);

    let (bar, mut text) = (progress_bar(args.count)?, String::new());
    let made = (0..args.count).try_for_each(|_| {
        let line = MainLine {
            variant: Some(args.rule),
            ..MainLine::of_moves(size, &generator.generate()?)
        };
        Record::from_line(&line)?.write(args.format.into(), &mut text, &mut Dropped::default())?;
        bar.inc(1);
        Ok(())
    });
    bar.finish_and_clear();
    // Those that were found are worth having even if the rest could not be.
    if !text.is_empty() {
        args.output.write(&text)?;
    }
    made
}
