//! `mizi gtp`: the engine behind the Computer Olympiad's relay.

use std::time::Duration;

use anyhow::Result;

use super::args::EngineArgs;
use crate::brain::gtp::{self, Terms};
use crate::engine::Options;
use crate::game::{Size, Variant};
use crate::search::Limits;

/// Speak the GTP dialect of the Computer Olympiad's relay on stdin and stdout.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mizi gtp --rule outer-open-exact --option memory=4096")]
pub struct Args {
    /// outer-open; outer-open-exact, where an overline does not win; or any other rule.
    #[arg(long, default_value_t = Variant::OUTER_OPEN)]
    rule: Variant,
    /// Such as 15, or 20x15.
    #[arg(long, default_value = "15")]
    size: Size,
    /// How long the relay takes to pass on a move, while Mizi's clock runs.
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = humantime::parse_duration)]
    lag: Duration,
    /// The most to think about a move [default: 5s until time_left is sent]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    turn_time: Option<Duration>,
    /// Also stop after this many nodes a move.
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let limits = Limits { turn_time: args.turn_time, nodes: args.nodes, ..Limits::default() };
    let terms = Terms { variant: args.rule, size: args.size, lag: args.lag, limits };
    gtp::run(terms, args.engine.apply_to(Options::for_variant(args.rule))?);
    Ok(())
}
