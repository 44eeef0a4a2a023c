//! A main line's opening, replayed under its rule.

use super::MainLine;
use super::decisions::assume;
use crate::game::{Action, Game, OpeningRule, Point, Step, Variant};

/// No rule has more, so a record that does is not read on.
const MOST_DECISIONS: usize = 64;

impl MainLine {
    pub fn decide(&mut self, action: Action) {
        if self.decisions.len() < MOST_DECISIONS {
            self.decisions.push((self.plies(), action));
        }
    }

    pub fn decisions_after(&self, plies: usize) -> impl Iterator<Item = Action> {
        self.decisions.iter().filter(move |it| it.0 == plies).map(|it| it.1)
    }

    /// The game after `plies` moves, if it is still in its opening. At the end of the line that
    /// includes any decisions that follow.
    pub fn opening_at(&self, plies: usize) -> Option<Game> {
        let game = self.replay_opening(plies, |_, _| {})?;
        game.expected().filter(|_| !game.is_settled()).map(|_| game)
    }

    /// The game after `plies` moves and passes. One that does not follow its opening rule has none.
    pub fn game(&self, plies: usize) -> anyhow::Result<Game> {
        let free = self.play_out(self.terms.variant.rule, plies, |_, _, _| {})?;
        let by_rule = self.replay_opening(plies, |_, _| {}).and_then(|mut game| {
            let mut later = free.actions().skip(game.position().moves().len());
            later.try_for_each(|action| game.apply(action)).ok().map(|()| game)
        });
        let hash = |game: &Game| game.position().board().hash();
        Ok(by_rule.filter(|game| hash(game) == hash(&free)).unwrap_or(free))
    }

    /// Shows `visit` each recorded decision and each pick, with the game before it. Where the record
    /// does not say, nobody swaps. `None` if the record does not follow its rule.
    pub fn replay_opening(
        &self,
        plies: usize,
        mut visit: impl FnMut(&Game, Action),
    ) -> Option<Game> {
        let (mut game, moves) =
            (Game::new(self.terms.variant, self.terms.size), self.first_moves_in_turn());
        let offers = self.decisions.iter().filter(|it| it.1.at().is_some()).count();
        for ply in 0..=plies.min(self.plies()) {
            let is_last = ply == plies;
            for action in self.decisions_after(ply).filter(|_| !is_last || plies == self.plies()) {
                assume(&mut game, action, offers)?;
                visit(&game, action);
                game.apply(action).ok()?;
            }
            if game.is_settled() || ply == plies.min(self.plies()) {
                break;
            }
            let point = *moves.get(ply)?;
            let action = game.action_at(point);
            assume(&mut game, action, offers)?;
            matches!(action, Action::Pick(_)).then(|| visit(&game, action));
            game.apply(action).ok()?;
        }
        Some(game)
    }

    /// Takes in an opening as renju's databases give it: for each choice whether the players
    /// swapped, if that is known, and the fifth moves that were not picked. Returns whether that fits
    /// `opening`, and changes nothing if not.
    pub(super) fn adopt(&mut self, opening: OpeningRule, swaps: &str, others: &[Point]) -> bool {
        let mut game = Game::new(Variant { opening, ..self.terms.variant }, self.terms.size);
        let (moves, mut swaps, mut known) =
            (self.first_moves_in_turn(), swaps.trim().chars(), Vec::new());
        let offers: Vec<Point> = moves.get(4).into_iter().chain(others).copied().collect();
        while let Some((holder, step)) = game.expected().filter(|_| !game.is_settled()) {
            let ply = game.position().moves().len();
            let (action, is_known) = match step {
                Step::Choice([_, ..]) if !others.is_empty() => (Action::Propose, true),
                Step::Choice(_) => match swaps.next() {
                    Some('R' | 'r' | '+') => (Action::Take(!holder), true),
                    flag => (Action::Take(holder), flag == Some('-')),
                },
                Step::Declaration(_) => {
                    (Action::Declare(offers.len().clamp(1, 255) as u8), !others.is_empty())
                }
                // The record may not name the moves that were passed over.
                Step::Offers(_) if others.is_empty() => break,
                Step::Offers(_) => match offers.get(game.offers().count()) {
                    Some(&point) => (Action::Offer(point), true),
                    None => return false,
                },
                _ => match moves.get(ply) {
                    Some(&point) => (game.action_at(point), false),
                    None => break,
                },
            };
            if game.apply(action).is_err() {
                return false;
            }
            known.extend(is_known.then_some((ply, action)));
        }
        let fits = others.is_empty()
            || known.iter().filter(|it| it.1.at().is_some()).count() == offers.len();
        if fits {
            (self.terms.variant.opening, self.decisions) = (opening, known);
        }
        fits
    }
}
