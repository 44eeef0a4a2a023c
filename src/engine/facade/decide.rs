//! Taking a turn in a game. A bug in the search may cost a turn its quality, but not the game.

use std::panic::{self, AssertUnwindSafe};

use super::{Engine, GameOver, Report};
use crate::engine::options::OpeningPlay;
use crate::engine::search::{Budget, Limits, StopSignal};
use crate::game::{Action, Color, Game, Point, Position, Rule, Step};

/// All that a player does before the opponent acts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// In their order. There are none if the game is over.
    pub actions: Vec<Action>,
    /// The search for its move, or else of the position that it leaves. There is none in the middle
    /// of an opening, or if the search failed.
    pub report: Option<Report>,
}

impl Engine {
    /// The turn that is next in `game`, whichever step of its opening rule is due. It passes each
    /// interim result of a search for a move to `observe`, and ends early when `stop` is set.
    pub fn decide(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &StopSignal,
        observe: impl FnMut(&Report),
    ) -> Turn {
        if game.ending().is_some() {
            return Turn { actions: Vec::new(), report: None };
        }
        let turn = |engine: &mut Self| engine.turn(game, limits, stop, observe);
        match self.following(game.variant(), |engine| engine.guarded(turn)) {
            Some(Ok((actions, report))) => Turn { actions, report },
            _ => Turn { actions: emergency_turn(game.clone()), report: None },
        }
    }

    /// The same, less any move that follows the opening's end.
    pub(crate) fn decide_opening(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &StopSignal,
    ) -> Vec<Action> {
        let actions = self.guarded(|engine| engine.opening_actions(game, limits, stop).0);
        actions.unwrap_or_else(|| emergency_turn(game.clone()))
    }

    pub(super) fn turn(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &StopSignal,
        observe: impl FnMut(&Report),
    ) -> Result<(Vec<Action>, Option<Report>), GameOver> {
        if game.is_settled() {
            let report = self.analyze(game.position(), limits, 1, stop, observe)?;
            return Ok((vec![move_or_pass(game, &report)], Some(report)));
        }
        let is_minimax = self.options.opening_play == OpeningPlay::Minimax;
        if let Some((stones, report)) =
            is_minimax.then(|| self.offer_from_book(game, limits, stop)).flatten()
        {
            let stones = (0..).zip(stones).map(|(ply, at)| Action::Stone(Color::after(ply), at));
            return Ok((stones.collect(), Some(report)));
        }
        // The opening's last decision shares its time with the move that may follow.
        let is_last = matches!(game.steps(), [(_, Step::Pick | Step::Choice(_))]);
        let limits = &if is_last { limits.halved() } else { limits.clone() };
        let budget = Budget::new(limits, game.position().board(), &self.options.search, stop);
        let ((mut actions, plan), mut after) =
            (self.opening_actions(game, limits, stop), game.clone());
        if let ([Action::Take(_)], true) = (&actions[..], is_last && is_minimax) {
            // The search for that move has the last word on whether to take its side.
            let (report, side) = (
                self.analyze(game.position(), limits, 1, stop, observe)?,
                game.position().side_to_move(),
            );
            let actions = match report.best().win_rate {
                0.5.. => vec![Action::Take(side), game.stone(report.best_move())],
                _ => vec![Action::Take(!side)],
            };
            return Ok((actions, Some(report)));
        }
        actions.iter().for_each(|&action| _ = after.apply(action));
        if after.mover() == game.mover() {
            let report = self.analyze(after.position(), limits, 1, stop, observe)?;
            actions.push(after.stone(report.best_move()));
            return Ok((actions, Some(report)));
        }
        // Only where the stones are all placed is a plan's last search one of the board as it stands.
        let is_placed = matches!(after.steps(), [] | [(_, Step::Choice(_))])
            && actions.len() + usize::from(is_last) > 1;
        let reply = plan.and_then(|plan| plan.reply).map(|reply| Report::new(vec![reply], &budget));
        let report = match reply {
            _ if !is_placed => None,
            Some(report) => Some(report),
            None => Some(self.analyze(
                after.position(),
                &Limits::default().nodes(1),
                1,
                stop,
                |_| {},
            )?),
        };
        Ok((actions, report))
    }

    /// The result of `work`, or `None` if it panics. What the engine remembers is then dropped.
    pub(crate) fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        panic::catch_unwind(AssertUnwindSafe(|| work(self))).inspect_err(|_| self.clear()).ok()
    }
}

/// Renju allows a pass, which is better than a foul, and answers another with a draw.
fn move_or_pass(game: &Game, report: &Report) -> Action {
    let (position, best) = (game.position(), report.best());
    let is_invited =
        matches!(game.actions().next_back(), Some(Action::Pass(_))) && best.win_rate < 0.5;
    match position.rule() == Rule::Renju && (is_invited || position.is_forbidden(best.best_move()))
    {
        true => Action::Pass(position.side_to_move()),
        false => game.stone(best.best_move()),
    }
}

/// A legal turn that is found without a search.
fn emergency_turn(mut game: Game) -> Vec<Action> {
    let (first, mut actions) = (game.mover(), Vec::new());
    while game.mover() == first {
        let points = by_urgency(game.position()).into_iter();
        let placed: Vec<_> = points.map(|at| game.action_at(at)).collect();
        let mut tries = [Action::Take(Color::Black), Action::Declare(1)].into_iter().chain(placed);
        let Some(action) = tries.find(|&action| game.apply(action).is_ok()) else { break };
        actions.push(action);
    }
    actions
}

/// The empty points, from the one that makes or stops the most. Fouls come last.
pub fn by_urgency(position: &Position) -> Vec<Point> {
    let (board, us) = (position.board(), position.side_to_move());
    let mut points: Vec<Point> = board.empty_points().iter().collect();
    points.sort_by_cached_key(|&point| {
        let (making, stopping) = (board.threat(point, us), board.threat(point, !us));
        std::cmp::Reverse((!position.is_forbidden(point), making.max(stopping), making))
    });
    points
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::naive::position;
    use crate::game::{Size, Variant};

    #[test]
    fn a_panic_is_caught_and_a_legal_turn_is_found_without_a_search() {
        assert_eq!(Engine::default().guarded::<()>(|_| panic!("a bug")), None);
        let answer = |rule| {
            let position = position(rule, "f8 g8 h6 h7 m13", "i9 j10 k11 l12 a1", Color::Black);
            let [action] = emergency_turn(position.clone().into())[..] else { panic!() };
            assert!(!position.is_forbidden(action.point().unwrap()));
            action.to_string()
        };
        assert_eq!(answer(Rule::Freestyle), "h8");
        assert_ne!(answer(Rule::Renju), "h8");

        let mut game = Game::new(Variant::OUTER_OPEN.with_swap2(true), Size::default());
        for length in [3, 1, 1] {
            let turn = emergency_turn(game.clone());
            assert_eq!(turn.len(), length);
            turn.into_iter().for_each(|action| game.enter(action).unwrap());
        }
        assert!(game.is_settled());
    }
}
