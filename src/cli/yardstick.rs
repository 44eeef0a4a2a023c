//! `mizi yardstick`: how well nets judge the yardstick's positions.

use std::io::Write;

use anyhow::{Context, Result};

use crate::engine::Options;
use crate::engine::eval::Outlook;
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
        let weights = net.weights.dequantised();
        for rule in Rule::ALL.map(Some).into_iter().chain([None]) {
            let mut samples = yardstick::samples().to_vec();
            samples.retain(|sample| rule.is_none_or(|rule| rule == sample.rule));
            let label = rule.map_or("all".to_owned(), |rule| rule.to_string());
            let [plain, optimistic] = [Outlook::Plain, Outlook::Optimistic]
                .map(|outlook| yardstick::measure(&weights, &samples, outlook));
            let (count, optimistic) = (samples.len(), optimistic.policy());
            writeln!(
                out,
                "  {label:10} {count:5} positions: {plain}, optimistic policy {optimistic:.3}"
            )?;
        }
    }
    Ok(())
}
