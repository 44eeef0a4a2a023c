//! Swap2: making an offer that favours nobody, and taking the better side of one.

use std::time::SystemTime;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::{Engine, GameOver, Report};
use crate::game::{Point, Position, Variant};
use crate::search::{Budget, Limits, StopSignal};

/// An offer is the last one standing of `2^ROUNDS`, as each round drops the more lopsided half.
const ROUNDS: u32 = 6;
/// The share of an ordinary move's nodes that the rounds plan on, since the net's are slow ones.
const NODES_DIVISOR: u64 = 4;
/// The farthest that an offer's other stones are from its first.
const SPREAD: usize = 4;

pub enum Swap2 {
    /// Take Black.
    Swap,
    /// Three stones to offer, or White's move.
    Place(Vec<Point>),
}

impl Engine {
    /// The answer to an offer, or on the empty board an offer. The report is White's view of it.
    ///
    /// It never adds two stones, which would leave the choice of side to the opponent.
    pub(crate) fn swap2(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &StopSignal,
    ) -> Result<(Swap2, Report), GameOver> {
        if position.board().ply() == 0 {
            return Ok(self.offer(position, limits, stop));
        }
        let report = self.analyze(position, limits, 1, stop, |_| {})?;
        let answer = match report.best().win_rate {
            0.5.. => Swap2::Place(vec![report.best_move()]),
            _ => Swap2::Swap,
        };
        Ok((answer, report))
    }

    fn offer(&mut self, empty: &Position, limits: &Limits, stop: &StopSignal) -> (Swap2, Report) {
        let mut board = empty.board().clone();
        let mut budget = Budget::new(limits, &board, &self.options.search, stop);
        let round_nodes = budget.expected_nodes() / NODES_DIVISOR / u64::from(ROUNDS);
        // An offer that repeats can be prepared for, but a node limit has to be reproducible.
        let now = SystemTime::UNIX_EPOCH.elapsed().ok().filter(|_| limits.nodes.is_none());
        let seed = self.options.search.seed ^ now.map_or(0, |now| now.as_nanos() as u64);
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut offers: Vec<_> = (0..1 << ROUNDS).map(|_| self.scatter(empty, rng)).collect();

        let mut leader = None;
        loop {
            let (nodes, mut judged) = ((round_nodes / offers.len() as u64).max(1), Vec::new());
            for stones in offers {
                stones.iter().for_each(|&stone| board.make(stone));
                let (outer, allowed) = (budget.begin_slice(nodes), *board.empty_points());
                let reply = self.choose(&mut board, &allowed, &mut budget, &mut |_, _| {});
                budget.end_slice(outer);
                stones.iter().for_each(|_| board.unmake());
                judged.push(((reply.win_rate - 0.5).abs(), stones, reply));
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
                return (Swap2::Place(stones.to_vec()), Report::new(vec![reply], &budget));
            }
            offers = judged[..judged.len() / 2].iter().map(|entry| entry.1).collect();
            leader = Some(judged.swap_remove(0));
        }
    }

    fn scatter(&self, empty: &Position, rng: &mut impl Rng) -> [Point; 3] {
        let (size, is_outer_open) = (empty.size(), self.options.is_outer_open);
        let variant = Variant { rule: empty.rule(), is_outer_open };
        let mut draw =
            |points: &mut Vec<Point>| points.swap_remove(rng.random_range(0..points.len()));
        let first = draw(&mut variant.first_moves(size).collect());
        let mut near = size.around(first, SPREAD).collect();
        [first, draw(&mut near), draw(&mut near)]
    }
}
