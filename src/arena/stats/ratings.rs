//! From scores to Elo, with 95% intervals.

use std::f64::consts::LN_10;

use serde::Serialize;

/// How many pairs of games gave the first engine 0, ½, 1, 1½ and 2 points.
pub type Pentanomial = [u32; 5];

pub const Z_95: f64 = 1.96;
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, derive_more::Display)]
#[display("{:+} ({:+} to {:+})", estimate.round() as i64, low.round() as i64, high.round() as i64)]
pub struct Elo {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOGIT).exp())
}

/// The first engine's lead in a match. Half a lost pair and half a won pair are added, which
/// keeps a clean sweep finite and a run of equal pairs from looking certain.
pub fn difference(pairs: &Pentanomial) -> Elo {
    let counts: [f64; 5] =
        std::array::from_fn(|i| f64::from(pairs[i]) + if i % 4 == 0 { 0.5 } else { 0.0 });
    let total: f64 = counts.iter().sum();
    let moment =
        |power| (0..5).map(|i| counts[i] * (i as f64 / 4.0).powi(power)).sum::<f64>() / total;
    let (mean, variance) = (moment(1), moment(2) - moment(1).powi(2));
    let estimate = ELO_PER_LOGIT * (mean / (1.0 - mean)).ln();
    around(estimate, ELO_PER_LOGIT * (variance / total).sqrt() / (mean * (1.0 - mean)))
}

fn around(estimate: f64, error: f64) -> Elo {
    Elo { estimate, low: estimate - Z_95 * error, high: estimate + Z_95 * error }
}

/// The games between two engines, and the first one's points.
pub struct Meeting {
    pub engines: [usize; 2],
    pub games: f64,
    pub points: f64,
}

/// The likeliest Bradley-Terry ratings, averaging zero, by Newton's method. Each meeting gets
/// one extra draw, so that every rating is finite. The intervals treat games as independent wins
/// and losses, which errs on the wide side when draws are common or openings lopsided.
pub fn fit(count: usize, meetings: &[Meeting]) -> Vec<Elo> {
    let mut ratings = vec![0.0; count];
    let mut covariance = Vec::new();
    for _ in 0..50 {
        // The constant term pins the mean, which the games leave free.
        let (mut slope, mut curvature) =
            (vec![0.0; count], vec![vec![1.0 / count as f64; count]; count]);
        for &Meeting { engines: [a, b], games, points } in meetings {
            let expected = expected_score((ratings[a] - ratings[b]) * ELO_PER_LOGIT);
            let surprise = points + 0.5 - (games + 1.0) * expected;
            let weight = (games + 1.0) * expected * (1.0 - expected);
            for (this, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                slope[this] += sign * surprise;
                curvature[this][this] += weight;
                curvature[this][other] -= weight;
            }
        }
        covariance = invert(curvature);
        for (rating, row) in ratings.iter_mut().zip(&covariance) {
            *rating += row.iter().zip(&slope).map(|(c, s)| c * s).sum::<f64>();
        }
    }
    let error = |i: usize| (covariance[i][i] - 1.0 / count as f64).max(0.0).sqrt();
    (0..count).map(|i| around(ratings[i] * ELO_PER_LOGIT, error(i) * ELO_PER_LOGIT)).collect()
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so it needs no pivoting.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for k in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[k][k], 1.0);
        matrix[k].iter_mut().for_each(|x| *x /= pivot);
        let pivot_row = matrix[k].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(i, _)| i != k) {
            let factor = std::mem::take(&mut row[k]);
            row.iter_mut().zip(&pivot_row).for_each(|(x, p)| *x -= factor * p);
        }
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::game::naive::rng;

    #[test]
    fn intervals_hold_the_truth_95_times_in_100() {
        let (truth, mut rng) = ([150.0, 30.0, -60.0, -120.0], rng(2));
        let mut wins = |games: u32, lead: f64| {
            (0..games).filter(|_| rng.random_bool(expected_score(lead))).count()
        };
        let holds = |elo: Elo, truth: f64| u32::from((elo.low..=elo.high).contains(&truth));
        let (mut in_tournaments, mut in_matches) = (0, 0);
        for run in 0..1000 {
            let meetings = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]].map(|[a, b]| Meeting {
                engines: [a, b],
                games: 60.0,
                points: wins(60, truth[a] - truth[b]) as f64,
            });
            in_tournaments += holds(fit(4, &meetings)[run % 4], truth[run % 4]);
            let mut pairs = [0; 5];
            (0..100).for_each(|_| pairs[2 * wins(2, 100.0)] += 1);
            in_matches += holds(difference(&pairs), 100.0);
        }
        assert!(
            [in_tournaments, in_matches].iter().all(|n| (930..=975).contains(n)),
            "{in_tournaments} {in_matches}"
        );
    }

    #[test]
    fn a_clean_sweep_has_a_finite_rating() {
        let ratings = fit(2, &[Meeting { engines: [0, 1], games: 10.0, points: 10.0 }]);
        assert_eq!(ratings[0].estimate.round(), 264.0);
        assert_eq!(difference(&[0, 0, 0, 0, 5]).estimate.round(), 417.0);
    }
}
