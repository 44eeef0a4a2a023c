//! The gradients against finite differences, the fixed-point net against the float one, dead
//! units, the window, and checkpoints.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use rand::RngExt;

use super::activity::{Activity, Stage};
use super::example::Example;
use super::loss::log_odds;
use super::math::sigmoid;
use super::model::Pass;
use super::optimiser::Optimiser;
use super::sample::Sample;
use super::targets::{Ending, Target};
use super::trainer::DEAL;
use super::window::Window;
use super::worker::{inspect, probe, test};
use super::*;
use crate::arena::jobs::JobPool;
use crate::engine::eval::net::inputs::ROWS;
use crate::engine::eval::net::narrow::NarrowLayer;
use crate::engine::eval::net::shape::CHANNELS;
use crate::engine::eval::net::simd::Backend;
use crate::engine::eval::net::weights::{PLIES, UNCERTAINTY, Weights};
use crate::engine::eval::net::{Lineage, Net, NetEvaluator, Shape};
use crate::engine::eval::{InstructionSet, MoveList, Outlook, Score};
use crate::engine::search::StopSignal;
use crate::game::naive::{random_game, rng};
use crate::game::{Board, Position, Rule, Size};
use crate::learn::dataset::DataSet;
use crate::sys::files::Output;
use crate::sys::files::{SealedFormat, checksum};

const GAMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/selfplay-v2.games");

/// Made-up targets for a random position.
fn example(seed: u64) -> (Board, Example) {
    let size = Size::new(9 + seed as usize % 14, 15).unwrap();
    let board = random_game(Rule::ALL[seed as usize % 5], size, 1 + seed as usize % 25, seed)
        .board()
        .clone();
    let mut example = Example::new();
    example.read(&board);
    let points = board.occupied().union_jack(1) & *board.empty_points();
    let shares = (1..=points.len())
        .map(|rank| (2 * rank) as f32 / (points.len() * (points.len() + 1)) as f32);
    let both = shares.clone().zip(shares.rev()).map(<[f32; 2]>::from);
    example.moves.extend(points.iter().zip(both));
    let outcome = [None, Some([1.0, 0.0]), Some([0.2, 0.7]), Some([0.0; 2])][seed as usize % 4];
    let ending = outcome.map(|outcome| Ending { outcome, plies: 1 + seed as u16 });
    example.target =
        Target { win_rate: rng(seed).random(), visits: 20.0 * (1 + seed % 3) as f32, ending };
    (board, example)
}

fn small() -> Weights<f32> {
    Net::shipped().weights.dequantised()
}

const OUTLOOKS: [Outlook; 2] = [Outlook::Plain, Outlook::Optimistic];

fn sample_net(version: u32) -> Net {
    Net::read(&Path::new(GAMES).with_file_name(format!("net-v{version}.net"))).unwrap()
}

/// The one that is really shipped.
fn shipped() -> Weights<f32> {
    Net::decode(include_bytes!("../../../assets/mizi.net")).unwrap().weights.dequantised()
}

fn window() -> Window {
    let mut window = Window::default();
    window.read(Path::new(GAMES), |_| true).unwrap();
    window
}

fn samples() -> Vec<Sample> {
    window().deal(window().positions(), 1.0, &mut rng(0)).0
}

/// Training sets it by the net's own error, which no gradient follows.
const EMPHASIS: f32 = 1.5;

fn gradient(weights: &Weights<f32>, examples: &[Example], set: InstructionSet) -> Weights<f32> {
    let (mut pass, mut gradient) =
        (Pass::new(weights, Backend::detect(set)), Weights::zeroed(weights.layers.shape));
    for example in examples {
        pass.forward(example);
        pass.learn(example, EMPHASIS, &mut gradient);
    }
    gradient
}

#[test]
fn each_tensors_gradient_matches_finite_differences() {
    // The uncertainty's target is the net's own error, so no loss has its gradient.
    let silence = |weights: &mut Weights<f32>| {
        let output = &mut weights.layers.output;
        output
            .weights
            .rows_mut()
            .chain(output.bias.rows_mut())
            .for_each(|row| row[UNCERTAINTY] = 0.0);
    };
    let (mut weights, examples) = (small(), Vec::from_iter((0..24).map(|seed| example(seed).1)));
    silence(&mut weights);
    let mut gradient = gradient(&weights, &examples, InstructionSet::Avx512);
    silence(&mut gradient);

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
                for (value, slope) in
                    values.iter_mut().zip(slopes).filter(|(_, slope)| **slope != 0.0)
                {
                    let change = step * slope.signum() * rng.random::<f32>();
                    *value += change;
                    predicted += f64::from(change * *slope);
                }
            }
            let mut pass = Pass::new(&weights, Backend::widest());
            let loss = |example| {
                pass.forward(example);
                pass.losses(example, EMPHASIS).total
            };
            (examples.iter().map(loss).sum::<f64>(), predicted)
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
fn every_instruction_set_finds_the_same_gradient() {
    let (weights, examples) = (small(), Vec::from_iter((0..12).map(|seed| example(seed).1)));
    let [portable, avx2, avx512] =
        [InstructionSet::Portable, InstructionSet::Avx2, InstructionSet::Avx512].map(|set| {
            Vec::from_iter(
                gradient(&weights, &examples, set)
                    .tensors()
                    .flat_map(|(values, _)| values.to_vec()),
            )
        });
    let length = |values: &mut dyn Iterator<Item = f32>| {
        values.map(|value| value * value).sum::<f32>().sqrt()
    };
    let difference = length(&mut portable.iter().zip(&avx2).map(|(a, b)| a - b));
    assert!(avx2 == avx512 && difference < 0.01 * length(&mut avx2.into_iter()), "{difference}");
}

#[test]
fn the_fixed_point_net_agrees_with_the_float_one() {
    // After a step the net is narrow, and the float one does not round those layers' inputs.
    let [old, new] = [2, 4].map(|version| sample_net(version).weights.dequantised());
    let nets = [
        (small(), 0, 1.0, Outlook::Optimistic),
        (old, 0, 1.0, Outlook::Optimistic),
        (small(), 1, 2.0, Outlook::Optimistic),
        (new.clone(), 1, 2.0, Outlook::Optimistic),
        (new, 1, 2.0, Outlook::Plain),
    ];
    for (mut weights, steps, slack, outlook) in nets {
        // Move the floats off the grid as training does, and take the net that it would then run.
        let mut rng = rng(0);
        for (values, format) in weights.tensors() {
            values.iter_mut().for_each(|value| {
                *value += rng.random_range(-0.5..0.5) / (1 << format.bits) as f32
            });
        }
        let mut optimiser = Optimiser::new(weights);
        optimiser.steps = steps;
        optimiser.fold_all();
        let net = Net::decode(&optimiser.weights.quantised().encode(Lineage::default())).unwrap();
        let mut evaluator = NetEvaluator::new(net.into(), outlook, InstructionSet::Avx512);
        let mut pass = Pass::new(&optimiser.weights, Backend::widest());
        for seed in 0..200 {
            let ((board, example), mut moves) = (example(seed), MoveList::default());
            pass.forward(&example);
            let expected = Score::from_log_odds(log_odds(&pass.outputs));
            let win_rate_error =
                (evaluator.evaluate(&board).score.reward() - expected.reward()).abs() / 2.0;
            assert!(win_rate_error < 0.015 * slack, "seed {seed}: {win_rate_error}");

            evaluator.policy(
                &board,
                &example.moves.iter().map(|&(point, _)| point).collect(),
                &mut moves,
            );
            let errors = moves
                .iter()
                .zip(&pass.policy.logits[outlook as usize])
                .map(|(rated, logit)| f32::from(rated.logit()) / 100.0 - logit);
            let worst = errors.map(f32::abs).fold(0.0, f32::max);
            assert!(worst < 0.15 * slack, "seed {seed}: a logit is off by {worst}");
        }
    }
}

#[test]
fn splitting_a_net_into_terms_keeps_its_rows() {
    let (net, mut optimiser) = (sample_net(2), Optimiser::new(sample_net(2).weights.dequantised()));
    optimiser.weights.embeddings.iter_mut().for_each(|row| row.0.fill(0.0));
    optimiser.fold_all();
    assert!(optimiser.weights.quantised().encode(net.lineage) == net.weights.encode(net.lineage));
}

fn layers_over_a_tenth_dead(activity: &Activity) -> Vec<Stage> {
    let is_dead = |&layer: &(Stage, usize)| 10 * activity.dead_units(layer).len() > layer.1;
    Stage::layers(activity.shape).into_iter().filter(is_dead).map(|layer| layer.0).collect()
}

/// What any net has to do to be fit to ship. None of it is an opinion on one position.
#[test]
fn the_shipped_net_is_alive_and_no_worse_on_the_yardstick_than_that_of_version_2() {
    let (weights, samples) = (shipped(), yardstick::samples());
    let activity = probe(&weights, &samples[..2000]);
    assert_eq!(layers_over_a_tenth_dead(&activity), [], "{activity}");
    let old = yardstick::measure(&sample_net(2).weights.dequantised(), samples, Outlook::Plain);
    for new in OUTLOOKS.map(|outlook| yardstick::measure(&weights, samples, outlook)) {
        assert!(new.value() <= old.value() && new.policy() <= old.policy(), "{new}, against {old}");
    }
    assert!(
        Rule::ALL.iter().all(|&rule| samples.iter().filter(|it| it.rule == rule).count() > 300)
    );
}

/// Training knows nothing of overflow, and the yardstick is measured in floats.
#[test]
fn the_shipped_net_is_narrow_and_its_sums_fit_their_words() {
    let net = Net::decode(include_bytes!("../../../assets/mizi.net")).unwrap();
    assert!(net.weights.layers.rounds.iter().all(|round| NarrowLayer::new(&round.dense).is_some()));
    let (weights, mut example, mut errors) = (shipped(), Example::new(), Vec::new());
    let mut evaluator = NetEvaluator::new(net.into(), Outlook::Optimistic, InstructionSet::Avx512);
    let mut pass = Pass::new(&weights, Backend::widest());
    for Sample { rule, size, moves, .. } in &yardstick::samples()[..2000] {
        let position = Position::from_moves(*rule, *size, moves).unwrap();
        example.read(position.board());
        pass.forward(&example);
        let expected = Score::from_log_odds(log_odds(&pass.outputs)).reward();
        errors.push((evaluator.evaluate(position.board()).score.reward() - expected).abs() / 2.0);
    }
    let mean = errors.iter().sum::<f32>() / errors.len() as f32;
    let gross = errors.iter().filter(|&&error| error > 0.05).count();
    assert!(mean < 0.006 && gross < 4, "{mean} on average, and {gross} far off");
}

/// The mean of the second numbers, in the third with the lowest first ones and in that with the highest.
fn thirds(mut pairs: Vec<(f32, f32)>) -> [f32; 2] {
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = pairs.len() / 3;
    assert!(count > 50, "{count}");
    [&pairs[..count], &pairs[pairs.len() - count..]]
        .map(|third| third.iter().map(|pair| pair.1).sum::<f32>() / count as f32)
}

#[test]
fn training_teaches_a_net_where_it_errs_and_how_long_a_game_will_last() {
    let (mut errors, mut lengths) = (Vec::new(), Vec::new());
    inspect(&small(), &samples(), |pass, Example { target, .. }| {
        let (outputs, win_rate) = (&pass.outputs, sigmoid(log_odds(&pass.outputs)));
        if (0.25..0.75).contains(&win_rate) {
            errors.push((outputs[UNCERTAINTY], (win_rate - target.win_rate).abs()));
        }
        lengths.extend(target.ending.map(|ending| (outputs[PLIES], f32::from(ending.plies))));
    });
    let ([sure, unsure], [short, long]) = (thirds(errors), thirds(lengths));
    assert!(unsure > 2.0 * sure && long > 2.0 * short, "{sure} and {unsure}; {short} and {long}");
}

/// The win rate's target is 20 points above the search's, and that is the doing of the move played.
#[test]
fn only_the_optimistic_policy_is_taught_by_hindsight() {
    let games = DataSet::decode(std::fs::File::open(GAMES).unwrap()).unwrap().games;
    let mut compared = 0;
    for (game, turn) in games.iter().filter_map(|game| Some((game, game.turns.first()?))) {
        let shares_at = |added: f32| {
            let target = Target { win_rate: turn.win_rate.get() + added, ..Target::default() };
            let shares = Sample::of_turn(game, 0, target, 6.0).unwrap().shares;
            shares.into_iter().find(|it| it.0 == turn.played.point()).map(|it| it.1)
        };
        if let Some(([plain, same], [still, raised])) = shares_at(0.0).zip(shares_at(0.2))
            && plain < 0.99
        {
            assert!(plain == same && plain == still && raised > plain);
            compared += 1;
        }
    }
    assert!(compared > 10, "{compared}");
}

#[test]
fn reviving_grows_an_earlier_net_and_leaves_its_losses_as_they_were() {
    let samples = samples();
    for version in 1..=4 {
        let mut state = Checkpoint::new(Some(&sample_net(version)), Shape::STANDARD);
        let before = test(&state.optimiser.weights, &samples);
        state.grow(None).unwrap();
        let optimiser = &mut state.optimiser;
        assert!(
            layers_over_a_tenth_dead(&probe(&optimiser.weights, &samples)).contains(&Stage::Trunk)
        );
        optimiser.revive(&mut rng(0), |weights| probe(weights, &samples));
        assert_eq!(layers_over_a_tenth_dead(&probe(&optimiser.weights, &samples)), []);
        let after = test(&optimiser.weights, &samples);
        assert!((after.total / before.total - 1.0).abs() < 0.002, "{before} became {after}");
    }
}

#[test]
fn a_window_deals_every_position_once_before_any_twice() {
    let games = DataSet::decode(std::fs::File::open(GAMES).unwrap()).unwrap().games;
    let mut expected: HashMap<_, i32> = HashMap::new();
    for game in &games {
        sample::turns(game).for_each(|turn| {
            *expected.entry(Vec::from_iter(game.moves_before(turn))).or_default() += 1
        });
    }
    let (mut window, mut rng) = (window(), rng(0));
    let total = window.positions();
    for uses in [1.0, 2.0] {
        let mut left = expected.clone();
        for count in [1, total / 3, 7, total - total / 3 - 8] {
            let (samples, errors) = window.deal(count, uses, &mut rng);
            assert!(errors.is_empty() && samples.len() as u64 == count);
            for Sample { mut moves, target, .. } in samples {
                // A side line stands in for the position before it.
                moves.truncate(moves.len() - usize::from(target.ending.is_none()));
                *left.get_mut(&moves).unwrap() -= 1;
            }
        }
        assert!(left.values().all(|&count| count == 0));
    }
    assert_eq!(window.deal(3 * total, 2.0, &mut rng).0.len() as u64, 3 * total);
}

#[test]
fn a_window_follows_a_file_that_grows_and_lets_go_of_old_and_lost_games() {
    let (folder, bytes) = (tempfile::tempdir().unwrap(), std::fs::read(GAMES).unwrap());
    let (path, mut growing, mut games) =
        (folder.path().join("a.games"), Window::default(), Vec::new());
    for length in (1..=7).map(|part| bytes.len() * part / 7) {
        std::fs::write(&path, &bytes[..length]).unwrap();
        growing
            .read(&path, |game| {
                games.push(game.clone());
                true
            })
            .unwrap();
    }
    assert!(games == DataSet::decode(&bytes[..]).unwrap().games);
    assert_eq!(growing.positions(), window().positions());

    growing.shrink_to(1);
    let newest = games.last().unwrap();
    assert_eq!(growing.positions(), sample::turns(newest).count() as u64);
    let opening = Vec::from_iter(newest.moves_before(0));
    assert!(
        growing
            .deal(50, 1.0, &mut rng(0))
            .0
            .iter()
            .all(|sample| sample.moves.starts_with(&opening))
    );

    std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    let (samples, errors) = growing.deal(50, 1.0, &mut rng(0));
    assert!(samples.is_empty() && growing.positions() == 0);
    assert!(format!("{:#}", errors[0]).ends_with("a.games: the data set is cut short"));
}

#[test]
fn a_training_that_is_stopped_and_resumed_ends_on_the_same_bits() {
    let (folder, data) = (tempfile::tempdir().unwrap(), [PathBuf::from(GAMES)]);
    let train = |name: &str, stop_at: u64| {
        let training = Training {
            epochs: 1.15 * DEAL as f32 / window().positions() as f32,
            learning_rate: 0.01,
            seed: 3,
        };
        let pool = JobPool { threads: NonZeroUsize::new(2).unwrap(), stop: StopSignal::default() };
        let mut deals = 0;
        let on_progress = |done, _| {
            deals += 1;
            (done >= stop_at).then(|| pool.stop.stop());
        };
        let mut output = Output::claim(&folder.path().join(name), &data, false).unwrap();
        let start = output.resume(Checkpoint::read).unwrap().unwrap_or_else(|| {
            Checkpoint::new(None, "cells=8,graph=32,rounds=2,trunk=32,hidden=32".parse().unwrap())
        });
        let data = Data::read(&data, &data).unwrap();
        let report = training.run(start, data, &output, &pool, on_progress, |_| Ok(())).unwrap();
        (Net::decode(&report.net).unwrap().weights.encode(Lineage::default()), deals)
    };
    let (whole, stopped, resumed) = (train("a", u64::MAX), train("b", 1), train("b", u64::MAX));
    assert_eq!([whole.1, stopped.1, resumed.1], [2, 1, 1]);
    assert!(resumed.0 == whole.0 && stopped.0 != whole.0);
    let rounds = Net::decode(&whole.0).unwrap().weights.layers.rounds;
    assert!(rounds.iter().all(|round| NarrowLayer::new(&round.dense).is_some()));
}

fn sample_checkpoint(net: &Net) -> Checkpoint {
    let mut state = Checkpoint {
        recipe: Some(Default::default()),
        examples: 7,
        ..Checkpoint::new(None, Shape::STANDARD)
    };
    state.optimiser.layers = net.weights.dequantised().layers;
    state.optimiser.layers.grow(Shape::STANDARD);
    state.window.folder = Path::new(GAMES).parent().unwrap().into();
    state.window.read(Path::new("selfplay-v2.games"), |_| true).unwrap();
    state
}

/// A checkpoint is too large to keep, so its checksum stands for the sample.
#[test]
fn a_checkpoint_keeps_the_layout_of_version_3_and_each_fault_is_named() {
    let bytes = sample_checkpoint(&sample_net(4)).encode().unwrap();
    assert_eq!((bytes.len(), checksum(&bytes)), (34_381_014, 16_524_287_089_276_324_579));
    assert!(Checkpoint::decode(&bytes).unwrap().encode().unwrap() == bytes);

    let error = |bytes: &[u8]| Checkpoint::decode(bytes).err().unwrap().to_string();
    let flipped = |at: usize| [&bytes[..at], &[bytes[at] ^ 1], &bytes[at + 1..]].concat();
    assert_eq!(error(&flipped(0)), "this is not a Mizi checkpoint");
    assert_eq!(error(&flipped(9)), "the checkpoint is of version 259, and this Mizi reads up to 3");
    assert_eq!(error(&flipped(72)), "the checkpoint's shape is wrong");
    assert_eq!(error(&flipped(100_000)), "the checkpoint is damaged: its checksum is wrong");
    assert_eq!([error(&bytes[..40]), error(&bytes[..4000])], ["the checkpoint is cut short"; 2]);
}

#[test]
fn a_checkpoint_of_version_2_opens_whole() {
    let mut state = sample_checkpoint(&sample_net(3));
    let old = state.encode_as(SealedFormat { noun: "", magic: b"MIZI-CKP", version: 2 }).unwrap();
    assert_eq!((old.len(), checksum(&old)), (34_264_534, 16_171_373_474_905_454_543));
    assert!(Checkpoint::decode(&old).unwrap().encode().unwrap() == state.encode().unwrap());
}

/// Version 1 holds the layers thrice and the average once, each in the order of a net of version 2.
#[test]
fn a_checkpoint_of_version_1_opens_whole() {
    let net = include_bytes!("../../../tests/samples/net-v2.net")[48..].as_chunks().0;
    let net = Vec::from_iter(net.iter().map(|&pair| f32::from(i16::from_le_bytes(pair))));
    let (layers, format) =
        (&net[ROWS * CHANNELS..], SealedFormat { noun: "", magic: b"MIZI-CKP", version: 1 });
    let bytes = format.encode([21, 900, 60_000, 5, 7], |bytes| {
        let floats = [layers, layers, layers, &net]
            .concat()
            .into_iter()
            .chain((1..).map(|index| index as f32));
        bytes.extend(floats.flat_map(f32::to_le_bytes).take(32_683_168 - 64));
    });
    let Checkpoint { examples, lineage, mut optimiser, .. } = Checkpoint::decode(&bytes).unwrap();
    assert_eq!(
        (examples, lineage.to_string().as_str()),
        (7 * 512, "generation 21, 900 positions, 0.02 core-hours")
    );
    let expected =
        Vec::from_iter(sample_net(2).weights.tensors().flat_map(|(values, _)| values.to_vec()));
    let [means, squares] = optimiser.layer_moments.clone();
    for layers in [means, squares, optimiser.layers.clone(), optimiser.average.layers.clone()] {
        let mut weights = Weights { layers, ..optimiser.average.clone() };
        assert!(
            weights
                .tensors()
                .flat_map(|(values, _)| values.to_vec())
                .eq(expected.iter().map(|&it| f32::from(it)))
        );
    }
    let rest = optimiser.terms.tensors().chain(optimiser.residuals.tensors()).flatten();
    assert!(rest.zip(1..).all(|(value, index)| *value == index as f32));
}
