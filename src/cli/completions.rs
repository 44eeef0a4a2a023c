//! `mizi completions`: a script that lets a shell complete commands and flags.

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

/// Print the completion script for a shell.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  mizi completions bash > ~/.local/share/bash-completion/completions/mizi"
)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Result<()> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "mizi", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
