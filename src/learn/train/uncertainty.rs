//! Fitting the net's uncertainty to the errors that its win rate makes on held-out positions.
//!
//! It is a Poisson regression on the value's last hidden layer. That layer is left as it is, so the
//! fit costs the value and the policy nothing.

use super::loss::log_odds;
use super::math::sigmoid;
use super::model::Pass;
use super::sample::Example;
use crate::eval::net::weights::{Dense, HIDDEN, LOSS, OUTPUTS, UNCERTAINTY, WIN};
use crate::eval::relative_variance;

/// The mean error of a win rate where the variance is ordinary and the output is zero.
const ORDINARY_ERROR: f32 = 0.09;
/// Pulls each weight to zero, so that a handful of positions leaves every uncertainty ordinary.
const RIDGE: f32 = 2.0;
const SWEEPS: usize = 60;

/// One position. Both errors are multiplied by its label's weight.
pub struct Observation {
    hidden: [f32; HIDDEN],
    error: f32,
    /// What the error would be on average if the output were zero.
    ordinary: f32,
}

impl Observation {
    /// `pass` has just run on `example`.
    pub fn new(pass: &Pass, example: &Example) -> Self {
        let [win, loss] = [pass.outputs[WIN], pass.outputs[LOSS]];
        let win_rate = sigmoid(log_odds([win, loss]));
        let draw_rate = 2.0 / (win.exp() + loss.exp() + 2.0);
        let variance = relative_variance(2.0 * win_rate - 1.0, draw_rate);
        Self {
            hidden: pass.hidden,
            error: example.value_weight * (win_rate - example.win_rate).abs(),
            ordinary: example.value_weight * ORDINARY_ERROR * variance,
        }
    }
}

/// Sets that output of the last layer so that `ordinary * e^output` is the expected error.
pub fn fit(layer: &mut Dense<f32, HIDDEN, OUTPUTS>, seen: &[Observation]) {
    let mut expected: Vec<f32> = seen.iter().map(|each| each.ordinary).collect();
    // Newton's method on one weight at a time, which converges far sooner on centred inputs.
    let mut improve = |weight: &mut f32, input: &dyn Fn(&Observation) -> f32| {
        let (mut slope, mut curvature) = (RIDGE * *weight, RIDGE);
        for (each, expected) in seen.iter().zip(&expected) {
            slope += input(each) * (expected - each.error);
            curvature += input(each).powi(2) * expected;
        }
        let step = (-slope / curvature).clamp(-0.5, 0.5);
        *weight += step;
        for (each, expected) in seen.iter().zip(&mut expected) {
            *expected *= (step * input(each)).exp();
        }
    };
    let means: [f32; HIDDEN] = std::array::from_fn(|unit| {
        seen.iter().map(|each| each.hidden[unit]).sum::<f32>() / seen.len().max(1) as f32
    });
    let (mut weights, mut bias) = ([0.0; HIDDEN], 0.0);
    for _ in 0..SWEEPS {
        improve(&mut bias, &|_| 1.0);
        for (unit, weight) in weights.iter_mut().enumerate() {
            improve(weight, &|each| each.hidden[unit] - means[unit]);
        }
    }
    layer.bias[UNCERTAINTY] = bias;
    for ((row, weight), mean) in layer.weights.iter_mut().zip(weights).zip(means) {
        row[UNCERTAINTY] = weight;
        layer.bias[UNCERTAINTY] -= weight * mean;
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::eval::net::weights::Layers;
    use crate::game::naive::rng;

    fn fitted(seen: &[Observation]) -> ([f32; HIDDEN], f32) {
        let mut layer = Layers::zeroed().output;
        layer.weights.iter_mut().for_each(|row| row[UNCERTAINTY] = 1.0);
        fit(&mut layer, seen);
        (layer.weights.map(|row| row[UNCERTAINTY]), layer.bias[UNCERTAINTY])
    }

    #[test]
    fn the_fit_finds_the_weights_that_made_noisy_errors() {
        let mut rng = rng(0);
        let mut observe = || {
            let mut hidden: [f32; HIDDEN] = std::array::from_fn(|_| rng.random_range(0.0..2.0));
            // The real units are far from independent.
            hidden[1] += hidden[0];
            let ordinary = rng.random_range(0.02..0.2);
            let mean = ordinary * (0.8 * hidden[0] - 0.5 * hidden[1] + 0.3).exp();
            Observation { hidden, error: mean * rng.random_range(0.0..2.0), ordinary }
        };
        let (weights, bias) = fitted(&Vec::from_iter((0..10_000).map(|_| observe())));
        for (unit, weight) in weights.into_iter().enumerate() {
            let planted = [0.8, -0.5].get(unit).unwrap_or(&0.0);
            assert!((weight - planted).abs() < 0.05, "unit {unit}: {weight}");
        }
        let at_the_mean = bias + weights.iter().sum::<f32>() + weights[1];
        assert!((at_the_mean - 0.1).abs() < 0.03, "{at_the_mean}");
    }

    #[test]
    fn with_no_positions_every_uncertainty_is_ordinary() {
        assert_eq!(fitted(&[]), ([0.0; HIDDEN], 0.0));
    }
}
