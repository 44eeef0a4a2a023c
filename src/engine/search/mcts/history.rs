//! The history heuristic. A move that did better than its position promised in one line of a game
//! usually does so in the others, most of all after the same moves. Its point is then good for the
//! opponent too.
//!
//! `logit += history_bonus * sum(weight * mean gain)`, where a gain is the move's value less its
//! parent's estimate. Part of a bundle worth 105 Elo.

use super::Mcts;
use super::node::{Node, point_of};
use super::running_mean::RunningMean;
use crate::engine::eval::{Logit, MoveList};
use crate::game::{Board, Color, Point};

/// Most moves that are tried lose about this much, so an unknown one is taken to.
const USUAL_LOSS: f32 = 0.13;
/// A larger gain or loss is a tactic of that one line.
const MOST_GAIN: f32 = 0.5;
/// A node teaches each time that its visits double, while it is near enough to its own move.
const MOST_TEACHING_VISITS: u32 = 64;
/// An earlier move is known by its place in a square of this side, so only distant ones are confused.
const TILE: usize = 8;
const PLACES: usize = TILE * TILE;

/// For a move alone, after the last move, and after its side's last move: how fast the mean
/// follows, and the logits for a gain of 1.
const RATES: [f32; 3] = [0.08, 0.25, 0.25];
const WEIGHTS: [f32; 3] = [3.0, 3.2, 1.6];
/// The same for the opponent's move to the same point.
const OPPONENTS_WEIGHT: f32 = 2.6;

/// The running mean of the gains at each point.
type Gains = [RunningMean; Point::SLOTS];

/// For each colour, the gains of a move alone, and then those after each earlier move.
pub struct History(Box<[[Gains; 1 + 2 * PLACES]; 2]>);

impl History {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    fn alone(&self, side: Color) -> &Gains {
        &self.0[side.index()][0]
    }

    /// Those that speak of the next move on `board`.
    fn gains(&self, board: &Board) -> [&Gains; 3] {
        let after = |ago: usize| {
            let place = board.recent_move(ago).map_or(0, |it| it.x() % TILE * TILE + it.y() % TILE);
            &self.0[board.side().index()][1 + ago * PLACES + place]
        };
        [self.alone(board.side()), after(0), after(1)]
    }

    fn record(&self, board: &Board, point: Point, gain: f32) {
        let gain = gain.clamp(-MOST_GAIN, MOST_GAIN) + USUAL_LOSS;
        for (gains, rate) in self.gains(board).into_iter().zip(RATES) {
            gains[point.index()].follow(gain, rate);
        }
    }

    /// In logits, for each move on `board`.
    fn merits(&self, board: &Board) -> impl Fn(Point) -> f32 {
        let (own, theirs) = (self.gains(board), self.alone(!board.side()));
        move |point| {
            let mean = |gains: &Gains| gains[point.index()].get();
            let weighed = own.iter().zip(WEIGHTS).map(|(gains, weight)| weight * mean(gains));
            weighed.sum::<f32>() + OPPONENTS_WEIGHT * mean(theirs)
        }
    }
}

impl Mcts<'_> {
    pub(super) fn favour_history(&self, moves: &mut MoveList) {
        let scale = 100.0 * self.settings().history_bonus;
        if scale > 0.0 {
            let merit = self.tree.history.merits(self.ctx.board);
            moves.iter_mut().for_each(|rated| rated.boost((scale * merit(rated.point())) as Logit));
        }
    }

    /// Learns from how `child` compares with `node`, whose position is on the board.
    pub(super) fn note_gain(&self, node: &Node, child: &Node, visits_before: u32) {
        if self.settings().history_bonus > 0.0
            && child.visits() <= MOST_TEACHING_VISITS
            && child.has_doubled_since(visits_before)
        {
            let gain = -child.value() - node.estimate();
            self.tree.history.record(self.ctx.board, point_of(child), gain);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Bitboard, Rule, Size};

    fn after(columns: &[usize]) -> Board {
        let mut board = Board::new(Rule::Freestyle, Size::default(), Bitboard::EMPTY);
        columns.iter().for_each(|&x| board.make(Point::at(x, 0)));
        board
    }

    #[test]
    fn a_gain_carries_over_to_other_lines_as_far_as_their_last_moves_agree() {
        let (history, point) = (History::new(), Point::at(7, 7));
        (0..200).for_each(|_| history.record(&after(&[1, 2]), point, 0.5 - USUAL_LOSS));
        for (moves, weight) in [
            (&[5, 6, 1, 2][..], 3.0 + 3.2 + 1.6),
            (&[3, 2], 3.0 + 3.2),
            (&[1, 3], 3.0 + 1.6),
            (&[2, 1], 3.0),
            (&[5, 1, 2], 2.6),
        ] {
            let board = after(moves);
            let merit = history.merits(&board);
            assert!((merit(point) - 0.5 * weight).abs() < 0.02, "{moves:?}: {}", merit(point));
            assert_eq!(merit(Point::at(7, 8)), 0.0);
        }
    }
}
