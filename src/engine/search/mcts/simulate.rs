//! Depth-weighted simulation: the first opinion of a new node.
//!
//! `reward = result * depth_discount ^ plies`. It measures as no gain by itself.

use rand::RngExt;

use super::Mcts;
use crate::engine::eval::{Evaluation, MoveList, RatedMove, Score, Uncertainty};
use crate::engine::search::Simulation;
use crate::engine::tactics::{Pressure, Proof, Replies, Vcf, Verdict, verdict};
use crate::game::{Point, Threat};

/// The result of a simulation, for the side that was to move at its start.
pub struct Sample {
    /// From -1 to 1, shrunk by the simulation's length.
    pub reward: f32,
    pub draw_rate: f32,
    pub uncertainty: Uncertainty,
    /// Set if every move on the way was forced.
    pub proof: Option<Proof>,
}

enum Step {
    Play { point: Point, is_forced: bool },
    Proved(Proof),
    Estimated(Evaluation),
}

impl Mcts<'_> {
    #[inline(never)]
    pub(super) fn simulate(&mut self) -> Sample {
        let (mut plies, mut all_forced) = (0, true);
        let mut sample = loop {
            match self.step(all_forced) {
                Step::Play { point, is_forced } => {
                    self.ctx.board.make(point);
                    plies += 1;
                    all_forced &= is_forced;
                }
                Step::Proved(proof) => {
                    break Sample {
                        reward: self.reward_of(proof),
                        draw_rate: 0.0,
                        uncertainty: Uncertainty::LEAST,
                        proof: all_forced.then_some(proof),
                    };
                }
                Step::Estimated(Evaluation { score, draw_rate, uncertainty }) => {
                    break Sample { reward: score.reward(), draw_rate, uncertainty, proof: None };
                }
            }
        };
        for _ in 0..plies {
            self.ctx.board.unmake();
            sample.reward *= -self.settings().discount();
            sample.proof = sample.proof.map(Proof::before);
        }
        self.ctx.budget.playouts += 1;
        self.ctx.budget.spend(plies + 1);
        sample
    }

    /// A quick win outweighs a slow one, and a slow loss a quick one.
    pub(super) fn reward_of(&self, proof: Proof) -> f32 {
        let (sign, plies) = match proof {
            Proof::Win(plies) => (1.0, plies),
            Proof::Loss(plies) => (-1.0, plies),
        };
        (0..plies).fold(sign, |reward, _| reward * self.settings().discount())
    }

    fn step(&mut self, can_prove: bool) -> Step {
        match verdict(self.ctx.board) {
            Some(Verdict::Win(_, plies)) => return Step::Proved(Proof::Win(plies)),
            Some(Verdict::Draw) => {
                return Step::Estimated(Evaluation {
                    score: Score::DRAW,
                    draw_rate: 1.0,
                    uncertainty: Uncertainty::LEAST,
                });
            }
            None => {}
        }
        let them = self.ctx.board.counts(!self.ctx.board.side());
        let (must_block, is_calm) = (them.of(Threat::Five) > 0, !them.any_from(Threat::OpenFour));
        let ends_on_value = self.settings().simulation == Simulation::Value;
        if !must_block && (can_prove || ends_on_value) {
            let mut vcf = Vcf::new(self.settings().vcf_nodes);
            let win = vcf.solve(self.ctx.board);
            self.ctx.budget.spend(vcf.nodes);
            if let Some(plies) = win {
                return Step::Proved(Proof::Win(plies));
            }
        }
        if ends_on_value && is_calm {
            return Step::Estimated(self.ctx.evaluator.evaluate(self.ctx.board));
        }

        let Replies { pressure, points } = Replies::masked(self.ctx.board, self.settings().mask());
        let is_forced = points.len() == 1 && pressure != Pressure::None;
        if ends_on_value && !is_forced && !must_block && !points.is_empty() {
            return Step::Estimated(self.ctx.evaluator.evaluate(self.ctx.board));
        }
        let mut moves = MoveList::default();
        self.ctx.evaluator.policy(self.ctx.board, &points, &mut moves);
        let Some(best) = moves.iter().copied().max() else {
            return Step::Proved(Proof::Loss(pressure.plies_to_loss()));
        };
        let chosen = if ends_on_value { best } else { self.draw_by_policy(&moves, best) };
        Step::Play { point: chosen.point(), is_forced }
    }

    fn draw_by_policy(&mut self, moves: &[RatedMove], best: RatedMove) -> RatedMove {
        let temperature = self.temperature();
        let odds = |rated: &RatedMove| rated.odds_against(best, temperature);
        let mut ticket = self.rng.random::<f32>() * moves.iter().map(odds).sum::<f32>();
        let is_drawn = |rated: &&RatedMove| {
            ticket -= odds(rated);
            ticket <= 0.0
        };
        moves.iter().find(is_drawn).copied().unwrap_or(best)
    }
}
