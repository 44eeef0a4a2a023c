//! `mizi store games`.

use std::io::Write;

use anyhow::{Result, ensure};

use super::show::list;
use super::{FileArgs, read_position};
use crate::app::explorer::{ListedGame, stored_game};
use crate::cli::args::{OutputArgs, write_records};
use crate::cli::position::PositionArgs;
use crate::records::{Format, Writer};

/// List the games that had a position, or write them out.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mizi store games h8i9j8\n  mizi store games --number 12 --to sgf | mizi review -"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    file: FileArgs,
    /// The most games, from the one that was imported last.
    #[arg(short = 'n', long, value_name = "N", default_value_t = 100)]
    most: usize,
    /// Take the game that has this number in a list, whatever its positions.
    #[arg(long, value_name = "N", requires = "to", conflicts_with = "position")]
    number: Option<u32>,
    /// Write the games in this format, instead of listing them.
    #[arg(long, value_enum, ignore_case = true, required_if_eq("force", "true"))]
    to: Option<Format>,
    /// Write it even if that mangles its text or drops some of its stones.
    #[arg(long)]
    lossy: bool,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (store, (_, key)) = (args.file.existing()?, read_position(&args.position)?);
    let games = || store.read(|backend| backend.games(&key, args.most));
    let Some(format) = args.to else {
        ensure!(args.output.out.is_none(), "--out needs a format: give --to sgf");
        let games: Vec<_> = games()?.into_iter().map(ListedGame::from).collect();
        return Ok(std::io::stdout().write_all(list(&games).as_bytes())?);
    };
    let (output, mut writer) =
        (args.output.claim(&[&args.file.path()?])?, Writer::new(format, args.lossy));
    let numbers = match args.number {
        Some(number) => vec![number],
        None => games()?.iter().map(|it| it.number).collect(),
    };
    ensure!(!numbers.is_empty(), "no game of the store had this position");
    ensure!(
        numbers.len() == 1 || !format.holds_one_game(),
        "such a file holds one game: give --number"
    );
    numbers.into_iter().try_for_each(|number| writer.add(&stored_game(&store, number)?))?;
    write_records(output.as_ref(), &writer.take()?, format)
}
