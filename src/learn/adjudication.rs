//! Ending a game as soon as its result is plain.

use crate::engine::search::{Candidate, Source, Variation};
use crate::game::{Color, Position, Variant};

/// A game is drawn after this many plies in a row with at least this draw rate.
const DRAW: (usize, f32) = (6, 0.8);
/// A game is resigned after this many plies in a row with at least this win rate for one side.
const RESIGNATION: (usize, f32) = (3, 0.95);

/// What may end a game besides a proof and the limit on stones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    PlayedOut,
    EarlyDraws,
    EarlyDrawsAndResignation,
}

pub struct Adjudicator {
    ending: Ending,
    /// The result that the latest searches agree on, and how many they are.
    streak: Option<(Option<Color>, usize)>,
}

impl Adjudicator {
    pub fn new(ending: Ending) -> Self {
        Self { ending, streak: None }
    }

    /// `Some` with the winner, if any, once the game is over. `best` is for the side to move.
    pub fn decide(
        &mut self,
        position: &Position,
        best: &Variation,
        draw_rate: f32,
    ) -> Option<Option<Color>> {
        let side = position.side_to_move();
        let leader = if best.win_rate > 0.5 { side } else { !side };
        if best.proof.is_some() {
            return Some(Some(leader));
        }
        if position.moves().len() >= Variant::from(position.rule()).draw_limit(position.size()) {
            return Some(None);
        }
        let lead = best.win_rate.max(1.0 - best.win_rate);
        let (result, plies) = match self.ending {
            Ending::EarlyDrawsAndResignation if lead >= RESIGNATION.1 => {
                (Some(leader), RESIGNATION.0)
            }
            ending if ending != Ending::PlayedOut && draw_rate >= DRAW.1 => (None, DRAW.0),
            _ => {
                self.streak = None;
                return None;
            }
        };
        let before = self.streak.filter(|streak| streak.0 == result).map_or(0, |streak| streak.1);
        self.streak = Some((result, before + 1));
        (before + 1 >= plies).then_some(result)
    }
}

/// The draw rate of the best move. Only MCTS knows one.
pub fn draw_rate(best: &Variation, candidates: &[Candidate]) -> f32 {
    let is_known = matches!(best.source, Source::Mcts | Source::Force);
    let found = candidates.iter().find(|candidate| is_known && candidate.point == best.best_move());
    found.map_or(0.0, |candidate| candidate.draw_rate)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, Size};

    /// The ply at which a game ends and its winner, where Black has these rates throughout.
    fn end(ending: Ending, win_rate: f32, draw_rate: f32) -> Option<(usize, Option<Color>)> {
        let (mut position, mut adjudicator) =
            (Position::new(Rule::Freestyle, Size::default()), Adjudicator::new(ending));
        Size::default().points().take(12).enumerate().find_map(|(ply, point)| {
            let reward = (2.0 * win_rate - 1.0) * [1.0, -1.0][ply % 2];
            let best = Variation::estimated(vec![point], reward, Source::Mcts);
            let winner = adjudicator.decide(&position, &best, draw_rate);
            position.play(point).unwrap();
            Some((ply + 1, winner?))
        })
    }

    #[test]
    fn an_even_fight_is_no_draw_and_only_what_is_allowed_ends_a_game() {
        assert_eq!(end(Ending::EarlyDraws, 0.5, 0.9), Some((6, None)));
        assert_eq!(end(Ending::EarlyDrawsAndResignation, 0.5, 0.3), None);
        assert_eq!(end(Ending::EarlyDrawsAndResignation, 0.02, 0.0), Some((3, Some(Color::White))));
        assert_eq!(end(Ending::EarlyDraws, 0.02, 0.0), None);
        assert_eq!(end(Ending::PlayedOut, 0.5, 0.9), None);
    }
}
