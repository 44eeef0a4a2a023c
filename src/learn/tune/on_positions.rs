//! Pairs of searches in one hard position, which tell two settings apart for less than games do.

use anyhow::{Result, ensure};
use rand::Rng;

use super::problem::{Judge, MOST_LOSS, Problem, Trial};
use crate::engine::Options;

/// Judging a move costs several pairs, so each position has to come up again and again.
const PAIRS_PER_POSITION: u64 = 4;

pub struct OnPositions {
    problems: Vec<Problem>,
    nodes: u64,
    /// The untuned setting, which says what is hard.
    sifter: Trial,
    judge: Judge,
}

impl OnPositions {
    pub fn new(mut problems: Vec<Problem>, base: &Options, nodes: u64, pairs: u64) -> Result<Self> {
        ensure!(!problems.is_empty(), "the data sets have no open position");
        problems.truncate(pairs.div_ceil(PAIRS_PER_POSITION).try_into().unwrap_or(usize::MAX));
        Ok(Self {
            problems,
            nodes,
            sifter: Trial::by_nodes(base, nodes),
            judge: Judge::new(base, nodes),
        })
    }

    /// The first side's lead, from -2 to 2 as in a pair of games.
    pub fn play_pair(&self, sides: [&Options; 2], rng: &mut impl Rng) -> Result<f64> {
        let Some(problem) = Problem::draw_hard(&self.problems, &self.sifter, rng)? else {
            return Ok(0.0);
        };
        let losses =
            problem.losses(&sides.map(|side| Trial::by_nodes(side, self.nodes)), &self.judge)?;
        Ok(f64::from(2.0 * (losses[1] - losses[0]) / MOST_LOSS))
    }
}
