//! The sequential probability ratio test, over pairs of games.
//!
//! A pair shares an opening, so its two results are not independent; the pair's total, one of
//! five values, is the sample. Each hypothesis gets the likeliest distribution over those five
//! that has its mean score, which makes this the generalised SPRT.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::ratings::{Pentanomial, expected_score};

/// Every total counts as seen this often, so that a likeliest distribution exists for any mean.
const UNSEEN: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting `elo1` when `elo0` is true.
    pub alpha: f64,
    /// The chance of accepting `elo0` when `elo1` is true.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Verdict {
    H0,
    H1,
}

impl Sprt {
    pub fn check(&self) -> Result<()> {
        let is_ordered = -1000.0 <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= 1000.0;
        ensure!(is_ordered, "an SPRT needs ELO0 below ELO1, and both within 1000 of zero");
        let is_rate = |rate: f64| rate > 0.0 && rate < 0.5;
        ensure!(
            is_rate(self.alpha) && is_rate(self.beta),
            "alpha and beta must lie between 0 and 0.5"
        );
        Ok(())
    }

    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    pub fn log_likelihood_ratio(&self, pairs: &Pentanomial) -> f64 {
        log_likelihood(pairs, expected_score(self.elo1))
            - log_likelihood(pairs, expected_score(self.elo0))
    }

    pub fn verdict(&self, pairs: &Pentanomial) -> Option<Verdict> {
        let ([lower, upper], ratio) = (self.bounds(), self.log_likelihood_ratio(pairs));
        (ratio <= lower || ratio >= upper).then_some(if ratio >= upper {
            Verdict::H1
        } else {
            Verdict::H0
        })
    }
}

/// Up to a constant. The likeliest distribution divides each observed frequency by
/// `1 + tilt * (score - mean)`, where the tilt is the one that gives it that mean.
fn log_likelihood(pairs: &Pentanomial, mean: f64) -> f64 {
    let terms: [(f64, f64); 5] =
        std::array::from_fn(|i| (f64::from(pairs[i]) + UNSEEN, i as f64 / 4.0 - mean));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..40 {
        let tilt = f64::midpoint(low, high);
        let excess: f64 = terms.iter().map(|(count, gap)| count * gap / (1.0 + tilt * gap)).sum();
        *if excess > 0.0 { &mut low } else { &mut high } = tilt;
    }
    -terms.iter().map(|(count, gap)| count * (f64::midpoint(low, high) * gap).ln_1p()).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::game::naive::rng;

    /// How often the test accepts H1 between engines `elo` apart. An opening favours one colour
    /// by up to `bias` of a point, and `draws` of the games are drawn.
    fn acceptance_rate(sprt: Sprt, elo: f64, bias: f64, draws: f64) -> f64 {
        const RUNS: u32 = 1000;
        let mut rng = rng(1);
        let mut accepted = 0;
        for _ in 0..RUNS {
            let mut pairs = [0; 5];
            let verdict = loop {
                let tilt = bias * rng.random_range(-1.0..=1.0);
                let half_points = [tilt, -tilt].map(|tilt| {
                    let (wins, roll) =
                        (expected_score(elo) + tilt - draws / 2.0, rng.random::<f64>());
                    usize::from(roll < wins) + usize::from(roll < wins + draws)
                });
                pairs[half_points[0] + half_points[1]] += 1;
                if let Some(verdict) = sprt.verdict(&pairs) {
                    break verdict;
                }
            };
            accepted += u32::from(verdict == Verdict::H1);
        }
        f64::from(accepted) / f64::from(RUNS)
    }

    #[test]
    fn simulated_matches_keep_the_stated_error_rates() {
        for (elo1, rate, bias, draws) in
            [(20.0, 0.1, 0.3, 0.1), (40.0, 0.05, 0.0, 0.0), (30.0, 0.05, 0.1, 0.6)]
        {
            let sprt = Sprt { elo0: 0.0, elo1, alpha: rate, beta: rate };
            let errors = [
                acceptance_rate(sprt, 0.0, bias, draws),
                1.0 - acceptance_rate(sprt, elo1, bias, draws),
            ];
            println!("[0, {elo1}] at {rate}, bias {bias}, draws {draws}: {errors:.3?}");
            // Two standard errors of the simulation above; and far below would waste games.
            let allowed = rate / 2.0..=rate + 2.0 * (rate * (1.0 - rate) / 1000.0).sqrt();
            assert!(errors.iter().all(|error| allowed.contains(error)), "{errors:?}");
        }
    }

    #[test]
    fn a_short_streak_decides_nothing_and_a_long_one_does() {
        let sprt = Sprt { elo0: 0.0, elo1: 20.0, alpha: 0.05, beta: 0.05 };
        assert_eq!(sprt.verdict(&[0, 0, 0, 0, 5]), None);
        assert_eq!(sprt.verdict(&[0, 0, 0, 0, 60]), Some(Verdict::H1));
        assert_eq!(sprt.verdict(&[0, 0, 60, 0, 0]), Some(Verdict::H0));
    }
}
