//! From a search to a turn of the data set: the move to play, and the labels.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::engine::eval::result_variance;
use crate::engine::search::{Candidate, Source, Variation};
use crate::game::Point;
use crate::learn::adjudication::draw_rate;
use crate::learn::game::{Choice, Rate, Turn};

/// A move within this of the best win rate may be played instead, for variety.
const TOLERATED_LOSS: f32 = 0.05;
/// As much of a proof's line as is worth learning. The rest is mostly a run of fours.
const PROOF_PLIES: usize = 7;

/// `forced` are the visits that the first candidates got whatever their worth.
pub fn of_search(
    best: &Variation,
    candidates: &[Candidate],
    forced: &[u32],
    rng: &mut impl Rng,
) -> Turn {
    let most = candidates.iter().map(|candidate| candidate.visits).max().unwrap_or(0);
    // Nearly any move gets a first visit, so that one is not counted.
    let choice = |(rank, candidate): (usize, &Candidate)| {
        (best.source == Source::Mcts && candidate.visits > 1).then(|| Choice {
            at: candidate.point.into(),
            visits: ((candidate.visits - 1) / (1 + (most >> 16))) as u16,
            is_chosen: candidate.visits > forced.get(rank).copied().unwrap_or(0)
                || candidate.point == best.best_move(),
            win_rate: Rate::new(candidate.win_rate),
        })
    };
    let choices: Box<[Choice]> = candidates.iter().enumerate().filter_map(choice).collect();
    let weight = |choice: &Choice| match choice.win_rate.get() {
        rate if choice.is_chosen && rate > 0.0 && rate >= best.win_rate - TOLERATED_LOSS => {
            f32::from(choice.visits).powi(2)
        }
        _ => 0.0,
    };
    Turn {
        played: choices.choose_weighted(rng, weight).map_or(best.best_move().into(), |it| it.at),
        win_rate: Rate::new(best.win_rate),
        draw_rate: Rate::new(draw_rate(best, candidates)),
        visits: Turn::count(candidates.iter().map(|candidate| u64::from(candidate.visits)).sum()),
        choices,
    }
}

/// As [`of_search`], without the many moves that have next to no share of a long search.
pub fn of_probe(
    best: &Variation,
    candidates: &[Candidate],
    forced: &[u32],
    rng: &mut impl Rng,
) -> Turn {
    of_proof(best).next().unwrap_or_else(|| {
        let turn = of_search(best, candidates, forced, rng);
        let counts = |choice: &&Choice| choice.is_chosen && choice.visits > turn.visits / 200;
        Turn { choices: turn.choices.iter().filter(counts).copied().collect(), ..turn }
    })
}

/// The start of a proved line. The winner's moves teach the policy; the loser's are all in vain.
pub fn of_proof(best: &Variation) -> impl Iterator<Item = Turn> {
    let turn = |(ply, &point): (usize, &Point)| {
        let is_winning = best.proof?.is_win() == ply.is_multiple_of(2);
        let (at, win_rate) = (point.into(), Rate::new(is_winning.into()));
        let choices = is_winning.then_some(Choice { at, visits: 1, is_chosen: true, win_rate });
        Some(Turn {
            played: at,
            win_rate,
            draw_rate: Rate::new(0.0),
            visits: Turn::PROVED,
            choices: choices.into_iter().collect(),
        })
    };
    best.line.iter().take(PROOF_PLIES).enumerate().map_while(turn)
}

/// The variance of the result, from 0 where the game is decided or there is no choice, to 1.
pub fn openness(turn: &Turn) -> f32 {
    let variance = result_variance(2.0 * turn.win_rate.get() - 1.0, turn.draw_rate.get());
    if turn.choices.is_empty() { 0.0 } else { variance }
}
