//! How wrong the net is, and which way its outputs should move.

use std::fmt;
use std::ops::Add;

use super::math::{sigmoid, softplus};
use super::sample::Example;

/// The win rate from the search is the main target. The outcome keeps it honest, and is all that
/// tells a draw from an even fight.
const WIN_RATE_WEIGHT: f32 = 2.0;
const OUTCOME_WEIGHT: f32 = 0.4;
/// Most moves are known to be bad already, and a gradient below this is not worth following back.
const NEGLIGIBLE: f32 = 2e-4;

/// Sums over examples. The value and the policy are in nats above the targets' own entropy.
#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    /// What training minimises.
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
}

impl Add for Losses {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            total: self.total + other.total,
            value: self.value + other.value,
            weight: self.weight + other.weight,
            policy: self.policy + other.policy,
            best_moves_found: self.best_moves_found + other.best_moves_found,
            policies: self.policies + other.policies,
        }
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = 100.0 * self.best_moves_found as f64 / self.policies.max(1) as f64;
        write!(f, "value {:.4}, policy {:.3}, best move {found:.1}%", self.value(), self.policy())
    }
}

fn surprise(probability: f32) -> f32 {
    if probability > 0.0 { -probability * probability.ln() } else { 0.0 }
}

/// Of the win rate, in which a draw counts a half. A win, a loss and a draw have odds of
/// `e^win : e^loss : 2`.
pub fn log_odds([win, loss]: [f32; 2]) -> f32 {
    softplus(win) - softplus(loss)
}

/// The loss, and its gradient.
pub fn value([win, loss]: [f32; 2], example: &Example) -> (Losses, [f32; 2]) {
    let (log_odds, target) = (log_odds([win, loss]), example.win_rate);
    let value = softplus(log_odds) - target * log_odds - surprise(target) - surprise(1.0 - target);
    let error = WIN_RATE_WEIGHT * (sigmoid(log_odds) - target);
    let mut gradient = [error * sigmoid(win), -error * sigmoid(loss)];
    let mut total = WIN_RATE_WEIGHT * value;

    if let Some([won, lost]) = example.outcome {
        let draw = std::f32::consts::LN_2;
        let log_sum = log_sum_exp(&[win, loss, draw]);
        total += OUTCOME_WEIGHT * (log_sum - won * win - lost * loss - (1.0 - won - lost) * draw);
        gradient[0] += OUTCOME_WEIGHT * ((win - log_sum).exp() - won);
        gradient[1] += OUTCOME_WEIGHT * ((loss - log_sum).exp() - lost);
    }
    let weight = example.value_weight;
    let [total, value] = [total, value].map(|loss| f64::from(weight * loss));
    (
        Losses { total, value, weight: weight.into(), ..Losses::default() },
        gradient.map(|gradient| weight * gradient),
    )
}

/// The loss. Each logit is replaced by its gradient.
pub fn policy(logits: &mut [f32], example: &Example) -> Losses {
    let Some(favourite) = (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b])) else {
        return Losses::default();
    };
    let is_found = example.moves.iter().all(|&(_, share)| share <= example.moves[favourite].1);
    let (log_sum, mut policy, mut dropped) = (log_sum_exp(logits), 0.0, 0.0);
    for (logit, &(_, share)) in logits.iter_mut().zip(&example.moves) {
        policy += f64::from(share * (log_sum - *logit) - surprise(share));
        *logit = (*logit - log_sum).exp() - share;
        if logit.abs() < NEGLIGIBLE {
            dropped += std::mem::take(logit);
        }
    }
    // The gradients have to sum to zero, or all the logits would drift upwards without end.
    logits[favourite] += dropped;
    Losses {
        total: policy,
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
