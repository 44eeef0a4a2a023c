//! The `mizi` command line: one file for each subcommand.

mod analyze;
mod args;
mod batch;
mod bench;
mod board;
mod book;
mod check;
mod completions;
mod convert;
mod event;
mod gtp;
mod job;
mod kept_games;
mod learn;
mod merge;
mod messages;
mod openings;
mod options;
mod play;
mod play_match;
mod position;
mod puzzles;
mod review;
mod screen;
mod selfplay;
mod solve;
mod store;
mod tournament;
mod train;
mod tune;
mod watch;
mod yardstick;

use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use self::messages::{complain, tell};
use crate::app::explorer::LIBRARIES;
use crate::engine::search::searching_thread;

const EXAMPLES: &str = "\
Examples:
  mizi board                      Play and analyse in the browser
  mizi play                       Play against Mizi in the terminal
  mizi play --watch --rule renju  Watch it play itself
  mizi match --engine ./rival     Play it against another brain
  mizi review game.psq            Find the blunders of a game
  mizi bench                      Measure its speed";

/// A Gomoku, Renju and Caro engine.
#[derive(Parser)]
#[command(name = "mizi", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Board(board::Args),
    Play(play::Args),
    /// Speak the Piskvork protocol on stdin and stdout, as pbrain-mizi does.
    #[command(
        after_help = "Example:\n  printf 'START 15\\nTURN 7,7\\n' | mizi brain -o search=mcts"
    )]
    Brain(args::EngineArgs),
    Gtp(gtp::Args),
    Solve(solve::Args),
    Analyze(analyze::Args),
    Review(review::Args),
    Store(store::Args),
    Puzzles(puzzles::Args),
    Match(Box<play_match::Args>),
    Tournament(tournament::Args),
    Merge(merge::Args),
    Check(check::Args),
    Openings(openings::Args),
    Convert(convert::Args),
    Selfplay(selfplay::Args),
    Train(train::Args),
    Learn(learn::Args),
    Yardstick(yardstick::Args),
    Tune(tune::Args),
    Screen(screen::Args),
    Book(book::Args),
    Bench(bench::Args),
    /// List the engine's options.
    Options,
    Completions(completions::Args),
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let result = match searching_thread().spawn(|| run(command)) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(error.into()),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    let is_closed_pipe = |error: &std::io::Error| error.kind() == ErrorKind::BrokenPipe;
    if error.downcast_ref().is_some_and(is_closed_pipe) {
        return ExitCode::SUCCESS;
    }
    if error.is::<job::Interrupted>() {
        tell(error.to_string());
        return ExitCode::from(130);
    }
    complain(&error);
    ExitCode::FAILURE
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Board(args) => board::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Brain(args) => {
            let status = crate::brain::run(&args.assignments, Vec::new(), LIBRARIES);
            anyhow::ensure!(status == ExitCode::SUCCESS, "the brain failed");
            Ok(())
        }
        Command::Gtp(args) => gtp::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Analyze(args) => analyze::run(&args),
        Command::Review(args) => review::run(&args),
        Command::Store(args) => store::run(&args),
        Command::Puzzles(args) => puzzles::run(&args),
        Command::Match(args) => play_match::run(&args),
        Command::Tournament(args) => tournament::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Openings(args) => openings::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Selfplay(args) => selfplay::run(&args),
        Command::Train(args) => train::run(&args),
        Command::Learn(args) => learn::run(&args),
        Command::Yardstick(args) => yardstick::run(&args),
        Command::Tune(args) => tune::run(&args),
        Command::Screen(args) => screen::run(&args),
        Command::Book(args) => book::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Options => options::run(),
        Command::Completions(args) => completions::run(&args),
    }
}
