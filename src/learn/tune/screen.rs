//! Screening settings by the win rate that their moves give away in hard positions.

use std::collections::BTreeMap;

use anyhow::Result;

use super::problem::{Judge, Problem, Trial};
use crate::arena::stats::ratings::Z_95;

/// What each trial lost in one hard position.
pub struct Answers {
    family: u32,
    losses: Vec<f32>,
}

/// `None` if `problem` is easy.
pub fn pose(problem: &Problem, trials: &[Trial], judge: &Judge) -> Result<Option<Answers>> {
    let answers = || Ok(Answers { family: problem.family, losses: problem.losses(trials, judge)? });
    problem.is_hard(trials)?.then(answers).transpose()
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
