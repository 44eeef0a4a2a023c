//! `mizi openings`: balanced openings for matches.

use anyhow::{Result, ensure};

use super::args::{OutputArgs, write_records};
use super::job::{Interrupted, PoolArgs, progress_bar};
use super::messages::tell;
use super::position::describe;
use crate::arena::openings::Brief;
use crate::engine::Options;
use crate::game::{Size, Variant};
use crate::records::{Format, MainLine, Record, Terms};
use crate::sys::files::MAX_TEXT_BYTES;

/// Generate varied, balanced openings.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mizi openings --rule renju --count 200 --out renju.txt")]
pub struct Args {
    /// How many openings to make.
    #[arg(short = 'n', long, default_value_t = 50)]
    count: u64,
    /// freestyle, standard, renju, caro, caro-exact, outer-open or outer-open-exact.
    #[arg(long, default_value_t, value_parser = crate::cli::args::rule_of_play)]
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
    /// The same seed gives the same openings, on any number of threads.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Piskvork and Gomocup's judge read offsets.
    #[arg(long, value_enum, default_value_t = Format::Pos)]
    format: Format,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    pool: PoolArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let Args { rule: variant, size, min_stones, max_stones, nodes, seed, .. } = *args;
    let stones = min_stones..=max_stones;
    ensure!(min_stones > 0 && !stones.is_empty(), "--min-stones must be from 1 to --max-stones");
    ensure!(max_stones < size.area(), "{max_stones} stones leave no room on a {size} board");
    ensure!(
        !args.format.holds_one_game() || args.count == 1,
        "a {} file holds one game only",
        args.format.extension()
    );
    ensure!(args.format != Format::Lib, "make the openings as pos, and `mizi convert` them to lib");
    let (output, pool) = (args.output.claim(&[])?, args.pool.start()?);
    let held = output.as_ref().map_or(Ok(Vec::new()), |file| file.held(MAX_TEXT_BYTES))?;
    let terms = Terms::stated(variant, size);
    tell(format!("Using {}.", describe(terms)));
    let margin = f32::from(args.margin) / 100.0;
    let options =
        Options::chosen(Variant::default(), &["search=alphabeta".into(), "memory=16".into()])?;
    let brief = Brief { variant, size, stones, margin, nodes, seed };

    let (bar, mut text) = (progress_bar(args.count, true)?, Vec::new());
    // The same seed makes the same openings again, so a file resumes for as long as it agrees.
    let is_over = |text: &[u8]| {
        bar.position() >= args.count || held.iter().zip(text).any(|(old, new)| old != new)
    };
    is_over(&text).then(|| pool.stop.stop());
    let mut made = brief.openings(&options, &pool, |moves| {
        text.extend(Record::from_line(&MainLine::of_moves(terms, moves))?.to_bytes(args.format)?);
        bar.inc(1);
        is_over(&text).then(|| pool.stop.stop());
        Ok(())
    });
    if !is_over(&text) {
        made = made.and(Interrupted::check(&pool.stop, "the openings so far are kept"));
    }
    bar.finish_and_clear();
    // Those that were found are worth having even if the rest could not be.
    if made.is_ok() || !held.starts_with(&text) {
        write_records(output.as_ref(), &text, args.format)?;
    }
    made
}
