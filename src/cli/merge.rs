//! `mizi merge`: the shards of an event, joined.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::event::show;
use crate::arena::Folder;
use crate::jobs::Shard;

/// Join the folders of an event's shards, and write its report.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mizi merge shard-* --out whole")]
pub struct Args {
    /// Folders of one event. They are left as they are.
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder to gather the games in. It may be one of the others.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print only a summary, as JSON.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let sources = args.folders.iter().map(|path| Folder::open(path)).collect::<Result<Vec<_>>>()?;
    let event = &sources.first().context("there is nothing to merge")?.event;
    sources.iter().try_for_each(|source| source.ensure_holds(event))?;
    let target = Folder::open_or_create(&args.out, event.clone())?;
    let _lock = target.lock(Shard::WHOLE)?;

    // Nothing is copied until it is known that everything fits.
    let mut games: BTreeMap<_, _> =
        target.games()?.into_iter().map(|game| (game.number, (game, true))).collect();
    for (source, path) in sources.iter().zip(&args.folders) {
        for game in source.games()? {
            let (known, _) = games.entry(game.number).or_insert_with(|| (game.clone(), false));
            ensure!(
                *known == game,
                "game {} was played twice, once in {}: delete the one that should not count",
                game.number,
                path.display(),
            );
        }
    }
    games.values().filter(|(_, is_there)| !is_there).try_for_each(|(game, _)| target.save(game))?;
    show(&target, args.json)
}
