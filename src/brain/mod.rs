//! The brain: joins the protocol on stdin and stdout to the engine.
//!
//! One thread reads and parses all the time, so that "move now" and `END` get through during a
//! search. The other takes the commands in order, thinks, and writes every reply.

pub(crate) mod config;
mod game;
#[cfg(feature = "cli")]
pub(crate) mod gtp;
pub(crate) mod input;
mod libraries;
#[cfg(feature = "cli")]
mod open_database;
mod output;
pub(crate) mod protocol;
pub(crate) mod session;
mod time_control;

use std::ffi::OsString;
use std::process::ExitCode;

use lexopt::Arg::{Long, Short};

pub use self::libraries::Libraries;
use self::protocol::{Dialect, Reply};
use self::session::Session;
use crate::engine::Options;
use crate::engine::bench::{self, Bench};
use crate::engine::search::searching_thread;
use crate::sys::{logging, memory};

const USAGE: &str = "\
A Gomoku brain. Load it into Piskvork, Yixin-Board or any other manager of the Gomocup protocol.

Usage: pbrain-mizi [--option KEY=VALUE]...
       pbrain-mizi --bench

It also reads options from a file mizi.conf beside it, one `KEY VALUE` a line.
`mizi options` lists them.
";

/// The whole of `pbrain-mizi`.
pub fn main(args: impl IntoIterator<Item = OsString>, libraries: Libraries) -> ExitCode {
    let (mut options, mut warnings) = (Vec::new(), Vec::new());
    let mut parser = lexopt::Parser::from_args(args);
    // A brain that refuses to start loses the game, so a wrong argument is only a warning.
    while let Some(arg) = parser.next().transpose() {
        match arg {
            Ok(Short('h') | Long("help")) => return output::print(USAGE),
            Ok(Short('V') | Long("version")) => {
                return output::print(concat!("pbrain-mizi ", env!("CARGO_PKG_VERSION"), "\n"));
            }
            Ok(Long("bench")) => {
                let bench = bench::run(&Options::default(), Bench::DEFAULT_NODES);
                return bench.map_or(ExitCode::FAILURE, |bench| output::print(&bench.to_string()));
            }
            Ok(Short('o') | Long("option")) => match parser.value() {
                Ok(option) => options.push(option.to_string_lossy().into_owned()),
                Err(error) => warnings.push(error.to_string()),
            },
            // Yixin-Board passes this, and our output is all ASCII anyway.
            Ok(Long("force-utf8")) => {}
            Ok(other) => {
                warnings.push(format!("ignored an argument: {}", other.unexpected()));
                // The rest of the word goes with it, or `-threads` would be read as asking for help.
                parser.optional_value();
            }
            Err(error) => warnings.push(format!("ignored an argument: {error}")),
        }
    }
    run(&options, warnings, libraries)
}

/// Plays until `END` or the end of the input. Each of `options` is `KEY=VALUE`.
pub fn run(options: &[String], mut warnings: Vec<String>, libraries: Libraries) -> ExitCode {
    // Piskvork would read a line on stderr as a move.
    logging::keep_off_stderr(|line| output::send(&Reply::Debug(line), Dialect::default()));
    memory::keep_heap_small();
    let options = config::load(options, &mut warnings);
    let thinker = searching_thread().spawn(move || {
        let (mut session, requests) =
            (Session::new(options, warnings, output::send), input::listen());
        session.libraries = Some(libraries);
        while let Some(request) = session.await_request(&requests)
            && session.handle(request).is_continue()
        {}
        session.close();
    });
    match thinker.map(|thread| thread.join()) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}
