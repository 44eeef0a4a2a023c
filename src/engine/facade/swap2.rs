//! Swap2: making an offer that favours nobody, and taking the better side of one.

use rand::Rng;

use super::balance::{NODES_DIVISOR, ROUNDS};
use super::opening::draw;
use super::{Engine, GameOver, Report};
use crate::engine::book::{Book, Purpose};
use crate::engine::search::{Budget, Limits, Source, StopSignal, Variation};
use crate::game::{
    Board, Color, OFFER_STONES, OpeningRule, Point, Position, Step, Swap2, Symmetry, Zone,
};

/// The farthest that an offer's other stones are from its first.
const SPREAD: usize = 4;
/// The share of a move's nodes that checks an offer from the book.
const GLANCE_DIVISOR: u64 = 100;

/// What it is worth, in win rate, to leave a position that the opponent has prepared. Adding two
/// stones gives up our choice of side and hands over another, and has to cost less than this.
const PREPARATION: f32 = 0.06;
/// Two stones that were weighed with fewer nodes than this are only a guess.
const LEAST_ADDING_NODES: u64 = 2_000;

impl Engine {
    /// A turn of Swap2: the answer to three or five stones, or on the empty board an offer. The report is White's
    /// view of the position, with any stones that are offered or added.
    pub fn swap2(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &StopSignal,
    ) -> Result<(Swap2, Report), GameOver> {
        let step = match position.board().ply() {
            0 => Step::Stone(Zone::Anywhere),
            OFFER_STONES => OpeningRule::Swap2.steps()[OFFER_STONES].1,
            _ => Step::Choice(&[]),
        };
        self.swap2_step(position, step, limits, stop)
    }

    pub(super) fn swap2_step(
        &mut self,
        position: &Position,
        step: Step,
        limits: &Limits,
        stop: &StopSignal,
    ) -> Result<(Swap2, Report), GameOver> {
        let limits = &self.at_level(limits);
        let report = match step {
            Step::Stone(_) => return Ok(self.offer(position, limits, stop)),
            Step::Choice([_, ..]) => {
                let half = limits.halved();
                let first = self.analyze(position, &half, 1, stop, |_| {})?;
                match PREPARATION - imbalance(first.best()) {
                    ..=0.0 => self.analyze(position, &half, 1, stop, |_| {})?,
                    margin => match self.add_two(position, margin, &half, stop) {
                        Some(added) => return Ok(added),
                        None => first,
                    },
                }
            }
            _ => self.analyze(position, limits, 1, stop, |_| {})?,
        };
        let answer = match report.best().win_rate {
            0.5.. => Swap2::Place(vec![report.best_move()]),
            _ => Swap2::Swap,
        };
        Ok((answer, report))
    }

    /// Two stones that leave the game within `margin` of even, if there is time to be sure of it.
    fn add_two(
        &mut self,
        offer: &Position,
        margin: f32,
        limits: &Limits,
        stop: &StopSignal,
    ) -> Option<(Swap2, Report)> {
        let mut board = offer.board().clone();
        let mut budget = Budget::new(limits, &board, &self.options.search, stop);
        let (rng, taken) = (&mut self.variety(limits, &board), board.occupied());
        let pairs = std::iter::repeat_with(|| {
            let anchor = draw(&mut taken.iter().collect(), rng)?;
            pair_near(&board, anchor, rng).map(Vec::from)
        });
        let pairs = pairs.take(1 << ROUNDS).flatten().collect();
        let (stones, reply) = self.most_even(&mut board, pairs, &mut budget);
        (imbalance(&reply) < margin && budget.nodes() >= LEAST_ADDING_NODES)
            .then(|| (Swap2::Place(stones), Report::new(vec![reply], &budget)))
    }

    fn offer(&mut self, empty: &Position, limits: &Limits, stop: &StopSignal) -> (Swap2, Report) {
        let mut board = empty.board().clone();
        let mut budget = Budget::new(limits, &board, &self.options.search, stop);
        let rng = &mut self.variety(limits, &board);
        let (stones, reply) =
            self.offer_from_book(&mut board, &mut budget, rng).unwrap_or_else(|| {
                let offers = (0..1 << ROUNDS).filter_map(|_| self.scatter(&board, rng)).collect();
                self.most_even(&mut board, offers, &mut budget)
            });
        (Swap2::Place(stones), Report::new(vec![reply], &budget))
    }

    /// A random image of a random offer, unless a glance proves it won or lost.
    fn offer_from_book(
        &mut self,
        board: &mut Board,
        budget: &mut Budget,
        rng: &mut impl Rng,
    ) -> Option<(Vec<Point>, Variation)> {
        let size = board.size();
        let book = self.options.books.find(Purpose::Offers, self.variant(board), size)?;
        let (stones, entry) =
            draw(&mut book.part(Book::is_fit_to_offer).entries.into_iter().collect(), rng)?;
        let symmetry = draw(&mut Symmetry::all(size).collect(), rng)?;
        let stones: Vec<_> = stones.moves().iter().map(|&at| symmetry.apply(at, size)).collect();
        let reply = self.judge(board, &stones, budget, budget.expected_nodes() / GLANCE_DIVISOR);
        let win_rate = entry.score.for_side(Color::White).value as f32;
        reply
            .proof
            .is_none()
            .then_some((stones, Variation { win_rate, source: Source::Book, ..reply }))
    }

    /// The set of stones that favours nobody, and White's reply to it.
    fn most_even(
        &mut self,
        board: &mut Board,
        offers: Vec<Vec<Point>>,
        budget: &mut Budget,
    ) -> (Vec<Point>, Variation) {
        self.ranked(0.5, board, offers, budget.expected_nodes() / NODES_DIVISOR, budget)
            .swap_remove(0)
    }

    fn scatter(&self, board: &Board, rng: &mut impl Rng) -> Option<Vec<Point>> {
        let first = draw(&mut self.variant(board).first_moves(board.size()).collect(), rng)?;
        let [second, third] = pair_near(board, first, rng)?;
        Some(vec![first, second, third])
    }
}

fn pair_near(board: &Board, anchor: Point, rng: &mut impl Rng) -> Option<[Point; 2]> {
    let near = board.size().around(anchor, SPREAD);
    let mut near = near.filter(|&point| board.empty_points().contains(point)).collect();
    Some([draw(&mut near, rng)?, draw(&mut near, rng)?])
}

fn imbalance(variation: &Variation) -> f32 {
    (variation.win_rate - 0.5).abs()
}
