//! Value correction. An evaluator that misjudges a move in one line of a game usually misjudges it
//! in the others, so a new estimate is shifted by what searches found after the same last moves.
//!
//! `estimate += correction * error * (1 - estimate²)`, where `error` is a blend of two running
//! means of `value - estimate`: one for the last two moves, and one for the last.

use super::Mcts;
use super::node::Node;
use super::running_mean::RunningMean;
use crate::game::Board;

const INDEX_BITS: u32 = 15;
/// How fast each of the two means follows. The last move alone recurs more often, and says less.
const RATES: [f32; 2] = [0.2, 0.05];
const PAIR_SHARE: f32 = 0.72;
/// A larger error is a tactic of that one line.
const MOST_ERROR: f32 = 0.6;
/// A node teaches each time that its visits double, while it is near enough to its own move.
const TEACHING_VISITS: std::ops::Range<u32> = 4..128;
/// The share of the shrinkage that each unit of uncertainty above the ordinary takes away.
const SHARPNESS: f32 = 0.75;
/// With any more, a reward could pass 1.
const MOST_STRETCH: f32 = 0.5;
/// Only a proof is certain.
const MOST_REWARD: f32 = 0.99;

/// Running means of the evaluator's errors, by a hash of the last moves. Collisions are only noise.
pub struct Corrections(Box<[RunningMean]>);

impl Corrections {
    pub fn new() -> Self {
        Self((0..1 << INDEX_BITS).map(|_| RunningMean::default()).collect())
    }

    fn means(&self, board: &Board) -> [&RunningMean; 2] {
        let [last, before] =
            [0, 1].map(|ago| board.recent_move(ago).map_or(0, |point| point.index() as u32 + 1));
        [(before, 0), (0, 1)].map(|(before, kind)| {
            let key = (last << 11 | before) << 2 | kind << 1 | board.side().index() as u32;
            &self.0[(key.wrapping_mul(0x9E37_79B1) >> (u32::BITS - INDEX_BITS)) as usize]
        })
    }

    fn error(&self, board: &Board) -> f32 {
        let [pair, single] = self.means(board).map(RunningMean::get);
        PAIR_SHARE * pair + (1.0 - PAIR_SHARE) * single
    }

    fn record(&self, board: &Board, error: f32) {
        let error = error.clamp(-MOST_ERROR, MOST_ERROR);
        for (mean, rate) in self.means(board).into_iter().zip(RATES) {
            mean.follow(error, rate);
        }
    }
}

impl Mcts<'_> {
    /// `reward`, which is an estimate of the position on the board, less the likely error in it.
    pub(super) fn corrected(&self, reward: f32) -> f32 {
        if self.settings().correction == 0.0 {
            return reward;
        }
        let shift = self.settings().correction * self.tree.corrections.error(self.ctx.board);
        (reward + shift * (1.0 - reward * reward)).clamp(-MOST_REWARD, MOST_REWARD)
    }

    /// Longer searches find that a lead in a quiet position comes to less than the net says, and
    /// that one in a sharp position does not.
    ///
    /// `estimate -= shrinkage * (1 - SHARPNESS * (U - 1)) * estimate * (1 - estimate²)`
    pub(super) fn shrunk(&self, reward: f32, uncertainty: f32) -> f32 {
        let share = self.settings().shrinkage * (1.0 - SHARPNESS * (uncertainty - 1.0));
        reward - share.max(-MOST_STRETCH) * reward * (1.0 - reward * reward)
    }

    /// Learns from how far `node` has moved from its estimate. Its position is on the board.
    pub(super) fn note_error(&self, node: &Node, visits_before: u32) {
        if self.settings().correction > 0.0
            && TEACHING_VISITS.contains(&node.visits())
            && node.has_doubled_since(visits_before)
        {
            self.tree.corrections.record(self.ctx.board, node.value() - node.estimate());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Bitboard, Rule, Size};

    fn after(moves: [usize; 4]) -> Board {
        let mut board = Board::new(Rule::Freestyle, Size::default(), Bitboard::EMPTY);
        for index in moves {
            board.make(Size::default().points().nth(index).unwrap());
        }
        board
    }

    #[test]
    fn an_error_carries_over_to_other_lines_as_far_as_their_last_moves_agree() {
        let corrections = Corrections::new();
        (0..200).for_each(|_| corrections.record(&after([0, 1, 50, 60]), -0.4));
        for (moves, expected) in
            [([7, 8, 50, 60], -0.4), ([7, 8, 9, 60], -0.4 * 0.28), ([0, 1, 50, 61], 0.0)]
        {
            let error = corrections.error(&after(moves));
            assert!((error - expected).abs() < 0.01, "{moves:?}: {error}");
        }
    }

    #[test]
    fn a_blunder_counts_only_as_a_large_error() {
        let (corrections, board) = (Corrections::new(), after([0, 1, 50, 60]));
        (0..200).for_each(|_| corrections.record(&board, 2.0));
        assert!((corrections.error(&board) - MOST_ERROR).abs() < 0.01);
    }
}
