//! Value correction. An evaluator that misjudges a threat in one line of a game usually misjudges it
//! in the others, so a new estimate is shifted by what searches found where its threats stood too.
//!
//! `estimate += correction * error * (1 - estimate²)`, where `error` is a sum with a term for each
//! threat. The terms are fitted to `value - estimate` by a Kalman filter that ignores their covariances,
//! so an error goes mostly to the threats that have been met least.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::Mcts;
use super::node::Node;
use super::running_mean::RunningMean;
use crate::game::{Board, Color, PointList, Threat};

const INDEX_BITS: u32 = 15;
/// Taking in lesser threats costs time and gains nothing.
const LEAST_THREAT: Threat = Threat::OpenThree;
/// The variance of a new term, beside that of the error which no threat explains.
const FIRST_VARIANCE: f32 = 0.036;
/// The share of a term's certainty that each lesson takes away, since the game moves on.
const FORGETTING: f32 = 0.001;
/// How far a lesson holds with the other side to move.
const OTHER_SIDES_SHARE: f32 = 0.2;
/// A larger error is a tactic of that one line.
const MOST_ERROR: f32 = 0.45;
/// A node teaches each time that its visits double, while it is near enough to its own move.
const TEACHING_VISITS: std::ops::Range<u32> = 2..128;
/// The share of the shrinkage that each unit of uncertainty above the ordinary takes away.
const SHARPNESS: f32 = 0.75;
/// With any more, a reward could pass 1.
const MOST_STRETCH: f32 = 0.5;
/// Only a proof is certain.
const MOST_REWARD: f32 = 0.99;

/// What is known of one threat: a point, with what each side would make on its four lines.
#[derive(Zeroable)]
struct Term {
    /// More of the threat's hash.
    check: AtomicU16,
    /// The share of its first variance that is gone.
    certainty: RunningMean,
    /// For each side to move.
    errors: [RunningMean; 2],
}

/// By a threat's hash. A newcomer takes the place of the one that was there.
pub struct Corrections(Box<[Term; 1 << INDEX_BITS]>);

impl Corrections {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    /// The place and the check of the threat at each of `points`.
    #[inline]
    fn terms(&self, board: &Board, points: &PointList) -> impl Iterator<Item = (&Term, u16)> {
        points.iter().map(|point| {
            let [black, white] =
                [board.star(point, Color::Black).index(), board.star(point, Color::White).index()];
            let key = (black as u64) << 32 | (white << 16 | point.index()) as u64;
            let hash = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (&self.0[(hash >> (u64::BITS - INDEX_BITS)) as usize], (hash >> 32) as u16)
        })
    }

    fn error(&self, board: &Board) -> f32 {
        let error = |(term, check): (&Term, u16)| {
            f32::from(term.check.load(Relaxed) == check) * term.errors[board.side().index()].get()
        };
        self.terms(board, &threats(board)).map(error).sum()
    }

    fn record(&self, board: &Board, error: f32) {
        let (points, us, them) = (threats(board), board.side().index(), (!board.side()).index());
        let (mut residual, mut doubt) = (error.clamp(-MOST_ERROR, MOST_ERROR), 0.0);
        for (term, check) in self.terms(board, &points) {
            if term.check.load(Relaxed) != check {
                term.check.store(check, Relaxed);
                term.errors.iter().chain([&term.certainty]).for_each(|it| it.set(0.0));
            }
            residual -= term.errors[us].get();
            doubt += 1.0 - term.certainty.get();
        }
        let rate = FIRST_VARIANCE / (1.0 + FIRST_VARIANCE * doubt);
        for (Term { certainty, errors, .. }, _) in self.terms(board, &points) {
            let doubt = 1.0 - certainty.get();
            let gain = rate * doubt;
            errors[us].set(errors[us].get() + gain * residual);
            errors[them].set(errors[them].get() - OTHER_SIDES_SHARE * gain * residual);
            certainty.set((1.0 - FORGETTING) * (1.0 - doubt + gain * doubt));
        }
    }
}

#[inline(always)]
fn threats(board: &Board) -> PointList {
    let mut points = PointList::new();
    points.fill(&board.either_sides_threat_points(LEAST_THREAT), board.size());
    points
}

impl Mcts<'_> {
    /// `reward`, which is an estimate of the position on the board, less the likely error in it.
    pub(super) fn corrected(&self, reward: f32) -> f32 {
        if self.settings().correction == 0.0 {
            return reward;
        }
        let shift = self.settings().correction * self.tree.corrections.error(self.ctx.board);
        let shift = shift.clamp(-MOST_STRETCH, MOST_STRETCH);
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

    fn after(moves: &str) -> Board {
        let mut board = Board::new(Rule::Freestyle, Size::default(), Bitboard::EMPTY);
        moves.split(' ').for_each(|point| board.make(point.parse().unwrap()));
        board
    }

    #[test]
    fn an_error_goes_to_the_threats_that_come_with_it_and_to_any_line_that_has_them() {
        let corrections = Corrections::new();
        for _ in 0..300 {
            corrections.record(&after("d4 k11 e4 l11"), -0.4);
            corrections.record(&after("a1 k11 a15 l11"), 0.0);
        }
        for (moves, expected) in [
            ("e4 o1 d4 a15", -0.4),
            ("o1 k11 a15 l11", 0.0),
            ("o1 d4 a15 e4", 0.0),
            ("d4 c4 e4 a15", 0.0),
        ] {
            let error = corrections.error(&after(moves));
            assert!((error - expected).abs() < 0.01, "{moves}: {error}");
        }
        // The other side's steps are so small that rounding towards zero takes a fifth of them.
        let other_sides = corrections.error(&after("e4 o1 d4"));
        assert!((other_sides - 0.4 * OTHER_SIDES_SHARE).abs() < 0.02, "{other_sides}");
    }

    #[test]
    fn a_blunder_counts_only_as_a_large_error() {
        let (corrections, board) = (Corrections::new(), after("d4 k11 e4 l11"));
        (0..200).for_each(|_| corrections.record(&board, 2.0));
        assert!((corrections.error(&board) - MOST_ERROR).abs() < 0.01);
    }
}
