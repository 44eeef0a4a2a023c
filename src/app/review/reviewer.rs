//! Judging each move of a game.

use std::time::Duration;

use anyhow::Result;

use super::faults::{self, MISTAKE, is_lost};
use super::remark::Remark;
use crate::engine::search::{Limits, Source, StopSignal, Variation};
use crate::engine::tactics::Proof;
use crate::engine::{Engine, Query, QueryError};
use crate::game::{Outcome, Point, Position};
use crate::records::MainLine;
use crate::records::findings::{Fault, Verdict};

/// What the solver gets to overturn a mark, whatever the limits, and about how long that takes.
const VETTING_NODES: u64 = 600_000;
const VETTING_TIME: Duration = Duration::from_secs(2);
/// Where a proof is likely to be near, it gets this many times the limits, if that is more.
const VETTING_FACTOR: u32 = 10;
/// Below this win rate, a position may well be lost already.
const MAY_BE_LOST: f32 = 0.25;
/// Enough to find any short win.
const SHORT_WIN_NODES: u64 = 20_000;
/// After this many better moves have been refuted, the move of the game goes unblamed.
const MOST_REFUTED: usize = 5;

pub struct Reviewer<'a> {
    pub engine: &'a mut Engine,
    /// For each position.
    pub limits: &'a Limits,
    pub stop: &'a StopSignal,
}

/// Three lines from one position, all for the side to move.
struct Judgement {
    played: Variation,
    best: Variation,
    /// What the position is worth.
    worth: Variation,
}

fn within(nodes: u64) -> Limits {
    Limits::default().nodes(nodes)
}

impl Reviewer<'_> {
    /// A remark for each move up to the end of the game, with a verdict from move `from` on.
    /// It works backwards, so that what is proved late in the game is known when it comes to the
    /// moves that led there. `on_remark` is told how many are left to judge.
    pub fn review(
        &mut self,
        line: &MainLine,
        from: usize,
        mut on_remark: impl FnMut(&Remark, usize),
    ) -> Result<Vec<Remark>> {
        let mut remarks = Vec::new();
        line.replay(line.terms.variant.rule, usize::MAX, |number, position, point| {
            remarks.push(Remark { number, before: position.clone(), point, verdict: None });
        })?;
        // The position that was judged last, by its hash, and its worth.
        let mut later: Option<(u64, Variation)> = None;
        let first = remarks.partition_point(|remark| remark.number < from);
        for (left, remark) in remarks[first..].iter_mut().enumerate().rev() {
            let (position, mover) = (&remark.before, remark.color());
            let played = self.worth_of(position, remark.point, later.take())?;
            let Judgement { played, best, worth } = self.judge(position, played)?;
            if self.stop.is_stopped() {
                break;
            }
            let fault = faults::find(position, &played, &best);
            later = Some((position.board().hash(), worth));
            remark.verdict =
                Some(Verdict { mover, played: (&played).into(), best: (&best).into(), fault });
            on_remark(remark, left);
        }
        Ok(remarks)
    }

    /// Of one move by itself.
    pub fn verdict(&mut self, position: &Position, point: Point) -> Result<Verdict> {
        let played = self.worth_of(position, point, None)?;
        let Judgement { played, best, .. } = self.judge(position, played)?;
        let (mover, fault) = (position.side_to_move(), faults::find(position, &played, &best));
        Ok(Verdict { mover, played: (&played).into(), best: (&best).into(), fault })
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

    fn deep_vetting(&self) -> Limits {
        let time = self.limits.turn_time.map(|time| time.saturating_mul(VETTING_FACTOR));
        match (self.limits.nodes, time) {
            (None, Some(time)) if time >= VETTING_TIME => Limits::default().turn_time(time),
            (nodes, _) => {
                within(nodes.unwrap_or(0).saturating_mul(VETTING_FACTOR.into()).max(VETTING_NODES))
            }
        }
    }

    fn vet(&self, position: &Position, limits: &Limits) -> Option<Variation> {
        self.engine.prove(position, limits, &Query::default(), self.stop).ok()?
    }

    /// `variation`, or else the solver's proof of its move.
    fn vetted(
        &self,
        position: &Position,
        variation: Variation,
        limits: &Limits,
    ) -> Result<Variation> {
        let (point, mut after) = (variation.best_move(), position.clone());
        after.play(point)?;
        let proved =
            self.vet(&after, limits).map(|it| it.preceded_by(point).with_attack(position.board()));
        Ok(proved.unwrap_or(variation))
    }

    fn judge(&mut self, position: &Position, mut played: Variation) -> Result<Judgement> {
        let (point, blocks) = (played.best_move(), faults::blocks(position));
        if !blocks.is_empty() && !blocks.contains(point) {
            let others: Vec<Point> = (*position.board().empty_points() - blocks).iter().collect();
            let best = self.best(position, &others)?;
            return Ok(Judgement { played, worth: best.clone(), best });
        }
        // The most that an excluded move holds out.
        let mut longest = played.proof.map_or(0, Proof::plies);
        let (mut excluded, mut is_position_vetted) = (Vec::new(), false);
        while excluded.len() <= MOST_REFUTED {
            let mut best = match self.best(position, &excluded) {
                Err(QueryError::NoMove) => break,
                best => best?,
            };
            if best.best_move() == point {
                // The game itself may have shown its move to be worse than the search thinks.
                if best.proof.is_none()
                    && (is_lost(&played) || best.win_rate - played.win_rate >= MISTAKE)
                {
                    excluded.push(point);
                    continue;
                }
                if played.proof.is_none() && best.proof.is_some() {
                    played = best.clone();
                }
            }
            if is_lost(&best) && is_lost(&played) {
                let proof = best.proof.map(|it| Proof::Loss(it.plies().max(longest)));
                return Ok(Judgement { played, worth: Variation { proof, ..best.clone() }, best });
            }
            let fault = faults::find(position, &played, &best);
            if fault.is_none() && (best.best_move() == point || played.win_rate >= best.win_rate) {
                break;
            }
            // A mark has to stand whatever the solver makes of either move.
            match fault {
                Some(Fault::WinGone) if played.proof.is_none() => {
                    played = self.vetted(position, played, &self.deep_vetting())?
                }
                Some(Fault::WinPassedUp) if best.proof != Some(Proof::Win(1)) => {
                    played = self.vetted(position, played, &within(SHORT_WIN_NODES))?;
                }
                Some(_) if best.proof.is_none() => {
                    let limits = if best.win_rate < MAY_BE_LOST {
                        self.deep_vetting()
                    } else {
                        within(VETTING_NODES)
                    };
                    best = self.vetted(position, best, &limits)?;
                }
                _ => {}
            }
            // Where one likely move fails or nearly does, they may all do.
            let is_doubtful =
                is_lost(&best) || (fault == Some(Fault::Loses) && best.win_rate < MAY_BE_LOST);
            if is_doubtful
                && !std::mem::replace(&mut is_position_vetted, true)
                && let Some(best) = self.vet(position, &self.deep_vetting())
            {
                return Ok(Judgement { played, worth: best.clone(), best });
            }
            if !is_lost(&best) {
                let worth =
                    if played.win_rate > best.win_rate { played.clone() } else { best.clone() };
                return Ok(Judgement { played, best, worth });
            }
            longest = longest.max(best.proof.map_or(0, Proof::plies));
            excluded.push(best.best_move());
        }
        // That one move loses does not prove that the position did.
        let unproved = || Variation::estimated(played.line.clone(), -1.0, Source::Mcts);
        let worth = if is_lost(&played) { unproved() } else { played.clone() };
        Ok(Judgement { best: played.clone(), played, worth })
    }
}
