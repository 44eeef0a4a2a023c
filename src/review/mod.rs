//! Going over a game, to find where it was won and lost.

pub mod page;

use std::fmt;

use anyhow::Result;

use crate::engine::Engine;
use crate::game::{Color, Outcome, Point};
use crate::records::MainLine;
use crate::search::{Limits, Source, Variation};
use crate::tactics::Proof;

/// The falls in win rate that make a mistake and a blunder.
const MISTAKE: f32 = 0.15;
const BLUNDER: f32 = 0.3;
/// With no proof either way, a move that keeps this win rate is taken to have kept the win.
const STILL_WINNING: f32 = 0.99;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Mistake,
    Blunder,
    MissedWin,
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
            Self::MissedWin => "missed win",
        })
    }
}

/// What the engine makes of one move. Win rates and proofs are for the side that played it.
pub struct Remark {
    pub color: Color,
    pub played: Point,
    pub win_rate: f32,
    pub proof: Option<Proof>,
    pub best: Variation,
}

impl Remark {
    pub fn mark(&self) -> Option<Mark> {
        let fall = self.best.win_rate - self.win_rate;
        let is_win = |proof: Option<Proof>| proof.is_some_and(Proof::is_win);
        // A five left on the board is worth pointing out even if the game stays won.
        let missed_five = self.best.proof == Some(Proof::Win(1)) && self.proof != self.best.proof;
        if self.played == self.best.best_move() {
            None
        } else if missed_five || (is_win(self.best.proof) && self.win_rate < STILL_WINNING) {
            Some(Mark::MissedWin)
        } else if fall >= BLUNDER || (fall >= MISTAKE && self.proof.is_some()) {
            Some(Mark::Blunder)
        } else {
            (fall >= MISTAKE).then_some(Mark::Mistake)
        }
    }

    pub fn blacks_win_rate(&self) -> f32 {
        if self.color == Color::Black { self.win_rate } else { 1.0 - self.win_rate }
    }

    /// The mark and the better move, or nothing.
    pub fn advice(&self) -> String {
        let worth = self
            .best
            .proof
            .map_or(format!("{:.0}%", self.best.win_rate * 100.0), |proof| proof.to_string());
        self.mark().map_or(String::new(), |mark| {
            format!("{mark}: {} was better ({worth})", self.best.best_move())
        })
    }
}

/// A remark for each move up to the end of the game. It works backwards, so that what the engine
/// proves late in the game is known when it comes to the moves that led there.
pub fn review(
    record: &MainLine,
    engine: &mut Engine,
    limits: &Limits,
    mut on_move: impl FnMut(),
) -> Result<Vec<Remark>> {
    let (rule, mut moves) = (record.variant.unwrap_or_default().rule, Vec::new());
    record.replay(rule, usize::MAX, |position, point| moves.push((position.clone(), point)))?;
    let for_previous_mover =
        |best: &Variation| (1.0 - best.win_rate, best.proof.map(Proof::before));
    // The hash of the position that was searched last, and its worth to the side that moved into it.
    let mut later: Option<(u64, f32, Option<Proof>)> = None;
    let mut remarks = Vec::new();
    for (position, played) in moves.into_iter().rev() {
        let mut after = position.clone();
        after.play(played)?;
        let (mut win_rate, mut proof) = match (after.outcome(), later) {
            (Some(Outcome::Five(_)), _) => (1.0, Some(Proof::Win(1))),
            (Some(Outcome::Foul), _) => (0.0, Some(Proof::Loss(1))),
            (Some(Outcome::Draw), _) => (0.5, None),
            (None, Some((hash, rate, proof))) if hash == after.board().hash() => (rate, proof),
            (None, _) => for_previous_mover(engine.search(&after, limits)?.best()),
        };
        let mut best = engine.search(&position, limits)?.best().clone();
        // The game itself may show a move to be better than the search thought.
        if best.best_move() == played || win_rate > best.win_rate {
            let keeps_proof = best.best_move() == played && best.proof.is_some() && proof.is_none();
            if keeps_proof {
                (win_rate, proof) = (best.win_rate, best.proof);
            }
            (best.line, best.win_rate, best.proof) = (vec![played], win_rate, proof);
        }
        let remark = Remark { color: position.side_to_move(), played, win_rate, proof, best };
        (win_rate, proof) = for_previous_mover(&remark.best);
        // That one move loses does not prove that the position did.
        proof = proof.filter(|proof| !proof.is_win() || remark.best.source == Source::Proof);
        later = Some((position.board().hash(), win_rate, proof));
        remarks.push(remark);
        on_move();
    }
    remarks.reverse();
    Ok(remarks)
}
