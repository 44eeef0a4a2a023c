//! Swap2's turns as the protocol and the library have them, and its book of offers.

use super::book_play::draw;
use super::{Engine, GameOver, Report};
use crate::engine::book::{Book, Purpose};
use crate::engine::search::{Budget, Limits, Source, StopSignal, Variation};
use crate::game::{
    Color, Game, OFFER_STONES, OpeningRule, Point, Position, Swap2, Symmetry, Variant,
};

/// The share of a move's nodes that checks an offer from the book.
const GLANCE_DIVISOR: u64 = 100;

impl Engine {
    /// A turn of Swap2: the answer to three or five stones, or on the empty board an offer. The report is White's
    /// view of the position, with any stones that are offered or added.
    pub fn swap2(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &StopSignal,
    ) -> Result<(Swap2, Report), GameOver> {
        position.outcome().map_or(Ok(()), |outcome| Err(GameOver(outcome)))?;
        let opening = self.options.opening.with_swap2(true);
        let opening = if opening.has_swap2() { opening } else { OpeningRule::Swap2 };
        let steps = match position.board().ply() {
            0 => opening.steps(),
            OFFER_STONES => &opening.steps()[OFFER_STONES..],
            _ => &OpeningRule::Swap.steps()[OFFER_STONES..],
        };
        let (actions, report) =
            self.turn(&Game::by_steps(position.clone(), steps), limits, stop, |_| {})?;
        Ok((Swap2::of(&actions), report.expect("a turn of Swap2 is reported")))
    }

    /// A random image of a random offer, unless a glance proves it won or lost.
    pub(super) fn offer_from_book(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &StopSignal,
    ) -> Option<(Vec<Point>, Report)> {
        let (mut board, size) = (game.position().board().clone(), game.position().size());
        let is_offer =
            [OpeningRule::Swap, OpeningRule::Swap2].iter().any(|it| it.steps() == game.steps());
        let variant = Variant::from(board.rule());
        let book = self.options.books.find(Purpose::Offers, variant, size).filter(|_| is_offer)?;
        let (rng, mut budget) = (
            &mut self.variety(limits, &board),
            Budget::new(&self.at_level(limits), &board, &self.options.search, stop),
        );
        let (stones, entry) =
            draw(&mut book.part(Book::is_fit_to_offer).entries.into_iter().collect(), rng)?;
        let symmetry = draw(&mut Symmetry::all(size).collect(), rng)?;
        let stones: Vec<_> = stones.moves().iter().map(|&at| symmetry.apply(at, size)).collect();
        let nodes = budget.expected_nodes() / GLANCE_DIVISOR;
        let reply = self.judge(&mut board, &stones, &mut budget, nodes);
        let win_rate = entry.score.for_side(Color::White).value as f32;
        let is_open = reply.proof.is_none();
        is_open.then(|| {
            (
                stones,
                Report::new(vec![Variation { win_rate, source: Source::Book, ..reply }], &budget),
            )
        })
    }
}
