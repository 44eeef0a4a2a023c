//! The match that a new net has to win, at equal nodes.

use anyhow::Result;

use super::duel::GameLimit;
use super::selfplay::SelfPlay;
use crate::engine::Options;
use crate::jobs::{JobPool, job_rng};
use crate::stats::Pentanomial;

/// The challenger's points in each of `pairs`, against the net of `champion`, with the settings of a
/// match and the nodes of a deep search.
pub fn play(
    challenger: &Options,
    champion: &SelfPlay,
    pairs: u64,
    pool: &JobPool,
    mut on_pair: impl FnMut(),
) -> Result<Pentanomial> {
    let (holder, nodes) =
        (champion.options.with_small_tables(champion.effort.nodes), champion.effort.nodes);
    let play_pair = |number: u64| {
        // Counting down keeps these openings apart from those that the challenger learned from.
        let opening = champion.mix.opening(&holder, &mut job_rng(champion.seed, !number))?;
        GameLimit::NodesPerMove(nodes).play_pair(&opening, [challenger, &holder])
    };
    let mut counts = [0; 5];
    pool.run(0..pairs, play_pair, |half_points| {
        counts[half_points] += 1;
        on_pair();
        Ok(())
    })?;
    Ok(counts)
}
