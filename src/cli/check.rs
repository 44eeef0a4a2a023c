//! `mizi check`: what would cost a brain a game at Gomocup.

use std::io::Write;

use anyhow::{Result, ensure};

use super::event::lone_brain;
use super::job::{Interrupted, stop_on_ctrl_c};
use crate::arena::check::{self, Finding, Grade, League};
use crate::arena::config::Config;
use crate::game::{Rule, Size};
use crate::sys::files::printable;

const SHOWN_LINES: usize = 6;
const NOTES: &str = "\
It exits with 1 if anything would forfeit a game. It takes about half a minute.

Examples:
  mizi check ./pbrain-mine
  mizi check MINE.zip --rule renju
  mizi check 'python3 brain.py' --size 20";

/// Put a brain through the managers' habits, clocks and limits.
#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// The brain's command, its path, or its Gomocup zip.
    brain: String,
    /// The league's rule: freestyle, standard, renju, caro or caro-exact.
    #[arg(long, default_value_t)]
    rule: Rule,
    /// The league's board, such as 15 or 20.
    #[arg(long, default_value = "15")]
    size: Size,
    /// Sent as INFO KEY VALUE.
    #[arg(short = 'o', long = "option", value_name = "KEY=VALUE")]
    options: Vec<String>,
    /// Print a JSON line for each trial: trial, grade, detail and last_lines.
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (league, home) = (League { rule: args.rule, size: args.size }, tempfile::tempdir()?);
    let config = Config { rule: args.rule.into(), size: args.size, ..Config::default() };
    let (_, launcher) = lone_brain(&args.brain, &args.options, config, home.path())?;
    let (stop, mut out, mut grades) = (stop_on_ctrl_c()?, std::io::stdout(), Vec::new());
    if !args.json {
        writeln!(out, "Checking {} for {}, {}.", printable(&args.brain), args.rule, args.size)?;
    }
    check::run(&launcher, league, &stop, |finding| {
        let text =
            if args.json { serde_json::json!(finding).to_string() } else { describe(&finding) };
        // The exit status is worth having even if nobody reads the rest.
        writeln!(out, "{text}").ok();
        grades.push(finding.grade);
    })?;
    Interrupted::check(&stop, "the trials are not complete")?;
    let [forfeits, warnings] = [Grade::Forfeit, Grade::Warning]
        .map(|grade| grades.iter().filter(|&&it| it == grade).count());
    ensure!(forfeits == 0, "{forfeits} of {} trials would forfeit a game", grades.len());
    if !args.json {
        writeln!(out, "Nothing here would lose it a game. Warnings: {warnings}.")?;
    }
    Ok(())
}

fn describe(Finding { trial, grade, detail, last_lines }: &Finding) -> String {
    let label = match grade {
        Grade::Pass => return format!("ok       {trial}"),
        Grade::Warning => "warning",
        Grade::Forfeit => "FORFEIT",
    };
    let mut text = format!("{label}  {trial}: {detail}.");
    let lines = &last_lines[last_lines.len().saturating_sub(SHOWN_LINES)..];
    text.extend(lines.iter().map(|line| format!("\n           {line}")));
    text
}
