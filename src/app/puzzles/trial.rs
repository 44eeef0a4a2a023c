//! Answering a person's move in a puzzle.

use anyhow::Result;

use crate::app::review::Reviewer;
use crate::engine::search::{Limits, StopSignal, Variation};
use crate::engine::tactics::Proof;
use crate::engine::{Engine, Query};
use crate::game::{Point, Position};
use crate::records::findings::Line;

/// Many times what a puzzle took to be found. Nodes, so that a slow machine gives the same answer.
const PROOF_NODES: u64 = 1_000_000;
const SEARCH_NODES: u64 = 60_000;
/// A move that is rated below this gets no more of the solver than the search gave it.
const MAY_WIN: f32 = 0.6;

/// What a move has to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// Keep a proved win.
    Win,
    /// Nothing: it is a defence, and the proof is to answer it.
    Resist,
    /// Be one that a review would not mark.
    Improve,
}

pub struct Tried {
    /// The move and the best play after it, or with no move given Mizi's own.
    pub line: Line,
    pub is_right: bool,
}

/// `point` must be legal, and leave the game open.
pub fn judge(
    engine: &mut Engine,
    position: &Position,
    point: Option<Point>,
    aim: Aim,
    stop: &StopSignal,
) -> Result<Tried> {
    let limits = &Limits::default().nodes(SEARCH_NODES);
    let Some(point) = point else {
        return Ok(Tried {
            line: (&best(engine, position, |rate| rate >= MAY_WIN, stop)?).into(),
            is_right: true,
        });
    };
    if aim == Aim::Improve {
        let verdict = Reviewer { engine, limits, stop }.verdict(position, point)?;
        return Ok(Tried { is_right: verdict.fault.is_none(), line: verdict.played });
    }
    let mut after = position.clone();
    after.play(point)?;
    let reply = best(engine, &after, |rate| aim == Aim::Resist || 1.0 - rate >= MAY_WIN, stop)?;
    let is_right = aim == Aim::Resist || matches!(reply.proof, Some(Proof::Loss(_)));
    Ok(Tried { line: (&reply.preceded_by(point)).into(), is_right })
}

/// The solver's line, if the search's rate `calls_for` one and there is one, and else the search's.
fn best(
    engine: &mut Engine,
    position: &Position,
    calls_for: impl Fn(f32) -> bool,
    stop: &StopSignal,
) -> Result<Variation> {
    let (query, within) = (&Query::default(), |nodes| Limits::default().nodes(nodes));
    if let Some(proved) = engine.prove(position, &within(SEARCH_NODES), query, stop)? {
        return Ok(proved);
    }
    let searched =
        engine.study(position, &within(SEARCH_NODES), query, stop, |_| {})?.best().clone();
    let is_due = searched.proof.is_none() && calls_for(searched.win_rate);
    let proved =
        is_due.then(|| engine.prove(position, &within(PROOF_NODES), query, stop)).transpose()?;
    Ok(proved.flatten().unwrap_or(searched))
}
