//! The gradients against finite differences, and the fixed-point net against the float one.

use rand::RngExt;

use super::math::softplus;
use super::*;
use crate::eval::net::NetEvaluator;
use crate::eval::net::weights::{LOSS, WIN};
use crate::eval::{MoveList, Score};
use crate::game::naive::{random_game, rng};
use crate::game::{Board, Rule, Size};

/// Made-up targets for a random position. No share is so small that its gradient is dropped.
fn example(seed: u64) -> (Board, Example) {
    let size = Size::new(9 + seed as usize % 14, 15).unwrap();
    let board = random_game(Rule::ALL[seed as usize % 5], size, 6 + seed as usize % 20, seed)
        .board()
        .clone();
    let mut example = Example::default();
    example.read(&board);
    let points = board.occupied().union_jack(1) & *board.empty_points();
    example.moves.extend(points.iter().map(|point| (point, 1.0 / points.len() as f32)));
    example.win_rate = rng(seed).random();
    example.result =
        [None, Some([true, false]), Some([false, true]), Some([false, false])][seed as usize % 4];
    (board, example)
}

fn shipped() -> Weights<f32> {
    Net::shipped().weights.clone().convert(dequantise)
}

#[test]
fn each_tensors_gradient_matches_finite_differences() {
    let (weights, pass, mut gradient) = (shipped(), &mut Pass::new(), Weights::zeroed());
    let examples: Vec<Example> = (0..24).map(|seed| example(seed).1).collect();
    examples.iter().for_each(|example| _ = run(pass, &weights, example, Some(&mut gradient)));

    // The embeddings count as one tensor. Each is nudged with the sign of its gradient, so that
    // the change stands well above rounding, and by random amounts, so that a wrong part shows.
    let tensors = gradient.layers.tensors().count();
    for tensor in
        std::iter::once(0..ROWS).chain((ROWS..ROWS + tensors).map(|index| index..index + 1))
    {
        let mut nudged = |step: f32| {
            let (mut weights, mut rng, mut predicted) = (weights.clone(), rng(1), 0.0);
            for ((values, _), (slopes, _)) in
                weights.tensors().zip(gradient.tensors()).take(tensor.end).skip(tensor.start)
            {
                for (value, slope) in values.iter_mut().zip(slopes) {
                    let change = step * slope.signum() * rng.random::<f32>();
                    *value += change;
                    predicted += f64::from(change * *slope);
                }
            }
            (
                examples
                    .iter()
                    .map(|example| run(pass, &weights, example, None).total)
                    .sum::<f64>(),
                predicted,
            )
        };
        // A larger change would cross too many corners of the clipping.
        let step = 1e-4 * (0.02 / nudged(1e-4).1) as f32;
        let ((above, predicted), (below, _)) = (nudged(step), nudged(-step));
        let measured = (above - below) / 2.0;
        assert!(
            (measured / predicted - 1.0).abs() < 0.03,
            "{tensor:?}: {measured} for {predicted}"
        );
    }
}

#[test]
fn the_fixed_point_net_agrees_with_the_float_one() {
    // Move the floats off the grid as training does, and take the net that it would then run.
    let (mut weights, mut rng) = (shipped(), rng(0));
    for (values, format) in weights.tensors() {
        values
            .iter_mut()
            .for_each(|value| *value += rng.random_range(-0.5..0.5) * dequantise(1, format));
    }
    let mut optimiser = Optimiser::resume(weights);
    optimiser.fold(0..ROWS);
    let weights = optimiser.weights;
    let net = Net::new(weights.clone().convert(quantise), Lineage::default());
    let (mut evaluator, mut pass) = (NetEvaluator::new(net.into(), true), Pass::new());
    for seed in 0..200 {
        let (board, example) = example(seed);
        pass.forward(&weights, &example);
        let expected =
            Score::from_log_odds(softplus(pass.outputs[WIN]) - softplus(pass.outputs[LOSS]));
        let win_rate_error =
            (evaluator.forecast(&board).score.reward() - expected.reward()).abs() / 2.0;
        assert!(win_rate_error < 0.015, "seed {seed}: {win_rate_error}");

        let mut moves = MoveList::default();
        evaluator.policy(
            &board,
            &example.moves.iter().map(|&(point, _)| point).collect(),
            &mut moves,
        );
        let errors = moves
            .iter()
            .zip(&pass.logits)
            .map(|(rated, logit)| f32::from(rated.logit()) / 100.0 - logit);
        let worst = errors.map(f32::abs).fold(0.0, f32::max);
        assert!(worst < 0.15, "seed {seed}: a logit is off by {worst}");
    }
}

#[test]
fn splitting_a_net_into_terms_keeps_its_rows() {
    let mut optimiser = Optimiser::resume(shipped());
    optimiser.weights.embeddings.iter_mut().for_each(|row| row.0.fill(0.0));
    optimiser.fold(0..ROWS);
    let net = Net::new(optimiser.weights.convert(quantise), Net::shipped().lineage);
    assert!(net.encode() == Net::shipped().encode());
}
