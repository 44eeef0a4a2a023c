//! `mizi store`: a store of positions and games.

mod deepen;
mod export;
mod games;
mod import;
pub mod show;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::kept_games::state_home;
use super::position::{NamedPosition, PositionArgs};
use crate::engine::store::{Sqlite, Store};
use crate::game::Key;

/// The name of the board's own store, in its folder for state.
pub const USUAL_NAME: &str = "store.sqlite";

/// Fill a store of positions with games, explore it, deepen it, or export from it.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Import(import::Args),
    Show(show::Args),
    Games(games::Args),
    Deepen(deepen::Args),
    Export(export::Args),
}

pub fn run(args: &Args) -> Result<()> {
    match &args.command {
        Command::Import(args) => import::run(args),
        Command::Show(args) => show::run(args),
        Command::Games(args) => games::run(args),
        Command::Deepen(args) => deepen::run(args),
        Command::Export(args) => export::run(args),
    }
}

#[derive(clap::Args)]
struct FileArgs {
    /// The store [default: the board's, mizi/store.sqlite in the system's folder for state]
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
}

pub fn usual_path() -> Result<PathBuf> {
    let home = state_home().context("there is no folder for state: give --store")?;
    std::fs::create_dir_all(&home).with_context(|| format!("cannot create {}", home.display()))?;
    Ok(home.join(USUAL_NAME))
}

impl FileArgs {
    fn path(&self) -> Result<PathBuf> {
        self.store.clone().map_or_else(usual_path, Ok)
    }

    /// For a command that only reads, and so has no reason to make one.
    fn existing(&self) -> Result<Store> {
        let path = self.path()?;
        ensure!(
            path.exists(),
            "there is no store at {}: `mizi store import` makes one",
            path.display()
        );
        Sqlite::open(&path).map(Store::new)
    }
}

/// With no moves, it is the empty board.
fn read_position(args: &PositionArgs) -> Result<(NamedPosition, Key)> {
    let named = args.read_or_empty()?;
    let key = Key::of(named.position.board()).context("the position has blocked points")?;
    Ok((named, key))
}
