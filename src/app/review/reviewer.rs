//! Judging each move of a game.

use anyhow::Result;

use super::remark::{Judgement, MISTAKE, Remark};
use crate::engine::search::{Limits, Source, StopSignal, Variation};
use crate::engine::tactics::Proof;
use crate::engine::{Engine, Query, QueryError};
use crate::game::{Outcome, Point, Position};
use crate::records::MainLine;

/// What the solver gets against a move before that is called better, whatever the limits.
const VETTING_NODES: u64 = 600_000;
/// After this many better moves have been refuted, the move of the game goes unblamed.
const MOST_REFUTED: usize = 5;

pub struct Reviewer<'a> {
    pub engine: &'a mut Engine,
    /// For each position.
    pub limits: &'a Limits,
    pub stop: &'a StopSignal,
}

impl Reviewer<'_> {
    /// A remark for each move up to the end of the game, with a judgement from move `from` on.
    /// It works backwards, so that what is proved late in the game is known when it comes to the
    /// moves that led there. `on_remark` is told how many are left to judge.
    pub fn review(
        &mut self,
        line: &MainLine,
        from: usize,
        mut on_remark: impl FnMut(&Remark, usize),
    ) -> Result<Vec<Remark>> {
        let mut remarks = Vec::new();
        line.replay(
            line.variant.unwrap_or_default().rule,
            usize::MAX,
            |number, position, point| {
                remarks.push(Remark { number, before: position.clone(), point, judgement: None });
            },
        )?;
        // The position that was judged last, by its hash, and its best line.
        let mut later: Option<(u64, Variation)> = None;
        let first = remarks.partition_point(|remark| remark.number < from);
        for (left, remark) in remarks[first..].iter_mut().enumerate().rev() {
            let played = self.worth_of(&remark.before, remark.point, later.take())?;
            let (judgement, best) = self.judge(&remark.before, played)?;
            if self.stop.is_stopped() {
                break;
            }
            (remark.judgement, later) =
                (Some(judgement), Some((remark.before.board().hash(), best)));
            on_remark(remark, left);
        }
        Ok(remarks)
    }

    fn worth_of(
        &mut self,
        before: &Position,
        point: Point,
        later: Option<(u64, Variation)>,
    ) -> Result<Variation> {
        let mut after = before.clone();
        after.play(point)?;
        let played = match (after.outcome(), later) {
            (Some(Outcome::Five(_)), _) => Variation::proved(vec![point], Proof::Win(1)),
            (Some(Outcome::Foul), _) => Variation::proved(vec![point], Proof::Loss(1)),
            (Some(Outcome::Draw), _) => Variation {
                draw_rate: 1.0,
                ..Variation::estimated(vec![point], 0.0, Source::Force)
            },
            (None, Some((hash, best))) if hash == after.board().hash() => best.preceded_by(point),
            (None, _) => self.best(&after, &[])?.preceded_by(point),
        };
        Ok(played.with_attack(before.board()))
    }

    fn best(&mut self, position: &Position, excluded: &[Point]) -> Result<Variation, QueryError> {
        let query = Query::default().exclude(excluded.iter().copied());
        Ok(self.engine.study(position, self.limits, &query, self.stop, |_| {})?.best().clone())
    }

    fn vet(&self, position: &Position) -> Option<Variation> {
        let limits = Limits::default().nodes(VETTING_NODES);
        self.engine.prove(position, &limits, &Query::default(), self.stop).ok()?
    }

    /// Also returns the line that says what the position is worth.
    fn judge(
        &mut self,
        position: &Position,
        mut played: Variation,
    ) -> Result<(Judgement, Variation)> {
        let (point, mut excluded) = (played.best_move(), Vec::new());
        // The most that an excluded move holds out.
        let mut longest = played.proof.map_or(0, Proof::plies);
        let is_lost = |variation: &Variation| variation.proof.is_some_and(|proof| !proof.is_win());
        while excluded.len() <= MOST_REFUTED {
            let mut best = match self.best(position, &excluded) {
                Err(QueryError::NoMove) => break,
                best => best?,
            };
            if best.best_move() == point {
                // The game itself may have shown its move to be worse than the search thinks.
                if best.proof.is_none() && best.win_rate - played.win_rate >= MISTAKE {
                    excluded.push(point);
                    continue;
                }
                if played.proof.is_none() && best.proof.is_some() {
                    played = best.clone();
                }
            }
            if is_lost(&best) && is_lost(&played) {
                let worth = Variation {
                    proof: best.proof.map(|it| Proof::Loss(it.plies().max(longest))),
                    ..best.clone()
                };
                return Ok((Judgement { played, best }, worth));
            }
            if best.best_move() == point
                || played.win_rate >= best.win_rate && best.proof != Some(Proof::Win(1))
            {
                break;
            }
            let judgement = Judgement { played: played.clone(), best: best.clone() };
            if best.proof.is_none() && judgement.mark().is_some() {
                let mut after = position.clone();
                after.play(best.best_move())?;
                if let Some(proved) = self.vet(&after) {
                    best = proved.preceded_by(best.best_move()).with_attack(position.board());
                }
            }
            if !is_lost(&best) {
                return Ok((Judgement { played, best: best.clone() }, best));
            }
            // Where one likely move fails, they may all do.
            if excluded.iter().all(|&it| it == point)
                && let Some(proved) = self.vet(position)
            {
                return Ok((Judgement { played, best: proved.clone() }, proved));
            }
            longest = longest.max(best.proof.map_or(0, Proof::plies));
            excluded.push(best.best_move());
        }
        // That one move loses does not prove that the position did.
        let worth = if is_lost(&played) {
            Variation::estimated(played.line.clone(), -1.0, Source::Mcts)
        } else {
            played.clone()
        };
        Ok((Judgement { best: played.clone(), played }, worth))
    }
}
