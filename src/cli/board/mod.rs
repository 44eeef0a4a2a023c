//! `mizi board`: a board in the browser.

mod host;
mod server;
mod state_folder;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use self::host::Host;
use self::server::Server;
use self::state_folder::StateFolder;
use super::args::{EngineArgs, Use};
use super::job::stop_on_ctrl_c;
use super::kept_games::{KeepArgs, now};
use super::messages::{complain, tell};
use super::position::{GameArgs, describe};
use crate::app::board::{Desk, Settings};
use crate::engine::MAX_THREADS;

/// Play, analyse, review or operate on a board in the browser.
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
    let settings =
        Settings { options: [vec![format!("thread_num={threads}")], chosen].concat(), level };
    let games = args.keep.folder(args.state.as_deref());
    let mut folder = StateFolder::open(args.state.as_deref(), games, args.force)?;
    let (server, place) = (Server::bind(args.port, &mut folder)?, folder.path.clone());
    let mut desk = Desk::open(&mut folder, &settings, now())?;
    game.iter().try_for_each(|game| desk.present(&game.record, now()))?;
    let (inputs, arrivals) = std::sync::mpsc::channel();
    let host = Host::new(desk, folder, inputs.clone());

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
