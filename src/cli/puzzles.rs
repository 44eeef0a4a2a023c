//! `mizi puzzles`: the proved wins of some games that have one first move.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use super::args::{EngineArgs, Use};
use super::batch::{Batch, counted};
use super::job::{Interrupted, PoolArgs, progress_bar};
use super::messages::tell;
use super::position::{ReadArgs, describe};
use crate::app::puzzles::{Finder, Posed};
use crate::engine::Engine;
use crate::game::{Key, Variant};
use crate::records::{MainLine, Source};
use crate::sys::files::{MAX_TEXT_BYTES, Output};

/// Find and grade the proved wins that have one first move, for the board to pose.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mizi puzzles my-games/ --out mine.jsonl && mizi board --puzzles mine.jsonl"
)]
pub struct Args {
    /// Files of any format that `mizi convert` reads, folders of them, - for stdin, or pasted moves.
    #[arg(required = true, value_name = "GAMES")]
    sources: Vec<String>,
    /// The file to write, with one puzzle a line as JSON, from the easiest.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace what the file holds.
    #[arg(long)]
    force: bool,
    /// The solver's nodes for each position. More find longer wins.
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1000..=1 << 40))]
    nodes: u64,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    pool: PoolArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let options =
        args.engine.options(Variant::default(), Use::OneThread)?.with_small_tables(args.nodes * 3);
    let sources = Batch::sources(&args.sources)?;
    let inputs = args.engine.inputs().chain(sources.iter().filter_map(Source::path));
    let output = Output::claim(&args.out, inputs, args.force)?.replacing(|_| false)?;
    let (pool, mut batch, mut games) = (args.pool.start()?, Batch::default(), Vec::new());
    for source in &sources {
        batch.read(source, None, args.read.hints(), &pool.stop, |record, number| {
            Ok(record.main_line().map(|line| games.push((title(source, number), line))))
        })?;
    }
    let guesses = games.iter().map(|it| it.1.terms).filter(|it| !it.assumed().is_empty());
    guesses
        .map(describe)
        .collect::<std::collections::BTreeSet<_>>()
        .iter()
        .for_each(|it| tell(format!("Read as {it}.")));

    let (bar, mut puzzles) = (progress_bar(games.len() as u64, true)?, BTreeMap::new());
    let find = |(index, (title, line)): (usize, &(String, MainLine))| {
        let mut finder = Finder {
            engine: &mut Engine::new(options.clone()),
            nodes: args.nodes,
            stop: &pool.stop,
        };
        Ok((index, title.clone(), finder.find(line)))
    };
    pool.run(games.iter().enumerate(), find, |(index, title, found)| {
        for it in
            batch.attempt(found.map_err(|error| error.context(title.clone()))).into_iter().flatten()
        {
            let Some(key) = Key::of(it.position.board()) else { continue };
            let difficulty = Posed::difficulty(&it.win, it.prior);
            let line =
                Posed::to_json(&key, &it.win, it.prior, &format!("{title}, move {}", it.number));
            // Whichever thread was quicker, a position that comes twice is from its first game.
            let puzzle = (index, difficulty, line.to_string());
            let known = puzzles.entry(key.id()).or_insert(puzzle.clone());
            *known = if index < known.0 { puzzle } else { known.clone() };
        }
        bar.inc(1);
        bar.set_message(counted(puzzles.len() as u64, "puzzle"));
        Ok(())
    })?;
    bar.finish_and_clear();

    let mut puzzles: Vec<_> = puzzles.into_values().collect();
    puzzles.sort_by(|a, b| a.1.total_cmp(&b.1));
    // With none found, a file that is there is worth more than an empty one.
    if !puzzles.is_empty() {
        output.write(
            puzzles.iter().map(|it| format!("{}\n", it.2)).collect::<String>(),
            MAX_TEXT_BYTES,
        )?;
    }
    let (found, games) = (counted(puzzles.len() as u64, "puzzle"), counted(bar.position(), "game"));
    writeln!(std::io::stdout(), "Found {found} in {games}.")?;
    Interrupted::check(&pool.stop, "the file has those found so far").and(batch.check())
}

/// With no folder, since a file of puzzles is for passing on.
fn title(source: &Source, number: usize) -> String {
    match source {
        Source::File(path) => {
            format!("{}, game {number}", path.file_name().unwrap_or_default().display())
        }
        _ => format!("game {number}"),
    }
}
