//! The `mizi` command line: one file for each subcommand.

mod args;
mod bench;
mod diagram;
mod options;
mod play;

use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  mizi play                       Play against Mizi in the terminal
  mizi play --watch --rule renju  Watch it play itself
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
    Play(play::Args),
    /// Speak the Piskvork protocol on stdin and stdout, as pbrain-mizi does.
    Brain(args::EngineArgs),
    Bench(bench::Args),
    /// List the engine's options.
    Options,
}

pub fn main() -> ExitCode {
    let Err(error) = run(Cli::parse().command) else { return ExitCode::SUCCESS };
    let is_closed_pipe = |error: &std::io::Error| error.kind() == ErrorKind::BrokenPipe;
    if error.downcast_ref().is_some_and(is_closed_pipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Play(args) => play::run(&args),
        Command::Brain(args) => {
            let status = crate::brain::run(&args.assignments, Vec::new());
            anyhow::ensure!(status == ExitCode::SUCCESS, "the brain failed");
            Ok(())
        }
        Command::Bench(args) => bench::run(&args),
        Command::Options => options::run(),
    }
}
