//! `mizi store export`.

use anyhow::{Context, Result};
use encoding_rs::Encoding;

use super::{FileArgs, read_position};
use crate::app::explorer::subtree;
use crate::cli::args::{OutputArgs, write_records};
use crate::cli::batch::counted;
use crate::cli::messages::tell;
use crate::cli::position::{PositionArgs, describe, encoding_named};
use crate::engine::store::{Subtree, yixin};
use crate::records::{Format, MainLine, Writer};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    Sgf,
    /// RenLib's library.
    Lib,
    /// The database of Yixin-Board's engines. With no position, it gets the whole store.
    Db,
}

/// Write the tree below a position, with its results, games' scores and notes.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mizi store export h8i9 --to sgf --out tree.sgf\n  mizi store export --to db --out rapfi.db"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    file: FileArgs,
    /// The format to write.
    #[arg(long, value_enum, ignore_case = true)]
    to: Target,
    /// Go no more than this many moves below the position.
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Follow a move that has no result only if this many games had it.
    #[arg(long, value_name = "N", default_value_t = 1)]
    least_games: u64,
    /// For a lib with text that is not ASCII, the charset of the system that RenLib runs on.
    #[arg(long, value_name = "CHARSET", value_parser = encoding_named)]
    to_encoding: Option<&'static Encoding>,
    /// Write it even if that mangles its text or drops some of its stones.
    #[arg(long)]
    lossy: bool,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (store, (named, key)) = (args.file.existing()?, read_position(&args.position)?);
    let output = args.output.claim(&[&args.file.path()?])?;
    let reach = Subtree { least_games: args.least_games, plies: args.plies.unwrap_or(usize::MAX) };
    let terms = named.game.line.terms;
    if args.to == Target::Db {
        let output = output
            .filter(|it| !it.is_device())
            .context("a db is not text: name a file with --out")?;
        let is_whole = !args.position.is_given() && args.plies.is_none();
        let root = (!is_whole).then_some((&key, Subtree { least_games: u64::MAX, ..reach }));
        let database = store.read(|backend| yixin::Writer::of(backend, root))?;
        let (positions, left_out) =
            (counted(database.positions() as u64, "position"), database.left_out);
        output.write(database.into_bytes()?, u64::MAX)?;
        (left_out > 0).then(|| {
            tell(format!("Left out {left_out} that a db has no key for, such as caro's."))
        });
        tell(format!(
            "{positions}. Mizi's proofs are claims in a db, since it cannot tell them apart."
        ));
        return Ok(());
    }
    let line = match named.game.line.moves_in_turn() {
        Some(_) => MainLine::of_moves(terms, named.position.moves()),
        None => MainLine::of_position(terms, &named.position),
    };
    let (record, positions) = subtree(&store, &line, &key, reach)?;
    let format = if args.to == Target::Lib { Format::Lib } else { Format::Sgf };
    let mut writer = Writer::new(format, args.lossy);
    writer.encoding = args.to_encoding;
    writer.add(&record)?;
    write_records(output.as_ref(), &writer.take()?, format)?;
    tell(format!("{}: {}.", counted(positions as u64, "position"), describe(terms)));
    Ok(())
}
