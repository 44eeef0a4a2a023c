//! What the net makes of a position with no search.

use super::{Engine, GameOver};
use crate::engine::eval::MoveList;
use crate::game::{Point, Position};

/// The net's raw value and policy, for the side to move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Opinion {
    /// The expected score from 0 to 1, where a draw counts a half.
    pub win_rate: f32,
    /// The chance of a draw.
    pub draw_rate: f32,
    /// Each legal move with its prior, the likeliest first. The priors add up to 1.
    pub priors: Vec<(Point, f32)>,
}

impl Opinion {
    /// It is 0 for a move that is not legal.
    pub fn prior(&self, point: Point) -> f32 {
        self.priors.iter().find(|it| it.0 == point).map_or(0.0, |it| it.1)
    }
}

impl Engine {
    /// Asks the net, and does not search.
    pub fn opinion(&self, position: &Position) -> Result<Opinion, GameOver> {
        position.outcome().map_or(Ok(()), |outcome| Err(GameOver(outcome)))?;
        let (board, mut evaluator) = (position.board(), self.options.evaluator());
        let (evaluation, mut moves) = (evaluator.evaluate(board), MoveList::default());
        evaluator.policy(board, &board.legal_moves(), &mut moves);
        moves.sort_unstable_by(|a, b| b.cmp(a));
        let odds = moves.iter().map(|it| {
            let lead = f32::from(it.logit()) - f32::from(moves[0].logit());
            (it.point(), (lead / 100.0 / evaluator.temperature()).exp())
        });
        let total: f32 = odds.clone().map(|it| it.1).sum();
        Ok(Opinion {
            win_rate: f32::midpoint(evaluation.score.reward(), 1.0),
            draw_rate: evaluation.draw_rate,
            priors: odds.map(|(point, odds)| (point, odds / total)).collect(),
        })
    }
}
