//! Swap2: making an offer that favours nobody, and taking the better side of one.

use rand::Rng;

use super::opening::draw;
use super::{Engine, GameOver, Report};
use crate::book::{OFFER_STONES, Purpose};
use crate::game::{Board, Color, Point, Position, Symmetry};
use crate::search::{Budget, Limits, Source, StopSignal, Variation};

/// With no book, an offer is the last one standing of `2^ROUNDS`, as each round drops the more
/// lopsided half.
const ROUNDS: u32 = 6;
/// The share of an ordinary move's nodes that the rounds plan on, since the net's are slow ones.
const NODES_DIVISOR: u64 = 4;
/// The farthest that an offer's other stones are from its first.
const SPREAD: usize = 4;
/// The share of a move's nodes that checks an offer from the book.
const GLANCE_DIVISOR: u64 = 100;

type Offer = [Point; OFFER_STONES];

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
        let rng = &mut self.variety(limits, &board);
        let (stones, reply) = self
            .offer_from_book(&mut board, &mut budget, rng)
            .unwrap_or_else(|| self.find_offer(&mut board, &mut budget, rng));
        (Swap2::Place(stones.to_vec()), Report::new(vec![reply], &budget))
    }

    /// A random image of a random offer, unless a glance proves it won or lost.
    fn offer_from_book(
        &mut self,
        board: &mut Board,
        budget: &mut Budget,
        rng: &mut impl Rng,
    ) -> Option<(Offer, Variation)> {
        let size = board.size();
        let book = self.options.shelf.find(Purpose::Offers, self.variant(board), size)?;
        let (stones, entry) = draw(&mut book.offers().collect(), rng)?;
        let symmetry = draw(&mut Symmetry::all(size).collect(), rng)?;
        let stones = Offer::try_from(stones.moves()).ok()?.map(|stone| symmetry.apply(stone, size));
        let reply = self.judge(board, stones, budget, budget.expected_nodes() / GLANCE_DIVISOR);
        let win_rate = entry.score.for_side(Color::White).value as f32;
        reply
            .proof
            .is_none()
            .then_some((stones, Variation { win_rate, source: Source::Book, ..reply }))
    }

    fn find_offer(
        &mut self,
        board: &mut Board,
        budget: &mut Budget,
        rng: &mut impl Rng,
    ) -> (Offer, Variation) {
        let round_nodes = budget.expected_nodes() / NODES_DIVISOR / u64::from(ROUNDS);
        let mut offers: Vec<_> =
            (0..1 << ROUNDS).filter_map(|_| self.scatter(board, rng)).collect();
        let mut leader = None;
        loop {
            let (nodes, mut judged) = (round_nodes / offers.len() as u64, Vec::new());
            for stones in offers {
                let reply = self.judge(board, stones, budget, nodes);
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
                return (stones, reply);
            }
            offers = judged[..judged.len() / 2].iter().map(|entry| entry.1).collect();
            leader = Some(judged.swap_remove(0));
        }
    }

    /// White's best reply to `stones`.
    fn judge(
        &mut self,
        board: &mut Board,
        stones: Offer,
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

    fn scatter(&self, board: &Board, rng: &mut impl Rng) -> Option<Offer> {
        let first = draw(&mut self.variant(board).first_moves(board.size()).collect(), rng)?;
        let mut near = board.size().around(first, SPREAD).collect();
        Some([first, draw(&mut near, rng)?, draw(&mut near, rng)?])
    }
}
