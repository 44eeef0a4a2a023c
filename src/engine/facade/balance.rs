//! Finding the stones that leave a position even, for Swap2 and for analysts.

use super::analysis::distinct;
use super::query::{Balance, Query, QueryError};
use super::{Engine, Report};
use crate::engine::search::{Budget, Limits, StopSignal, Variation};
use crate::engine::tactics::Replies;
use crate::game::{Bitboard, Board, Point, Position, Threat};

/// Candidates are weighed in this many rounds, each of which keeps the better half.
pub(super) const ROUNDS: u32 = 6;
/// The share of an ordinary move's nodes that the rounds plan on, since the net's are slow ones.
pub(super) const NODES_DIVISOR: u64 = 4;
/// The farthest that a pair's stone is from all others, which keeps the pairs to some thousands.
const PAIR_REACH: usize = 3;
const MOST_FIRST_STONES: usize = 64;

impl Engine {
    /// The move, or the pair of moves, that brings the side to move closest to a win rate of
    /// `target`. The report's line starts with them.
    pub fn balance(
        &mut self,
        position: &Position,
        limits: &Limits,
        (stones, target): (Balance, f32),
        query: &Query,
        stop: &StopSignal,
    ) -> Result<Report, QueryError> {
        let mut board = position.board().clone();
        let firsts = distinct(&board, playable(&board, self.allowed_moves(position, query)?));
        let mut budget = Budget::new(limits, &board, &self.options.search, stop);
        // After one stone it is the opponent's win rate that the search gives.
        let aim = if stones == Balance::One { 1.0 - target } else { target };
        let mut candidates = self.likeliest_to_give(
            1.0 - target,
            &mut board,
            firsts.iter().map(|it| vec![it]).collect(),
        );
        if stones == Balance::Two {
            let firsts = candidates.iter().take(MOST_FIRST_STONES);
            let pairs = firsts.flat_map(|first| pairs_from(&mut board, first[0])).collect();
            candidates = self.likeliest_to_give(aim, &mut board, pairs);
        }
        candidates.truncate(1 << ROUNDS);
        if candidates.is_empty() {
            return Err(QueryError::NoMove);
        }
        let nodes = limits.nodes.unwrap_or(budget.expected_nodes() / NODES_DIVISOR);
        let (placed, reply) = self.closest_to(aim, &mut board, candidates, nodes, &mut budget);
        let variation = placed.iter().rfold(reply, |reply, &point| reply.preceded_by(point));
        Ok(Report::new(vec![variation], &budget).with_attacks(position))
    }

    /// `candidates` by how close the evaluator alone puts the side that is then to move to `aim`.
    fn likeliest_to_give(
        &self,
        aim: f32,
        board: &mut Board,
        mut candidates: Vec<Vec<Point>>,
    ) -> Vec<Vec<Point>> {
        let mut evaluator = self.options.evaluator();
        candidates.sort_by_cached_key(|stones| {
            stones.iter().for_each(|&stone| board.make(stone));
            let win_rate = f32::midpoint(evaluator.value(board).reward(), 1.0);
            stones.iter().for_each(|_| board.unmake());
            (win_rate - aim).abs().to_bits()
        });
        candidates
    }

    /// The set of stones after which the side to move comes closest to `aim`, and its best reply.
    /// It plans on spending `nodes`.
    pub(super) fn closest_to(
        &mut self,
        aim: f32,
        board: &mut Board,
        mut candidates: Vec<Vec<Point>>,
        nodes: u64,
        budget: &mut Budget,
    ) -> (Vec<Point>, Variation) {
        let mut leader = None;
        loop {
            let (share, mut judged) =
                (nodes / u64::from(ROUNDS) / candidates.len() as u64, Vec::new());
            for stones in candidates {
                let reply = self.judge(board, &stones, budget, share);
                judged.push(((reply.win_rate - aim).abs(), stones, reply));
                if budget.is_spent() {
                    break;
                }
            }
            judged.sort_by(|a, b| a.0.total_cmp(&b.0));
            // A round that was cut short counts only if it is the first.
            let (_, stones, reply) = match leader.take() {
                Some(earlier) if budget.is_spent() => earlier,
                _ => judged[0].clone(),
            };
            if budget.is_spent() || judged.len() <= 2 {
                return (stones, reply);
            }
            candidates = judged[..judged.len() / 2].iter().map(|entry| entry.1.clone()).collect();
            leader = Some(judged.swap_remove(0));
        }
    }

    /// The best reply to `stones`.
    pub(super) fn judge(
        &mut self,
        board: &mut Board,
        stones: &[Point],
        budget: &mut Budget,
        nodes: u64,
    ) -> Variation {
        stones.iter().for_each(|&stone| board.make(stone));
        let (outer, allowed) = (budget.begin_slice(nodes.max(1)), *board.empty_points());
        let reply = self.choose(board, &allowed, budget, &mut |_, _| {});
        budget.end_slice(outer);
        stones.iter().for_each(|_| board.unmake());
        reply
    }
}

/// Those of `moves` that leave a game to play: no five, no foul, no full board, and if it can be
/// helped no threat ignored.
fn playable(board: &Board, moves: Bitboard) -> Bitboard {
    if board.empty_points().len() < 2 {
        return Bitboard::EMPTY;
    }
    let moves = (moves & board.legal_moves()) - board.threat_points(board.side(), Threat::Five);
    Some(moves & Replies::complete(board).points).filter(|it| !it.is_empty()).unwrap_or(moves)
}

fn pairs_from(board: &mut Board, first: Point) -> Vec<Vec<Point>> {
    board.make(first);
    let near = board.occupied().union_jack(1).union_jack(PAIR_REACH - 1) & *board.empty_points();
    let seconds = playable(board, near);
    board.unmake();
    seconds.iter().map(|second| vec![first, second]).collect()
}
