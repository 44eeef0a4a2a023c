//! The games of one opening. Balancing it and building an engine cost more than a cheap game does,
//! so the first game is followed by others that branch off it, and off one another.

use std::ops::Range;

use anyhow::Result;
use cpu_time::ThreadTime;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::{Effort, ROOT_BREADTH, turn};
use crate::arena::jobs::job_rng;
use crate::arena::openings::RuleMix;
use crate::engine::eval::{Evaluator, MoveList};
use crate::engine::search::Limits;
use crate::engine::tactics::{Replies, Vcf, verdict};
use crate::engine::{Engine, Options};
use crate::game::{Point, Position};
use crate::learn::adjudication::{Adjudicator, Ending, draw_rate};
use crate::learn::game::{SelfPlayGame, Turn};

/// This share of the games is played out, or the net's own verdicts would never be put to the test.
const PLAYED_OUT: f64 = 0.06;
/// A branch's first move is drawn from the policy at this temperature.
const BRANCH_TEMPERATURE: f32 = 1.8;
/// Each further ply of a game is this much less likely to start a branch.
const BRANCH_DECAY: f32 = 0.88;
/// A deep search forces one visit at random on the root's moves for this many of its nodes.
const NODES_PER_FORCED_VISIT: u64 = 30;
/// A search asks mostly about positions that good play avoids, and so does this share of the probes.
const PROBED_OFF_THE_LINE: f64 = 0.3;

pub struct Family {
    engine: Engine,
    evaluator: Evaluator,
    effort: Effort,
    rng: Xoshiro256PlusPlus,
    opening: Position,
    games: Vec<SelfPlayGame>,
}

impl Family {
    /// The games with these `numbers`. Fewer numbers give the first of the same games.
    pub fn play(
        options: &Options,
        mix: &RuleMix,
        effort: Effort,
        seed: u64,
        numbers: Range<u64>,
    ) -> Result<Vec<SelfPlayGame>> {
        let (started, mut rng) = (ThreadTime::now(), job_rng(seed, numbers.start));
        let opening = mix.opening(options, &mut rng)?;
        let (id, mut options) =
            (rng.random_range(0..SelfPlayGame::FAMILIES) as u32, options.clone());
        options.search.seed = rng.next_u64();
        let mut family = Self {
            evaluator: options.evaluator(),
            engine: Engine::new(options),
            effort,
            rng,
            opening,
            games: Vec::new(),
        };
        let (mut charged, mut kept) = (0, Vec::new());
        for number in numbers {
            let start = family.branch().unwrap_or_else(|| family.opening.clone());
            let game = family.play_from(start, number, id)?;
            let probe = effort.probe_nodes.map(|nodes| family.probe(&game, nodes)).transpose()?;
            let milliseconds = started.elapsed().as_millis() as u32 - charged;
            charged += milliseconds;
            kept.push(SelfPlayGame { milliseconds, ..probe.unwrap_or_else(|| game.clone()) });
            family.games.push(game);
        }
        Ok(kept)
    }

    /// `game`, cut down to one position that a search would ask the net about, if it finds one.
    fn probe(&mut self, game: &SelfPlayGame, nodes: u64) -> Result<SelfPlayGame> {
        let mut indices: Vec<usize> = (0..game.turns.len()).collect();
        indices.retain(|&index| game.turns[index].visits != Turn::PROVED);
        indices.shuffle(&mut self.rng);
        let vcf_nodes = self.engine.options().search.vcf_nodes;
        let found = indices.into_iter().find_map(|index| {
            let position = match self.rng.random_bool(PROBED_OFF_THE_LINE) {
                true => self.deviate(game, index)?,
                false => self.position_before(game, index)?,
            };
            let mut board = position.board().clone();
            let has_choice =
                verdict(&board).is_none() && Replies::complete(&board).points.len() > 1;
            (has_choice && Vcf::new(vcf_nodes).solve(&mut board).is_none()).then_some(position)
        });
        let Some(position) = found else {
            return Ok(SelfPlayGame { turns: Vec::new(), ..game.clone() });
        };
        let forced =
            vec![(nodes / NODES_PER_FORCED_VISIT) as u32 / ROOT_BREADTH as u32; ROOT_BREADTH];
        self.engine.options_mut().search.forced_visits.clone_from(&forced);
        let report = self.engine.search(&position, &Limits::default().nodes(nodes))?;
        let turn = turn::of_probe(report.best(), &self.engine.candidates(), &forced, &mut self.rng);
        let opening = position.moves().iter().map(|&point| point.into()).collect();
        Ok(SelfPlayGame { opening, turns: vec![turn], ..game.clone() })
    }

    /// An open position of an earlier game, and then a move other than the one played there.
    fn branch(&mut self) -> Option<Position> {
        let forks = self.games.iter().flat_map(|game| {
            let weight = |(index, turn): (usize, &Turn)| {
                let plies = game.opening.len() + index - self.opening.moves().len();
                turn::openness(turn) * BRANCH_DECAY.powi(plies as i32)
            };
            game.turns.iter().enumerate().map(move |turn| (game, turn.0, weight(turn)))
        });
        let forks: Vec<_> = forks.collect();
        let &(game, index, _) = forks.choose_weighted(&mut self.rng, |fork| fork.2).ok()?;
        self.deviate(&game.clone(), index)
    }

    fn position_before(&self, game: &SelfPlayGame, index: usize) -> Option<Position> {
        let moves: Vec<Point> = game.moves_before(index).collect();
        Position::from_moves(self.opening.rule(), self.opening.size(), &moves).ok()
    }

    /// The position after a move of the policy's, other than the one played at turn `index`.
    fn deviate(&mut self, game: &SelfPlayGame, index: usize) -> Option<Position> {
        let mut position = self.position_before(game, index)?;
        let mask = self.engine.options_mut().search.mask();
        let mut points = Replies::masked(position.board(), mask).points;
        points.remove(game.turns[index].played.point());
        let mut rated = MoveList::default();
        self.evaluator.policy(position.board(), &points, &mut rated);
        let best = rated.iter().copied().max()?;
        let temperature = BRANCH_TEMPERATURE * self.evaluator.temperature();
        let other = rated.choose_weighted(&mut self.rng, |it| it.odds_against(best, temperature));
        position.play(other.ok()?.point()).ok()?;
        position.outcome().is_none().then_some(position)
    }

    fn play_from(
        &mut self,
        mut position: Position,
        number: u64,
        family: u32,
    ) -> Result<SelfPlayGame> {
        let opening = position.moves().iter().map(|&point| point.into()).collect();
        let mut adjudicator = Adjudicator::new(match self.rng.random_bool(PLAYED_OUT) {
            true => Ending::PlayedOut,
            false => Ending::EarlyDrawsAndResignation,
        });
        let mut turns = Vec::new();
        let winner = loop {
            let draw_rate_before = turns.last().map_or(0.0, |turn: &Turn| turn.draw_rate.get());
            let (nodes, forced) = self.next_search(draw_rate_before);
            self.engine.options_mut().search.forced_visits.clone_from(&forced);
            let report = self.engine.search(&position, &Limits::default().nodes(nodes))?;
            let (best, candidates) = (report.best(), self.engine.candidates());
            let verdict = adjudicator.decide(&position, best, draw_rate(best, &candidates));
            if best.proof.is_some() {
                turns.extend(turn::of_proof(best));
            } else {
                let turn = turn::of_search(best, &candidates, &forced, &mut self.rng);
                position.play(turn.played.point())?;
                turns.push(turn);
            }
            if let Some(winner) = position.outcome().map(|outcome| outcome.winner()).or(verdict) {
                break winner;
            }
        };
        Ok(SelfPlayGame {
            number,
            family,
            milliseconds: 0,
            rule: position.rule().code(),
            size: (position.size().width() as u8, position.size().height() as u8),
            result: winner.into(),
            opening,
            turns,
        })
    }

    /// Its nodes, and the visits to force on the root's moves. Those of a deep search are its
    /// noise: each of the first moves gets one, and a few at random get most of the rest.
    fn next_search(&mut self, draw_rate: f32) -> (u64, Vec<u32>) {
        let Effort { nodes, deep_percent, .. } = self.effort;
        if !self.rng.random_ratio(deep_percent, 100) {
            return (self.effort.cheap_nodes_at(draw_rate), Vec::new());
        }
        let shares = [(); ROOT_BREADTH].map(|()| self.rng.random::<f32>().powi(8));
        let scale = (nodes / NODES_PER_FORCED_VISIT) as f32 / shares.iter().sum::<f32>();
        (nodes, shares.map(|share| ((share * scale) as u32).saturating_add(1)).to_vec())
    }
}
