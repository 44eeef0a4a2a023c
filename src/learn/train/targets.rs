//! What a position's value should be, and how much its labels count.

use crate::game::Color;
use crate::learn::game::{Choice, SelfPlayGame, Turn};

/// The λ of TD(λ): the share of a win rate's target that comes from the next position's, if
/// both were searched alike.
const WIN_RATE_LAMBDA: f32 = 0.8;
/// The same for the outcome. The bare result would be one label for a whole game, to be memorised.
const OUTCOME_LAMBDA: f32 = 0.93;
/// The visits at which a label has half the weight of a proof.
const VALUE_HALF_WEIGHT: f32 = 30.0;
const POLICY_HALF_WEIGHT: f32 = 35.0;
/// However thin a label is, it may turn out to have found a surprise.
const LEAST_POLICY_WEIGHT: f32 = 0.3;
/// A proof gives one winning move, where there may be several.
const PROVED_POLICY_WEIGHT: f32 = 0.8;

/// For the side to move.
#[derive(Clone, Copy, Default)]
pub struct Target {
    pub win_rate: f32,
    /// Behind the win rate, those of the later searches included.
    pub visits: f32,
    /// If the game went through the position.
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy)]
pub struct Ending {
    /// The chances of a win and of a loss.
    pub outcome: [f32; 2],
    /// Until the game was decided, this one included.
    pub plies: u16,
}

impl Target {
    pub fn weight(self) -> f32 {
        self.visits / (self.visits + VALUE_HALF_WEIGHT)
    }
}

/// Each turn's target.
pub fn of_game(game: &SelfPlayGame) -> Vec<Target> {
    let last_mover = Color::BOTH[(game.opening.len() + game.turns.len() + 1) % 2];
    let result = [!last_mover, last_mover].map(|color| f32::from(game.winner() == Some(color)));
    let (mut ending, mut targets) =
        (Ending { outcome: result, plies: 0 }, vec![Target::default(); game.turns.len()]);
    for (index, turn) in game.turns.iter().enumerate().rev() {
        let (mut win_rate, mut visits) = (turn.win_rate.get(), f32::from(turn.visits));
        let own =
            [win_rate, 1.0 - win_rate].map(|rate| (rate - turn.draw_rate.get() / 2.0).max(0.0));
        let outcome = [0, 1].map(|i| own[i] + OUTCOME_LAMBDA * (ending.outcome[1 - i] - own[i]));
        ending = Ending { outcome, plies: ending.plies + 1 };
        if let Some((next, later)) = targets.get(index + 1).zip(game.turns.get(index + 1)) {
            let (expected, trace) = trace(turn);
            let share = lambda(turn, later) * trace;
            win_rate = (win_rate + share * (1.0 - next.win_rate - expected)).clamp(0.0, 1.0);
            visits += share * next.visits;
        }
        targets[index] = Target { win_rate, visits, ending: Some(ending) };
    }
    targets
}

/// The better that `later` was searched beside `turn`, the more it counts.
fn lambda(turn: &Turn, later: &Turn) -> f32 {
    let ratio = f32::from(turn.visits.max(1)) / f32::from(later.visits.max(1));
    WIN_RATE_LAMBDA / (WIN_RATE_LAMBDA + (1.0 - WIN_RATE_LAMBDA) * ratio.clamp(0.1, 10.0).sqrt())
}

/// The win rate that the search gave the move played, and how far what followed speaks for the
/// position. An exploratory move passes back only its surprise, and by its share of the visits.
fn trace(turn: &Turn) -> (f32, f32) {
    let most = turn.choices.iter().map(|choice| choice.visits).max().unwrap_or(0).max(1);
    match turn.choices.iter().find(|choice| choice.at == turn.played) {
        Some(played) if played.win_rate != turn.win_rate => {
            (played.win_rate.get(), f32::from(played.visits) / f32::from(most))
        }
        _ => (turn.win_rate.get(), 1.0),
    }
}

/// For the position after a move that was searched and not played. It has no outcome.
pub fn of_side_line(choice: &Choice) -> Target {
    Target { win_rate: 1.0 - choice.win_rate.get(), visits: choice.visits.into(), ending: None }
}

/// A few visits say little more than the prior that they followed, so it falls off with their square.
/// Anything from 1 up is the full weight.
pub fn policy_weight(turn: &Turn) -> f32 {
    match turn.visits {
        Turn::PROVED => PROVED_POLICY_WEIGHT,
        visits => {
            LEAST_POLICY_WEIGHT + 1.0 / (1.0 + (POLICY_HALF_WEIGHT / f32::from(visits)).powi(2))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Point;
    use crate::learn::game::Rate;
    use crate::records::GameResult;

    /// Black sees 50% for its best move and 25% for another. White then finds a proved win.
    fn first_target(played: usize) -> Target {
        let at = |x: usize| Point::at(x, 0).into();
        let choice = |(x, visits, rate)| Choice {
            at: at(x),
            visits,
            is_chosen: true,
            win_rate: Rate::new(rate),
        };
        let turn = |x, rate, visits, choices| Turn {
            played: at(x),
            win_rate: Rate::new(rate),
            draw_rate: Rate::new(0.0),
            visits,
            choices,
        };
        let choices = [(0, 100, 0.5), (1, 20, 0.25)].map(choice).into();
        let turns = vec![turn(played, 0.5, 120, choices), turn(2, 1.0, Turn::PROVED, [].into())];
        let (opening, result) = (Vec::new(), GameResult::White);
        let game = SelfPlayGame {
            number: 0,
            family: 0,
            milliseconds: 0,
            rule: 0,
            size: (15, 15),
            result,
            opening,
            turns,
        };
        of_game(&game)[0]
    }

    #[test]
    fn an_exploratory_move_passes_back_only_a_share_of_its_surprise() {
        let (best, other) = (first_target(0), first_target(1));
        // A proof counts as ten times as well searched.
        let lambda = 0.8 / (0.8 + 0.2 / 10_f32.sqrt());
        assert!((best.win_rate - (0.5 - lambda * 0.5)).abs() < 0.001);
        assert!((other.win_rate - (0.5 - lambda * 0.2 * 0.25)).abs() < 0.001);
        assert!((best.ending.unwrap().outcome[1] - (0.5 + OUTCOME_LAMBDA * 0.5)).abs() < 0.001);
        assert!(best.weight() > other.weight());
    }
}
