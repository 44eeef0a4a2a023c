//! The gradients against finite differences, the fixed-point net against the float one, dead
//! units, and checkpoints.

use std::num::NonZeroUsize;

use rand::RngExt;

use super::activity::Stage;
use super::loss::log_odds;
use super::math::sigmoid;
use super::model::Pass;
use super::sample::Example;
use super::worker::run;
use super::*;
use crate::eval::net::NetEvaluator;
use crate::eval::net::weights::{LOSS, UNCERTAINTY, WIN};
use crate::eval::{InstructionSet, MoveList, Score};
use crate::game::naive::{random_game, rng};
use crate::game::{Board, Rule, Size};
use crate::learn::dataset::DataSet;
use crate::search::StopSignal;

/// Made-up targets for a random position. No share is so small that its gradient is dropped.
fn example(seed: u64) -> (Board, Example) {
    let size = Size::new(9 + seed as usize % 14, 15).unwrap();
    let board = random_game(Rule::ALL[seed as usize % 5], size, 6 + seed as usize % 20, seed)
        .board()
        .clone();
    let mut example = Example::new();
    example.read(&board);
    let points = board.occupied().union_jack(1) & *board.empty_points();
    example.moves.extend(points.iter().map(|point| (point, 1.0 / points.len() as f32)));
    example.win_rate = rng(seed).random();
    example.outcome = [None, Some([1.0, 0.0]), Some([0.2, 0.7]), Some([0.0; 2])][seed as usize % 4];
    example.value_weight = 1.0 / (1 + seed % 3) as f32;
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
    let mut optimiser = Optimiser::new(weights);
    optimiser.fold_all();
    let weights = optimiser.weights;
    let net = Net::new(weights.clone().convert(quantise), Lineage::default());
    let (mut evaluator, mut pass) =
        (NetEvaluator::new(net.into(), InstructionSet::Avx512), Pass::new());
    for seed in 0..200 {
        let (board, example) = example(seed);
        pass.forward(&weights, &example);
        let expected = Score::from_log_odds(log_odds([pass.outputs[WIN], pass.outputs[LOSS]]));
        let win_rate_error =
            (evaluator.evaluate(&board).score.reward() - expected.reward()).abs() / 2.0;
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
    let mut optimiser = Optimiser::new(shipped());
    optimiser.weights.embeddings.iter_mut().for_each(|row| row.0.fill(0.0));
    optimiser.fold_all();
    let net = Net::new(optimiser.weights.convert(quantise), Net::shipped().lineage);
    assert!(net.encode() == Net::shipped().encode());
}

fn sample_games() -> Vec<SelfPlayGame> {
    DataSet::decode(&include_bytes!("../../../tests/samples/selfplay-v2.games")[..]).unwrap().games
}

fn version_1() -> Net {
    Net::decode(include_bytes!("../../../tests/samples/net-v1.net")).unwrap()
}

fn layers_over_a_tenth_dead(activity: &Activity) -> Vec<Stage> {
    let is_dead = |&layer: &(Stage, usize)| 10 * activity.dead_units(layer).len() > layer.1;
    Stage::LAYERS.into_iter().filter(is_dead).map(|layer| layer.0).collect()
}

#[test]
fn no_layer_of_the_shipped_net_is_over_a_tenth_dead() {
    let games = sample_games();
    let activity = Worker::new(0).probe(&shipped(), &sample::split(&games).unwrap().concat());
    assert!(activity.positions > 500, "{}", activity.positions);
    assert_eq!(layers_over_a_tenth_dead(&activity), [], "{activity}");
}

/// A net that was never fitted would play, but without what its uncertainty is worth.
#[test]
fn the_shipped_net_errs_more_where_its_uncertainty_says_so() {
    let (games, mut errors) = (sample_games(), Vec::new());
    Worker::new(0).test(&shipped(), &sample::split(&games).unwrap().concat(), |pass, example| {
        let win_rate = sigmoid(log_odds([pass.outputs[WIN], pass.outputs[LOSS]]));
        if (0.25..0.75).contains(&win_rate) {
            errors.push((pass.outputs[UNCERTAINTY], (win_rate - example.win_rate).abs()));
        }
    });
    errors.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (surest, rest) = errors.split_at(errors.len() / 3);
    let [low, high] = [surest, &rest[rest.len() - surest.len()..]]
        .map(|third| third.iter().map(|&(_, error)| error).sum::<f32>());
    assert!(surest.len() > 50 && high > 2.0 * low, "{low} and {high} in {}", surest.len());
}

#[test]
fn reviving_grows_a_net_of_version_1_and_leaves_its_losses_as_they_were() {
    let (games, weights) = (sample_games(), version_1().weights.convert(dequantise));
    let (samples, mut worker) = (sample::split(&games).unwrap().concat(), Worker::new(0));
    let before = worker.test(&weights, &samples, |_, _| {});
    assert!(layers_over_a_tenth_dead(&worker.probe(&weights, &samples)).contains(&Stage::Trunk));

    let mut optimiser = Optimiser::new(weights);
    optimiser.revive(&mut rng(0), |weights| worker.probe(weights, &samples));
    assert_eq!(layers_over_a_tenth_dead(&worker.probe(&optimiser.weights, &samples)), []);
    let after = worker.test(&optimiser.weights, &samples, |_, _| {});
    assert!((after.total / before.total - 1.0).abs() < 0.002, "{before} became {after}");
}

#[test]
fn a_training_that_is_stopped_and_resumed_ends_on_the_same_bits() {
    let (games, folder) = (sample_games(), tempfile::tempdir().unwrap());
    let train = |name: &str, stop_at: u64| {
        let training = Training {
            games: &games[..4],
            held_out: None,
            lineage: Lineage::default(),
            examples: (STRIDE + 2) * BATCH as u64,
            learning_rate: 0.01,
            seed: 3,
            checkpoint: &folder.path().join(name),
        };
        let pool = JobPool { threads: NonZeroUsize::new(2).unwrap(), stop: StopSignal::default() };
        let mut strides = 0;
        let on_progress = |done| {
            strides += 1;
            (done >= stop_at).then(|| pool.stop.stop());
        };
        let report = training.run(Start::Net(Net::shipped()), &pool, on_progress, |_| Ok(()));
        (Net::new(report.unwrap().net.weights, Lineage::default()).encode(), strides)
    };
    let (whole, stopped, resumed) = (train("a", u64::MAX), train("b", 1), train("b", u64::MAX));
    assert_eq!([whole.1, stopped.1, resumed.1], [2, 1, 1]);
    assert!(resumed.0 == whole.0 && stopped.0 != whole.0);
}

/// A checkpoint is too large to keep, so its checksum stands for the sample.
#[test]
fn a_checkpoint_keeps_the_layout_of_version_1_and_each_fault_is_named() {
    let Net { weights, lineage, .. } = version_1();
    let optimiser = Optimiser::new(weights.convert(dequantise)).into();
    let bytes = Checkpoint { job: 5, step: 7, lineage, optimiser }.encode();
    assert_eq!((bytes.len(), checksum(&bytes)), (32_683_168, 3_886_720_013_528_596_478));
    assert!(Checkpoint::decode(&bytes).unwrap().encode() == bytes);

    let error = |bytes: &[u8]| Checkpoint::decode(bytes).err().unwrap().to_string();
    let flipped = |at: usize| [&bytes[..at], &[bytes[at] ^ 2], &bytes[at + 1..]].concat();
    assert_eq!(error(&flipped(0)), "this is not a Mizi checkpoint");
    assert_eq!(error(&flipped(8)), "the checkpoint is of version 3, and this Mizi reads up to 1");
    assert_eq!(error(&flipped(100_000)), "the checkpoint is damaged: its checksum is wrong");
    assert_eq!([error(&bytes[..40]), error(&bytes[..4000])], ["the checkpoint is cut short"; 2]);
}
