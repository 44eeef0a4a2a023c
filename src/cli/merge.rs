//! `mizi merge`: the shards of an event, joined.

use std::path::PathBuf;

use anyhow::Result;

use super::event::{FolderArgs, show};
use crate::arena::{Folder, merge};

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
    #[command(flatten)]
    folder: FolderArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let sources = args.folders.iter().map(|path| Folder::open(path)).collect::<Result<Vec<_>>>()?;
    show(&merge(&sources, &args.out, args.folder.consent(true))?, args.folder.json)
}
