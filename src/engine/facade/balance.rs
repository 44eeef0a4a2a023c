//! Finding the stones that leave a position even, for analysts.

use super::analysis::distinct;
use super::query::{Balance, Query, QueryError};
use super::{Engine, Report};
use crate::engine::search::{Budget, Limits, Source, StopSignal, Variation};
use crate::engine::tactics::Replies;
use crate::game::{Bitboard, Board, Point, Position, Threat};

/// Candidates are weighed in this many rounds, each of which keeps the better half.
pub(super) const ROUNDS: u32 = 6;
/// The share of an ordinary move's nodes that the rounds plan on, since the net's are slow ones.
pub(super) const NODES_DIVISOR: u64 = 4;
/// The farthest that a pair's stone is from all others, which keeps the pairs to some thousands.
const PAIR_REACH: usize = 3;
const MOST_FIRST_STONES: usize = 64;
/// The rounds get a quarter of the limits, and this many longer searches share another.
const CHECKS: usize = 4;
const CHECKED_REPLIES: usize = 3;

impl Engine {
    /// The move, or the pair of moves, that brings the side to move closest to a win rate of
    /// `target`. The report's line starts with them, and its win rate is that of a search of the
    /// position that they leave.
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
        let (whole, rounds) =
            (Budget::new(limits, &board, &self.options.search, stop), limits.halved().halved());
        let mut budget = Budget::new(&rounds, &board, &self.options.search, stop);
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
        let nodes = rounds.nodes.unwrap_or(budget.expected_nodes() / NODES_DIVISOR);
        let mut ranked = self.ranked(aim, &mut board, candidates, nodes, &mut budget);
        ranked.truncate(2 * CHECKS);
        // So far each rate is a glance, and the closest of many is likely to be the luckiest.
        ranked.iter_mut().for_each(|(_, reply)| reply.source = Source::Unsearched);
        // What the glances left in the tree could hold a check to their first impression.
        self.clear();
        let has_end = limits.turn_time.or(limits.clock.map(|it| it.left)).is_some();
        let last = if has_end { limits.halved() } else { limits.halved().nodes(2 * nodes) };
        let (check, mut spent) = (last.halved().halved().halved(), budget.total_nodes());
        let distance =
            |(_, reply): &(Vec<Point>, Variation)| (reply.win_rate - aim).abs().to_bits();
        for round in (0..=CHECKS).take_while(|_| !stop.is_stopped()) {
            // The last search is of the best that has been checked, and its rate is the one shown.
            let is_last = round == CHECKS;
            ranked.sort_by_key(|it| (is_last && it.1.source == Source::Unsearched, distance(it)));
            let (placed, reply) = &mut ranked[0];
            let mut after = position.clone();
            placed.iter().try_for_each(|&point| after.play(point))?;
            let (limits, query) =
                (if is_last { &last } else { &check }, Query::default().lines(CHECKED_REPLIES));
            let report = self.study(&after, limits, &query, stop, |_| {})?;
            spent += report.nodes;
            if !stop.is_stopped() || reply.source == Source::Unsearched {
                *reply = report.best().clone();
            }
        }
        if stop.is_stopped() || ranked[0].1.proof.is_some() {
            ranked.sort_by_key(|it| (it.1.source == Source::Unsearched, distance(it)));
        }
        let (placed, reply) = ranked.swap_remove(0);
        let variation = placed.iter().rfold(reply, |reply, &point| reply.preceded_by(point));
        Ok(Report { nodes: spent, ..Report::new(vec![variation], &whole) }.with_attacks(position))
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

    /// The sets of stones, by how close the side that is then to move comes to `aim`, each with its
    /// best reply. Those that lasted more rounds come first. It plans on spending `nodes`.
    fn ranked(
        &mut self,
        aim: f32,
        board: &mut Board,
        candidates: Vec<Vec<Point>>,
        nodes: u64,
        budget: &mut Budget,
    ) -> Vec<(Vec<Point>, Variation)> {
        halve(candidates, nodes, (ROUNDS, 2), |stones, share| {
            let reply = self.judge(board, stones, budget, share);
            (-(reply.win_rate - aim).abs(), reply, budget.is_spent())
        })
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

/// Successive halving: up to `rounds` that share `nodes`, each of which weighs the better half of
/// the last, until `fewest` are left. `weigh` gives a score, a finding, and whether time is up.
/// Those that lasted more rounds come first.
pub(super) fn halve<C: Clone, F>(
    mut candidates: Vec<C>,
    nodes: u64,
    (rounds, fewest): (u32, usize),
    mut weigh: impl FnMut(&C, u64) -> (f32, F, bool),
) -> Vec<(C, F)> {
    let (mut ranked, mut is_spent) = (Vec::new(), false);
    for _ in 0..rounds {
        let (share, mut judged) = (nodes / u64::from(rounds) / candidates.len() as u64, Vec::new());
        for candidate in candidates {
            let (score, finding);
            (score, finding, is_spent) = weigh(&candidate, share);
            judged.push((score, (candidate, finding)));
            if is_spent {
                break;
            }
        }
        // A round that was cut short counts only if it is the first.
        if is_spent && !ranked.is_empty() {
            break;
        }
        judged.sort_by(|a, b| b.0.total_cmp(&a.0));
        let count = judged.len();
        ranked.splice(..count.min(ranked.len()), judged.into_iter().map(|(_, entry)| entry));
        if is_spent || count <= fewest {
            break;
        }
        candidates =
            ranked[..(count / 2).max(fewest)].iter().map(|entry| entry.0.clone()).collect();
    }
    ranked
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
