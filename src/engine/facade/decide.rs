//! Taking a turn in a game. A bug in the search may cost a turn its quality, but not the game.

use std::panic::{self, AssertUnwindSafe};

use super::{Engine, GameOver, Report};
use crate::engine::search::{Limits, StopSignal};
use crate::game::{Action, Color, Game, Point, Position};

/// All that a player does before the opponent acts.
#[derive(Clone, Debug)]
pub struct Turn {
    pub actions: Vec<Action>,
    /// None if the search failed.
    pub report: Option<Report>,
}

impl Engine {
    /// The turn that is next in `game`, which must not be over, nor in the middle of a turn.
    pub(crate) fn decide(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &StopSignal,
        observe: impl FnMut(&Report),
    ) -> Turn {
        let think = |engine: &mut Self| -> Result<_, GameOver> {
            if let Some((_, step)) = game.expected().filter(|_| !game.is_settled()) {
                let (answer, report) = engine.swap2_step(game.position(), step, limits, stop)?;
                return Ok(answer.actions(game).map(|actions| (actions, report)));
            }
            let report = engine.analyze(game.position(), limits, 1, stop, observe)?;
            Ok(Some((vec![game.stone(report.best_move())], report)))
        };
        match self.guarded(think) {
            Some(Ok(Some((actions, report)))) => Turn { actions, report: Some(report) },
            _ => Turn { actions: emergency_turn(game.clone()), report: None },
        }
    }

    /// The result of `work`, or `None` if it panics. What the engine remembers is then dropped.
    pub(crate) fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        panic::catch_unwind(AssertUnwindSafe(|| work(self))).inspect_err(|_| self.clear()).ok()
    }
}

/// A legal turn that is found without a search.
fn emergency_turn(mut game: Game) -> Vec<Action> {
    let mover = |game: &Game| game.expected().map(|(holder, _)| game.seat_of(holder));
    let (first, mut actions) = (mover(&game), Vec::new());
    while mover(&game) == first {
        let points = by_urgency(game.position()).into_iter();
        let placed: Vec<_> =
            points.flat_map(|at| [game.stone(at), Action::Offer(at), Action::Pick(at)]).collect();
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
    use crate::game::{Rule, Size, Variant};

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
