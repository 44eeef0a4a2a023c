//! `mizi convert`: game records from one format to another.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::args::{FormatArg, OutputArgs};
use crate::game::{Size, Variant};
use crate::records::{self, Assumed, Record};

/// Convert a game record or an opening file.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mizi convert game.psq --to sgf\n  mizi convert openings.txt --size 20 --to pos"
)]
pub struct Args {
    /// A psq, SGF, pos or openings file. Of an SGF tree, the main line is read.
    file: PathBuf,
    /// The format to write.
    #[arg(long, value_enum, ignore_case = true)]
    to: FormatArg,
    /// Convert only this game of the file, from 1.
    #[arg(long, value_name = "N")]
    game: Option<usize>,
    /// The board, where the file does not give it [default: 15]
    #[arg(long)]
    size: Option<Size>,
    /// The rule that the games were played by.
    #[arg(long)]
    rule: Option<Variant>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let all = records::read(
        &args.file,
        Assumed { size: args.size, rule: args.rule.map(|variant| variant.rule) },
    )?;
    let games = match args.game {
        Some(number) => std::slice::from_ref(pick(&all, number)?),
        None => &all[..],
    };
    ensure!(
        args.to != FormatArg::Psq || games.len() == 1,
        "{} has {} games and a psq file holds one: choose it with --game",
        args.file.display(),
        games.len(),
    );
    args.output.write(&games.iter().map(|game| game.write(args.to.into())).collect::<String>())
}

/// Game `number` of a file, from 1.
pub fn pick(games: &[Record], number: usize) -> Result<&Record> {
    games
        .get(number.wrapping_sub(1))
        .with_context(|| format!("there is no game {number}: the file has {}", games.len()))
}
