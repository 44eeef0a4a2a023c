//! How wrong the net is, and which way its outputs should move.

use super::math::{sigmoid, softplus};
use super::sample::Shares;
use super::targets::Target;
use crate::engine::eval::net::weights::{LOSS, PLIES, UNCERTAINTY, WIN};
use crate::engine::eval::{Outlook, relative_variance};
use crate::game::Point;

/// The win rate from the search is the main target. The outcome keeps it honest, and is all that
/// tells a draw from an even fight.
const WIN_RATE_WEIGHT: f32 = 2.0;
const OUTCOME_WEIGHT: f32 = 0.4;
const UNCERTAINTY_WEIGHT: f32 = 0.05;
const PLIES_WEIGHT: f32 = 0.02;
/// Most moves are known to be bad already, and a gradient below this is not worth following back.
const NEGLIGIBLE: f32 = 2e-4;
/// The mean error of a win rate where the variance is ordinary and the uncertainty's output is zero.
const ORDINARY_ERROR: f32 = 0.09;
pub const PLAIN_WEIGHT: f32 = 0.15;
/// The surprises make this policy's gradient noisy, and with more weight it would spoil the value.
const OPTIMISTIC_WEIGHT: f32 = 0.15;
/// The share of that for a position that turned out no better than the net said.
const LEAST_EMPHASIS: f32 = 0.02;
/// A surprise is measured in the mean of this error and the one that the net expects.
const FIXED_ERROR: f32 = 0.11;
const MOST_SURPRISE: f32 = 5.0;
/// The plies to come where that output is zero.
const ORDINARY_PLIES: f32 = 16.0;

/// Sums over examples. The value and the policy are in nats above the targets' own entropy.
#[derive(Clone, Copy, Debug, Default, derive_more::Display, derive_more::Add)]
#[display("value {:.4}, policy {:.3}, best move {:.1}%", self.value(), self.policy(), 100.0 * self.best_moves())]
pub struct Losses {
    /// What training minimises, but for the uncertainty, whose target is the net's own error.
    pub total: f64,
    value: f64,
    weight: f64,
    policy: f64,
    best_moves_found: u64,
    policies: u64,
}

impl Losses {
    pub fn value(&self) -> f64 {
        self.value / self.weight.max(f64::MIN_POSITIVE)
    }

    pub fn policy(&self) -> f64 {
        self.policy / self.policies.max(1) as f64
    }

    /// The share of the positions in which the likeliest move is the search's choice.
    pub fn best_moves(&self) -> f64 {
        self.best_moves_found as f64 / self.policies.max(1) as f64
    }
}

fn entropy(probability: f32) -> f32 {
    if probability > 0.0 { -probability * probability.ln() } else { 0.0 }
}

/// Of the win rate, in which a draw counts a half. A win, a loss and a draw have odds of
/// `e^win : e^loss : 2`.
pub fn log_odds(outputs: &[f32]) -> f32 {
    softplus(outputs[WIN]) - softplus(outputs[LOSS])
}

/// The loss of all but the policy. It sets the `gradient` of those outputs.
pub fn value(outputs: &[f32], target: &Target, gradient: &mut [f32]) -> Losses {
    let (win, loss, draw) = (outputs[WIN], outputs[LOSS], std::f32::consts::LN_2);
    let (log_odds, log_sum, rate) =
        (log_odds(outputs), log_sum_exp(&[win, loss, draw]), target.win_rate);
    let value = softplus(log_odds) - rate * log_odds - entropy(rate) - entropy(1.0 - rate);
    let (error, weight) = (sigmoid(log_odds) - rate, target.weight());
    let mut total = WIN_RATE_WEIGHT * value;
    gradient[WIN] = WIN_RATE_WEIGHT * error * sigmoid(win);
    gradient[LOSS] = -WIN_RATE_WEIGHT * error * sigmoid(loss);

    // A Poisson regression, which makes the expected error the mean of the true ones.
    let variance = relative_variance(2.0 * sigmoid(log_odds) - 1.0, (draw - log_sum).exp());
    let expected = variance * error_factor(outputs);
    gradient[UNCERTAINTY] = UNCERTAINTY_WEIGHT * (expected - error.abs() / ORDINARY_ERROR);

    if let Some(ending) = target.ending {
        let [won, lost] = ending.outcome;
        total += OUTCOME_WEIGHT * (log_sum - won * win - lost * loss - (1.0 - won - lost) * draw);
        gradient[WIN] += OUTCOME_WEIGHT * ((win - log_sum).exp() - won);
        gradient[LOSS] += OUTCOME_WEIGHT * ((loss - log_sum).exp() - lost);
        let excess = outputs[PLIES] - (f32::from(ending.plies) / ORDINARY_PLIES).ln();
        total += PLIES_WEIGHT * excess * excess / 2.0;
        gradient[PLIES] = PLIES_WEIGHT * excess;
    }
    gradient[WIN..=PLIES].iter_mut().for_each(|slope| *slope *= weight);
    let [total, value] = [total, value].map(|loss| f64::from(weight * loss));
    Losses { total, value, weight: weight.into(), ..Losses::default() }
}

/// The weight of a position for the optimistic policy. A search gains nothing from a move
/// that only bears the value out, so a prior should be for the moves that could prove it too low.
///
/// `OPTIMISTIC_WEIGHT * (LEAST_EMPHASIS + surprise²)`, where the surprise is how far the target is
/// above the value.
pub fn emphasis(outputs: &[f32], target: &Target) -> f32 {
    let rate = sigmoid(log_odds(outputs));
    let expected = ORDINARY_ERROR * error_factor(outputs) * 4.0 * rate * (1.0 - rate);
    let surprise = (target.win_rate - rate) / expected.midpoint(FIXED_ERROR);
    OPTIMISTIC_WEIGHT * (LEAST_EMPHASIS + surprise.clamp(0.0, MOST_SURPRISE).powi(2))
}

fn error_factor(outputs: &[f32]) -> f32 {
    outputs[UNCERTAINTY].min(3.0).exp()
}

/// The loss of one policy, given each move's share. Each logit is replaced by its gradient. Only
/// that and the total are multiplied by `emphasis`.
pub fn policy(
    logits: &mut [f32],
    moves: &[(Point, Shares)],
    outlook: Outlook,
    emphasis: f32,
) -> Losses {
    let Some(favourite) = (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b])) else {
        return Losses::default();
    };
    let shares = || moves.iter().map(|(_, shares)| shares[outlook as usize]);
    let is_found = shares().all(|share| share <= moves[favourite].1[outlook as usize]);
    let (log_sum, mut policy, mut dropped) = (log_sum_exp(logits), 0.0, 0.0);
    for (logit, share) in logits.iter_mut().zip(shares()) {
        policy += f64::from(share * (log_sum - *logit) - entropy(share));
        *logit = (*logit - log_sum).exp() - share;
        if logit.abs() < NEGLIGIBLE {
            dropped += std::mem::take(logit);
        }
    }
    // The gradients have to sum to zero, or all the logits would drift upwards without end.
    logits[favourite] += dropped;
    logits.iter_mut().for_each(|slope| *slope *= emphasis);
    Losses {
        total: f64::from(emphasis) * policy,
        policy,
        best_moves_found: is_found.into(),
        policies: 1,
        ..Losses::default()
    }
}

fn log_sum_exp(logits: &[f32]) -> f32 {
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    most + logits.iter().map(|logit| (logit - most).exp()).sum::<f32>().ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_policy_counts_by_the_square_of_a_pleasant_surprise_and_less_where_one_was_expected() {
        let at = |uncertainty: f32, win_rate| {
            let mut outputs = [0.0; PLIES + 1];
            outputs[UNCERTAINTY] = uncertainty;
            emphasis(&outputs, &Target { win_rate, ..Target::default() }) / OPTIMISTIC_WEIGHT
        };
        for (win_rate, expected) in [(0.1, 0.02), (0.5, 0.02), (0.6, 1.02), (0.7, 4.02)] {
            assert!((at(0.0, win_rate) - expected).abs() < 0.001, "{win_rate}");
        }
        assert!(at(1.0, 0.7) < 1.5 && (at(-9.0, 1.0) - 25.02).abs() < 0.001);
    }
}
