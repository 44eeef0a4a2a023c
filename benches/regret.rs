//! The book learners' regret on tic-tac-toe, against the bounds of their paper.
//!
//! `cargo bench --bench regret` takes a few minutes, and writes the manual's figure to
//! `target/tmp/regret.svg`.

use std::path::Path;

use anyhow::{Result, ensure};
use mizi::regret::{Curve, measure, plot};

/// A fit to eight points of three seeds each may overshoot by this much.
const SLACK: f64 = 0.02;

fn main() -> Result<()> {
    let curves = measure();
    std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join("regret.svg"), plot(&curves))?;
    for Curve { name, points, exponent, bound } in curves {
        let regrets: Vec<f64> = points.iter().map(|point| point.1.exp2()).collect();
        println!("{name}: exponent {exponent:.3}, regret {regrets:.0?}");
        ensure!(exponent < bound + SLACK, "{name}'s regret grows faster than the paper says");
    }
    Ok(())
}
