//! `mizi bench`: speeds, and the signature of the search.

use std::io::Write;

use anyhow::Result;
use serde_json::Value;

use super::args::{EngineArgs, Use};
use crate::engine::bench::{self, Bench};
use crate::game::Variant;

/// Measure speed, and print a signature of the search.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mizi bench\n  mizi bench -o avx2=off --json")]
pub struct Args {
    /// Nodes for each position and kind of search. The signature depends on it.
    #[arg(long, default_value_t = Bench::DEFAULT_NODES, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let options = args.engine.options(Variant::default(), Use::Analysing)?;
    if options.store.is_some() {
        super::args::refuse(&"option store is unused here");
    }
    let bench = bench::run(&options, args.nodes)?;
    if args.json {
        let fields: Value = bench.0.into_iter().map(|(key, _, figure)| (key, figure)).collect();
        return Ok(writeln!(std::io::stdout(), "{fields}")?);
    }
    Ok(write!(std::io::stdout(), "{bench}")?)
}
