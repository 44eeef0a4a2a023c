//! Replaying the proof of one position in another that differs by a stone or two. Every step is
//! checked afresh, so this is as sound as a search, and costs only the size of the proof.

use super::moves::Defence;
use super::table::State;
use super::{Goal, Meter, MoveOrder, Solver};
use crate::engine::tactics::five_blocks;
use crate::game::{Board, Threat};

impl<O: MoveOrder, M: Meter> Solver<'_, O, M> {
    /// The model is the position whose hash is this one's XOR `difference`.
    pub(super) fn replay(&mut self, goal: Goal, difference: u64) -> Option<State> {
        match self.table.get(self.board.hash(), goal) {
            Some(won @ State::Won { .. }) => return Some(won),
            Some(State::Failed) => return None,
            _ if self.is_spent() => return None,
            _ => {}
        }
        let nodes = self.nodes;
        let won = if self.board.side() == goal.attacker {
            self.replay_attack(goal, difference)
        } else {
            self.replay_defence(goal, difference)
        }?;
        self.table.store(self.board.hash(), goal, won, self.nodes - nodes);
        Some(won)
    }

    fn replay_attack(&mut self, goal: Goal, mut difference: u64) -> Option<State> {
        if let Some((vcf, end)) = self.win_by_fours(goal.last_ply) {
            return Some(State::Won { end, best: vcf.line().next() });
        }
        let board = &*self.board;
        let model_move =
            self.table.win(board.hash() ^ difference, goal.attacker).and_then(|(_, best)| best);
        let point = if board.counts(!goal.attacker).of(Threat::Five) > 0 {
            let block = five_blocks(board).first()?;
            if model_move != Some(block) {
                // The model never saw this four and its block, and goes on from before them.
                difference =
                    Board::hash_with_move(difference, board.recent_move(0)?, !goal.attacker);
                difference = Board::hash_with_move(difference, block, goal.attacker);
            }
            block
        } else {
            model_move.filter(|&p| {
                board.empty_points().contains(p) && !board.is_forbidden(p, goal.attacker)
            })?
        };
        match self.after(point, |solver| solver.replay(goal, difference))? {
            State::Won { end, .. } => Some(State::Won { end, best: Some(point) }),
            _ => None,
        }
    }

    fn replay_defence(&mut self, goal: Goal, difference: u64) -> Option<State> {
        let Defence::Among { points, likely, end } = self.defence(goal) else { return None };
        let mut longest = None;
        for point in (points & likely).iter().chain((points - likely).iter()) {
            let State::Won { end, .. } =
                self.after(point, |solver| solver.replay(goal, difference))?
            else {
                return None;
            };
            longest = longest.max(Some((end, point)));
        }
        Some(State::Won { end: longest.map_or(end, |l| l.0.max(end)), best: longest.map(|l| l.1) })
    }
}
