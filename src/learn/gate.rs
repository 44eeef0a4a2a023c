//! The match that a new net has to win, at equal nodes.

use anyhow::Result;

use super::selfplay::{SelfPlay, game_rng, lean};
use super::{Crew, Pace};
use crate::arena::Pentanomial;
use crate::engine::Options;

/// The challenger's points in each of `pairs`, against the net of `champion`, with the settings of a
/// match and the nodes of a deep search.
pub fn play(
    challenger: &Options,
    champion: &SelfPlay,
    pairs: u64,
    crew: &Crew,
    mut on_pair: impl FnMut(),
) -> Result<Pentanomial> {
    let (holder, nodes) = (lean(&champion.options, champion.effort.nodes), champion.effort.nodes);
    let play_pair = |number: u64| {
        // Counting down keeps these openings apart from those that the challenger learned from.
        let opening = champion.mix.opening(&holder, &mut game_rng(champion.seed, !number))?;
        Pace::NodesPerMove(nodes).play_pair(&opening, [challenger, &holder])
    };
    let mut counts = [0; 5];
    crew.run(0..pairs, play_pair, |half_points| {
        counts[half_points] += 1;
        on_pair();
        Ok(())
    })?;
    Ok(counts)
}
