//! Finding the puzzles of a game.

use anyhow::Result;

use super::Posed;
use crate::engine::search::{Limits, StopSignal, Variation};
use crate::engine::tactics::{Proof, Replies};
use crate::engine::{Engine, Query};
use crate::game::Position;
use crate::records::MainLine;

/// A shorter win is an open four or a five, which is no puzzle.
const LEAST_PLIES: u16 = 5;
/// A position gets this much less of the solver if the net rates it below this, unless a win follows.
const DOUBTFUL_DIVISOR: u64 = 20;
const DOUBTFUL: f32 = 0.8;
/// Another move that is rated this high may win too, though that is not proved.
const MAY_WIN: f32 = 0.7;

pub struct Finder<'a> {
    pub engine: &'a mut Engine,
    /// For each proof. The search for another win gets three times as many.
    pub nodes: u64,
    pub stop: &'a StopSignal,
}

pub struct Found {
    /// The move that was to be played, from 1.
    pub number: usize,
    pub position: Position,
    pub win: Variation,
    pub prior: f32,
}

impl Finder<'_> {
    /// Of each run of wins that a side has move after move, only the hardest is a puzzle.
    pub fn find(&mut self, line: &MainLine) -> Result<Vec<Found>> {
        let mut positions = Vec::new();
        let end = line.replay(line.terms.variant.rule, usize::MAX, |number, it, _| {
            positions.push((number, it.clone()))
        })?;
        positions.extend(end.outcome().is_none().then(|| (line.plies() + 1, end)));
        let (mut runs, mut open): (Vec<Vec<Found>>, [Option<usize>; 2]) = Default::default();
        for (number, position) in
            positions.into_iter().rev().take_while(|_| !self.stop.is_stopped())
        {
            let side = position.side_to_move().index();
            let Some((prior, win)) = self.win(&position, open[side].is_some())? else {
                open[side] = None;
                continue;
            };
            let run = *open[side].get_or_insert_with(|| {
                runs.push(Vec::new());
                runs.len() - 1
            });
            runs[run].push(Found { number, position, win, prior });
        }
        let mut puzzles = Vec::new();
        for mut run in runs {
            let difficulty = |it: &Found| Posed::difficulty(&it.win, it.prior);
            run.sort_by(|a, b| difficulty(b).total_cmp(&difficulty(a)));
            puzzles
                .extend(run.into_iter().find_map(|it| self.confirmed(it).transpose()).transpose()?);
        }
        // A search that was cut short has ruled nothing out.
        Ok(if self.stop.is_stopped() { Vec::new() } else { puzzles })
    }

    fn prove(&self, position: &Position, nodes: u64, query: &Query) -> Option<Variation> {
        let found = self.engine.prove(position, &Limits::default().nodes(nodes), query, self.stop);
        found.ok()?.filter(|it| it.proof.is_some_and(Proof::is_win))
    }

    fn win(&self, position: &Position, leads_to_win: bool) -> Result<Option<(f32, Variation)>> {
        let opinion = self.engine.opinion(position)?;
        let nodes = self.nodes
            / if opinion.win_rate < DOUBTFUL && !leads_to_win { DOUBTFUL_DIVISOR } else { 1 };
        let win = self.prove(position, nodes, &Query::default());
        Ok(win.map(|win| (opinion.prior(win.best_move()), win)))
    }

    /// With its shortest proof, if there is a choice of moves and no other is found to win.
    fn confirmed(&mut self, found: Found) -> Result<Option<Found>> {
        let Found { position, win, .. } = &found;
        let is_long = |it: &Variation| it.proof.is_some_and(|proof| proof.plies() >= LEAST_PLIES);
        if !is_long(win) || Replies::complete(position.board()).points.len() < 2 {
            return Ok(None);
        }
        let others = Query::default().exclude([win.best_move()]);
        // Most wins have a twin that is soon seen.
        for nodes in [self.nodes / 8, self.nodes * 3] {
            let report = self.engine.study(
                position,
                &Limits::default().nodes(nodes),
                &others,
                self.stop,
                |_| {},
            );
            if report.ok().is_none_or(|it| it.best().win_rate >= MAY_WIN) {
                return Ok(None);
            }
        }
        if self.prove(position, self.nodes * 3, &others).is_some() {
            return Ok(None);
        }
        let shortest = self.prove(position, self.nodes * 3, &Query::default().shortest());
        let is_whole = |it: &Variation| {
            let mut end = position.clone();
            it.line.iter().all(|&point| end.play(point).is_ok()) && end.outcome().is_some()
        };
        let shortest =
            shortest.filter(|it| it.best_move() == win.best_move() && is_long(it) && is_whole(it));
        Ok(shortest.map(|win| Found { win, ..found }))
    }
}
