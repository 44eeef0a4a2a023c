//! `mizi book`: opening books.

mod build;
mod show;

use anyhow::Result;

/// Build an opening book by self-play, or look into one.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(build::Args),
    Show(show::Args),
}

pub fn run(args: &Args) -> Result<()> {
    match &args.command {
        Command::Build(args) => build::run(args),
        Command::Show(args) => show::run(args),
    }
}
