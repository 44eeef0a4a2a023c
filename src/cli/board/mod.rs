//! `mizi board`: a board in the browser.

mod host;
mod server;
mod state_folder;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use self::host::Host;
use self::server::Server;
use self::state_folder::StateFolder;
use super::args::{EngineArgs, StoreArgs, Use};
use super::job::stop_on_ctrl_c;
use super::kept_games::KeepArgs;
use super::messages::{complain, tell};
use super::position::{GameArgs, describe};
use super::store::{USUAL_NAME, usual_path};
use crate::app::board::{Desk, Settings};
use crate::app::message::say;
use crate::engine::MAX_THREADS;
use crate::engine::store::{Sqlite, Store};
use crate::game::Variant;
use crate::sys::files::read_text;
use crate::sys::platform::now;

/// Play, analyse, review, solve puzzles or operate on a board in the browser.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mizi board\n  mizi board game.psq --rule renju\n  mizi board --port 0 --no-open"
)]
pub struct Args {
    /// A game or a position to analyse, in any form that `mizi solve` takes.
    #[arg(value_name = "FILE or POSITION")]
    source: Vec<String>,
    #[command(flatten)]
    game: GameArgs,
    /// The port on this machine, or 0 for any [default: the last one used, or 5151]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address, which is the first line of the output.
    #[arg(long)]
    no_open: bool,
    /// Where the board keeps its state, and by default its finished games too [default: mizi/board-1 in the system's folder for state]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// The store of positions that it uses and adds to [default: store.sqlite in DIR, or in mizi in the system's folder for state]
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    /// Pose the puzzles of a file that `mizi puzzles` made.
    #[arg(long, value_name = "FILE", conflicts_with = "source")]
    puzzles: Option<PathBuf>,
    /// Use that folder even if it holds other files.
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    keep: KeepArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let game = (!args.source.is_empty() || args.game.names_terms())
        .then(|| args.game.read(&args.source))
        .transpose()?;
    args.engine.refuse_idle(Use::Playing);
    let threads =
        std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64).min(MAX_THREADS);
    let (level, chosen) = args.engine.level_apart();
    let options = [vec![format!("thread_num={threads}")], chosen].concat();
    let named = StoreArgs { store: args.store.clone() };
    let named = named.added_to(args.engine.options(Variant::default(), Use::Playing)?)?.store;
    let games = args.keep.folder(args.state.as_deref());
    let mut folder = StateFolder::open(args.state.as_deref(), games, args.force)?;
    let (server, place) = (Server::bind(args.port, &mut folder)?, folder.path.clone());
    // The usual store is not worth a round, so the board starts without one that is damaged.
    let usual = || {
        let path =
            args.state.as_ref().map_or_else(usual_path, |state| Ok(state.join(USUAL_NAME)))?;
        Sqlite::open(&path).map(Store::new)
    };
    let store = named.map_or_else(usual, Ok);
    let settings = Settings { options, level, store: store.as_ref().ok().cloned() };
    let mut desk = Desk::open(&mut folder, &settings, now())?;
    store
        .err()
        .into_iter()
        .for_each(|error| desk.warn(say!("no-store", reason = format!("{error:#}"))));
    if let Some(path) = &args.puzzles {
        desk.pose(read_text(path)?).with_context(|| path.display().to_string())?;
    }
    game.iter().try_for_each(|game| desk.present(&game.record, now()))?;
    let (inputs, arrivals) = std::sync::mpsc::channel();
    let host = Host::new(desk, folder, settings.store, inputs.clone());

    let (address, stop) = (server.address(), stop_on_ctrl_c()?);
    writeln!(std::io::stdout(), "{address}")?;
    game.iter().for_each(|game| tell(format!("Using {}.", describe(game.line.terms))));
    tell(format!("The board keeps its state in {}. Ctrl-C ends it.", place.display()));
    let ended = stop.clone();
    std::thread::spawn(move || {
        server.run(inputs).inspect_err(complain).ok();
        ended.stop();
    });
    if !args.no_open && open::that_detached(&address).is_err() {
        tell("No browser could be started, so open the address yourself.");
    }
    host.run(&arrivals, &stop)
}
