//! Playing games to learn from. A game depends only on the settings and its number.

use std::collections::HashSet;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::dataset::Writer;
use super::game::{Choice, Game, Turn, WinRate};
use super::{Crew, Mix};
use crate::arena::Shard;
use crate::engine::{Engine, Options};
use crate::files::checksum;
use crate::game::{Color, Point, Position, Variant};
use crate::search::{Candidate, Limits, Mode, Source, Variation};

/// How many root moves get a visit whatever their priors. That one visit is not counted.
pub const ROOT_BREADTH: usize = 24;
/// A move within this of the best win rate may be played instead, for variety.
const TOLERATED_LOSS: f32 = 0.05;
/// As much of a proof's line as is worth learning. The rest is mostly a run of fours.
const PROOF_PLIES: usize = 7;
/// Late in a game, this many even positions in a row are called a draw.
const EVEN_PLIES: usize = 10;
const LATE: usize = 60;

pub struct SelfPlay {
    pub options: Options,
    pub mix: Mix,
    pub nodes: u64,
    pub seed: u64,
}

impl SelfPlay {
    /// Plays those of the first `games` that are in `shard` and not yet in the file. It reports
    /// each game of the file to `on_game`, the earlier ones included.
    pub fn run(
        &self,
        path: &Path,
        games: u64,
        shard: Shard,
        crew: &Crew,
        mut on_game: impl FnMut(&Game),
    ) -> Result<()> {
        let (mut writer, known) = Writer::open(path, &self.recipe(shard))?;
        let known: HashSet<u64> =
            known.into_iter().inspect(&mut on_game).map(|game| game.number).collect();
        let numbers = (shard.index as u64 - 1..games)
            .step_by(shard.count)
            .filter(|number| !known.contains(number));
        crew.run(
            numbers,
            |number| self.play(number),
            |game| writer.append(&game).map(|()| on_game(&game)),
        )
    }

    fn recipe(&self, shard: Shard) -> String {
        let Self { mix, nodes, seed, options } = self;
        let net = options
            .knowledge
            .net()
            .map_or("off".to_owned(), |net| format!("{:08x}", checksum(&net.encode()) as u32));
        format!("{mix}, nodes {nodes}, seed {seed}, shard {shard}, net {net}")
    }

    fn play(&self, number: u64) -> Result<Game> {
        let started = Instant::now();
        let mut rng = game_rng(self.seed, number);
        let mut options = lean(&self.options, self.nodes);
        let mut position = self.mix.opening(&options, &mut rng)?;
        let opening = position.moves().iter().map(|&point| point.into()).collect();

        let search = &mut options.search;
        (search.mode, search.root_breadth, search.seed) =
            (Mode::Mcts, ROOT_BREADTH, rng.next_u64());
        let (mut engine, limits) = (Engine::new(options), Limits::default().nodes(self.nodes));
        let (mut turns, mut judge) = (Vec::new(), Judge::default());
        let winner = loop {
            let report = engine.search(&position, &limits)?;
            let best = report.best();
            if let Some(winner) = judge.decide(&position, best) {
                turns.extend(turns_of_proof(best));
                break winner;
            }
            let turn = turn_of_search(best, &engine.candidates(), &mut rng);
            position.play(turn.played.point())?;
            turns.push(turn);
            if let Some(outcome) = position.outcome() {
                break outcome.winner();
            }
        };
        Ok(Game {
            number,
            milliseconds: started.elapsed().as_millis() as u32,
            rule: position.rule().code(),
            size: (position.size().width() as u8, position.size().height() as u8),
            result: winner.into(),
            opening,
            turns,
        })
    }
}

pub fn game_rng(seed: u64, number: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(checksum([seed, number].map(u64::to_le_bytes).as_flattened()))
}

/// `options` with tables no larger than a game of such searches can fill, as they are new for each,
/// and with one thread, as each thread plays games of its own.
pub fn lean(options: &Options, nodes: u64) -> Options {
    let mut options = options.clone();
    options.threads = 1;
    options.memory_mb = options.memory_mb.min(1 + nodes / 4000);
    options
}

/// Ends a game as soon as its result is plain.
#[derive(Default)]
pub struct Judge {
    even_plies: usize,
}

impl Judge {
    /// `Some` with the winner, if any, once the game is over. `best` is for the side to move.
    pub fn decide(&mut self, position: &Position, best: &Variation) -> Option<Option<Color>> {
        let (side, stones) = (position.side_to_move(), position.moves().len());
        if let Some(proof) = best.proof {
            return Some(Some(if proof.is_win() { side } else { !side }));
        }
        // The fuller the board, the less a small lead is likely to come to.
        let is_even = stones >= LATE && (best.win_rate - 0.5).abs() < stones as f32 / 1200.0;
        self.even_plies = if is_even { self.even_plies + 1 } else { 0 };
        let limit = Variant::from(position.rule()).draw_limit(position.size());
        (self.even_plies >= EVEN_PLIES || stones >= limit).then_some(None)
    }
}

fn turn_of_search(best: &Variation, candidates: &[Candidate], rng: &mut impl Rng) -> Turn {
    let searched =
        candidates.iter().filter(|candidate| best.source == Source::Mcts && candidate.visits > 1);
    let searched: Vec<&Candidate> = searched.collect();
    let weight = |candidate: &&Candidate| match candidate.win_rate {
        rate if rate > 0.0 && rate >= best.win_rate - TOLERATED_LOSS => {
            (candidate.visits as f32).powi(2)
        }
        _ => 0.0,
    };
    let played =
        searched.choose_weighted(rng, weight).map_or(best.best_move(), |chosen| chosen.point);
    let most = searched.iter().map(|candidate| candidate.visits).max().unwrap_or(0);
    let choice = |candidate: &&Candidate| Choice {
        at: candidate.point.into(),
        visits: ((candidate.visits - 1) / (1 + (most >> 16))) as u16,
        win_rate: WinRate::new(candidate.win_rate),
    };
    Turn {
        played: played.into(),
        win_rate: WinRate::new(best.win_rate),
        choices: searched.iter().map(choice).collect(),
    }
}

/// The start of a proved line. The winner's moves teach the policy; the loser's are all in vain.
fn turns_of_proof(best: &Variation) -> impl Iterator<Item = Turn> {
    let turn = |(ply, &point): (usize, &Point)| {
        let is_winning = best.proof?.is_win() == ply.is_multiple_of(2);
        let (at, win_rate) = (point.into(), WinRate::new(is_winning.into()));
        let choices = is_winning.then_some(Choice { at, visits: 1, win_rate });
        Some(Turn { played: at, win_rate, choices: choices.into_iter().collect() })
    };
    best.line.iter().take(PROOF_PLIES).enumerate().map_while(turn)
}
