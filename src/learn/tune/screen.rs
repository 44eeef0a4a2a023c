//! Screening settings by the win rate that their moves give away, in the eyes of far longer searches.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::arena::stats::ratings::Z_95;
use crate::engine::search::Limits;
use crate::engine::{Engine, Options};
use crate::game::{Point, Position, Rule, Size};
use crate::learn::game::{SelfPlayGame, Turn};

/// A worse move counts as this, or a few blunders would drown the rest. So does one with no label.
const MOST_LOSS: f32 = 0.15;
/// A smaller loss is within a label's own error.
const LEAST_MISTAKE: f32 = 0.01;
/// In a game that is as good as won or drawn, the labels of all moves are alike.
const MOST_LEAD: f32 = 0.46;
const MOST_DRAW_RATE: f32 = 0.6;
/// A position is hard if any setting errs in it, with its effort halved this many times.
const SIFTING_HALVINGS: usize = 4;

/// An open position, and what a deep search thinks each move loses.
pub struct Problem {
    /// A board is large, so it is set up only while it is searched.
    moves: Vec<Point>,
    rule: Rule,
    size: Size,
    family: u32,
    losses: BTreeMap<Point, f32>,
}

/// A setting, and the effort that it gets.
pub struct Trial {
    pub options: Options,
    pub limits: Limits,
}

/// What each trial lost in one hard position.
pub struct Answers {
    family: u32,
    losses: Vec<f32>,
}

impl Problem {
    pub fn all_of(game: &SelfPlayGame) -> Result<Vec<Self>> {
        let (rule, size) = game.field()?;
        let is_open = |(_, turn): &(usize, &Turn)| {
            turn.choices.len() > 1
                && (turn.win_rate.get() - 0.5).abs() < MOST_LEAD
                && turn.draw_rate.get() <= MOST_DRAW_RATE
        };
        let problem = |(index, turn): (usize, &Turn)| {
            let losses = turn.choices.iter().map(|choice| {
                let loss = turn.win_rate.get() - choice.win_rate.get();
                (choice.at.point(), loss.clamp(0.0, MOST_LOSS))
            });
            let moves = game.moves_before(index).collect();
            Self { moves, rule, size, family: game.family, losses: losses.collect() }
        };
        Ok(game.turns.iter().enumerate().filter(is_open).map(problem).collect())
    }

    /// `None` if it is easy. Every trial has the same say in that, so the choice favours none.
    pub fn pose(&self, trials: &[Trial]) -> Result<Option<Answers>> {
        let position = Position::from_moves(self.rule, self.size, &self.moves)?;
        let loss = |Trial { options, limits }: &Trial, halvings: usize| -> Result<f32> {
            let limits = (0..halvings).fold(limits.clone(), |limits, _| limits.halved());
            let report = Engine::new(options.clone()).search(&position, &limits)?;
            Ok(self.losses.get(&report.best_move()).copied().unwrap_or(MOST_LOSS))
        };
        for trial in trials {
            if loss(trial, SIFTING_HALVINGS)? > LEAST_MISTAKE {
                let losses = trials.iter().map(|trial| loss(trial, 0)).collect::<Result<_>>()?;
                return Ok(Some(Answers { family: self.family, losses }));
            }
        }
        Ok(None)
    }
}

/// The mean of `measure` over each position's losses, and its margin (95%) if there is more than one
/// opening. The positions of one opening are not independent, so the margin is taken over openings.
pub fn mean(answers: &[Answers], measure: impl Fn(&[f32]) -> f32) -> (f64, Option<f64>) {
    let share = |it: &Answers| f64::from(measure(&it.losses)) / answers.len() as f64;
    let (mean, mut families) = (answers.iter().map(share).sum::<f64>(), BTreeMap::new());
    for it in answers {
        *families.entry(it.family).or_insert(0.0) += share(it) - mean / answers.len() as f64;
    }
    let (count, squares) =
        (families.len() as f64, families.values().map(|it| it * it).sum::<f64>());
    (mean, (count > 1.0).then(|| Z_95 * (squares * count / (count - 1.0)).sqrt()))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::game::naive::rng;

    #[test]
    fn the_margin_holds_the_true_mean_95_times_in_100_though_an_openings_positions_agree() {
        let rng = &mut rng(1);
        let is_outside = |_: &usize| {
            let opening = |family| {
                let (loss, positions) = (rng.random::<f32>(), rng.random_range(1..20));
                (0..positions).map(move |_| Answers { family, losses: vec![loss] })
            };
            let (mean, margin) = mean(&Vec::from_iter((0..100).flat_map(opening)), |it| it[0]);
            (mean - 0.5).abs() > margin.unwrap()
        };
        let misses = (0..1000).filter(is_outside).count();
        assert!((30..=75).contains(&misses), "{misses}");
    }
}
