//! The match that a new net has to win: pairs of games at equal nodes, with no processes or clocks.

use anyhow::Result;

use super::Crew;
use super::selfplay::{Judge, SelfPlay, game_rng, lean};
use crate::arena::Pentanomial;
use crate::engine::{Engine, Options};
use crate::game::{Color, Position};
use crate::search::Limits;

/// The challenger's points in each of `pairs`, against the engine of `champion` and on its terms.
pub fn play(
    challenger: &Options,
    champion: &SelfPlay,
    pairs: u64,
    crew: &Crew,
    mut on_pair: impl FnMut(),
) -> Result<Pentanomial> {
    let [challenger, holder] =
        [challenger, &champion.options].map(|options| lean(options, champion.nodes));
    let play_pair = |number: u64| {
        // Counting down keeps these openings apart from those that the challenger learned from.
        let opening = champion.mix.opening(&holder, &mut game_rng(champion.seed, !number))?;
        let as_black = play_game(opening.clone(), [&challenger, &holder], champion.nodes)?;
        let as_white = play_game(opening, [&holder, &challenger], champion.nodes)?;
        let half_points =
            |winner: Option<Color>, own| winner.map_or(1, |winner| 2 * usize::from(winner == own));
        Ok(half_points(as_black, Color::Black) + half_points(as_white, Color::White))
    };
    let mut counts = [0; 5];
    crew.run(0..pairs, play_pair, |half_points| {
        counts[half_points] += 1;
        on_pair();
        Ok(())
    })?;
    Ok(counts)
}

fn play_game(mut position: Position, seats: [&Options; 2], nodes: u64) -> Result<Option<Color>> {
    let (mut engines, mut judge) =
        (seats.map(|options| Engine::new(options.clone())), Judge::default());
    loop {
        let report = engines[position.side_to_move().index()]
            .search(&position, &Limits::default().nodes(nodes))?;
        if let Some(winner) = judge.decide(&position, report.best()) {
            return Ok(winner);
        }
        position.play(report.best_move())?;
        if let Some(outcome) = position.outcome() {
            return Ok(outcome.winner());
        }
    }
}
