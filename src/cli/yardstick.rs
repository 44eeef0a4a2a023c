//! `mizi yardstick`: how well nets judge the yardstick's positions.

use std::io::Write;

use anyhow::{Context, Result};

use crate::engine::Options;
use crate::game::Rule;
use crate::learn::train::yardstick;
use crate::sys::files::printable;

/// Measure nets on fixed positions that deep searches have labelled. Lower losses are better.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mizi yardstick shipped mizi-run/best.net")]
pub struct Args {
    /// Net files, or shipped.
    #[arg(value_name = "NET", default_value = "shipped")]
    nets: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let mut out = std::io::stdout();
    for name in &args.nets {
        let mut options = Options::default();
        options.set("net", name)?;
        let net = options.eval_source.net().context("the hand-scored patterns are no net")?;
        writeln!(out, "{}: {}, {}", printable(name), net.lineage, net.weights.layers.shape)?;
        for rule in Rule::ALL.map(Some).into_iter().chain([None]) {
            let mut samples = yardstick::samples().to_vec();
            samples.retain(|sample| rule.is_none_or(|rule| rule == sample.rule));
            let label = rule.map_or("all".to_owned(), |rule| rule.to_string());
            let losses = yardstick::measure(&net.weights.dequantised(), &samples);
            writeln!(out, "  {label:10} {:5} positions: {losses}", samples.len())?;
        }
    }
    Ok(())
}
