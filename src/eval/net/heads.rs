//! From the cells' features to a value and a policy.

use super::accumulator::Accumulator;
use super::graph::Graph;
use super::inputs::{self, CONTEXTS, REGION_KINDS, REGIONS, RINGS};
use super::judgement::Judgement;
use super::layer::{Aligned, Bias, Layer};
use super::mixer::Nodes;
use super::simd::{LANES, Simd};
use super::weights::*;
use crate::eval::{Evaluation, Logit, RatedMove, Score};
use crate::game::{Board, Point};

const ANY_POSITIVE: Option<i16> = Some(i16::MAX);
/// Keeps a logit clear of overflow when the search adds its bonuses.
const MAX_LOGIT: i32 = 16_000;

pub type Summaries = [[i16; HIDDEN]; REGIONS];

#[derive(Clone)]
pub struct Heads {
    regions: [Layer<{ CHANNELS / 2 }, { HIDDEN / 8 }>; 3],
    trunk: Layer<{ pooled::COUNT / 2 }, { TRUNK / 8 }>,
    trunk_biases: [Bias<{ TRUNK / 8 }>; CONTEXTS],
    hidden: Layer<{ TRUNK / 2 }, { HIDDEN / 8 }>,
    output: Layer<{ HIDDEN / 2 }, { OUTPUTS / 8 }>,
    rings: Aligned<[[i16; POLICY_CHANNELS]; RINGS.len()]>,
    ring_bias: [i16; POLICY_CHANNELS],
    policy: Layer<{ POLICY_CHANNELS / 2 }, { POLICY_HIDDEN / 8 }>,
}

impl Heads {
    pub fn new(layers: &Layers<i16>) -> Self {
        let trunk = Layer::new(&layers.trunk, bits::UNIT);
        Self {
            regions: layers.regions.each_ref().map(|dense| Layer::new(dense, bits::REGION_SUM)),
            trunk_biases: layers.contexts.map(|context| trunk.bias_plus(&context)),
            trunk,
            hidden: Layer::new(&layers.hidden, bits::UNIT),
            output: Layer::new(&layers.output, bits::UNIT),
            rings: Aligned(layers.rings),
            ring_bias: layers.ring_bias,
            policy: Layer::new(&layers.policy, bits::UNIT),
        }
    }

    /// Brings `summaries` up to date for the regions that have changed, and goes on from them.
    #[inline(always)]
    pub fn judge<S: Simd>(
        &self,
        simd: S,
        accumulator: &mut Accumulator,
        summaries: &mut Summaries,
        nodes: &Nodes,
        board: &Board,
        judgement: &mut Judgement,
    ) {
        let (mut summed, mut totals) = ([0; HIDDEN], [0; CHANNELS]);
        for (region, summary) in summaries.iter_mut().enumerate() {
            let (sum, layer) = (&accumulator.sums[region].0, &self.regions[REGION_KINDS[region]]);
            if accumulator.changed_regions >> region & 1 != 0 {
                *summary = layer.apply(simd, sum, &layer.bias, Some(MAX_SUMMARY));
            }
            (0..HIDDEN).for_each(|i| summed[i] += summary[i]);
            (0..CHANNELS).for_each(|i| totals[i] += i32::from(sum[i]));
        }
        accumulator.changed_regions = 0;

        let mut inputs = [0; pooled::COUNT];
        inputs[pooled::SUMMARIES..][..HIDDEN].copy_from_slice(&summed);
        for (input, total) in inputs[pooled::CELL_SUMS..].iter_mut().zip(totals) {
            *input = (total >> (bits::BOARD_SUM - bits::UNIT)) as i16;
        }
        nodes.pool(simd, &mut inputs[pooled::NODE_SUMS..pooled::ROOM]);
        for (input, count) in inputs[pooled::ROOM..].iter_mut().zip(inputs::room(board)) {
            *input = count << (bits::UNIT - bits::ROOM);
        }
        let bias = &self.trunk_biases[inputs::context(board)];
        let trunk: [i16; TRUNK] = self.trunk.apply(simd, &inputs, bias, ANY_POSITIVE);
        let hidden: [i16; HIDDEN] =
            self.hidden.apply(simd, &trunk, &self.hidden.bias, ANY_POSITIVE);
        let outputs: [i16; OUTPUTS] = self.output.apply(simd, &hidden, &self.output.bias, None);

        judgement.outputs.copy_from_slice(&outputs[..=LOSS]);
        let weights = outputs[NODE_WEIGHTS..].as_chunks().0;
        for (term, features) in judgement.node_terms.iter_mut().zip(nodes.features()) {
            let mut sums = simd.load_sums(&[0; 8]);
            for (words, weights) in features.0.as_chunks().0.iter().zip(weights) {
                sums = simd.dot_pairs(sums, simd.load(words), simd.load(weights));
            }
            *term = simd.total(sums);
        }
    }

    /// Replaces the logit of each of `moves`. The position as a whole, through `judgement`, sets
    /// the bias and the last layer, and adds a term for a move that is a node.
    #[inline(always)]
    pub fn rate<S: Simd>(
        &self,
        simd: S,
        accumulator: &Accumulator,
        graph: &Graph,
        Judgement { outputs, node_terms }: &Judgement,
        moves: &mut [RatedMove],
    ) {
        let bias = self.policy.bias_plus(&outputs[..POLICY_HIDDEN]);
        let last_layer = simd.load(&outputs.as_chunks().0[1]);
        // Each step runs over a few moves, so that one move's latency hides behind the others.
        for moves in moves.chunks_mut(8) {
            let mut surroundings = Aligned([[0; POLICY_CHANNELS]; 8]);
            for (inputs, rated) in surroundings.0.iter_mut().zip(&*moves) {
                *inputs = self.surroundings(simd, accumulator, rated.point());
            }
            for (inputs, rated) in surroundings.0.iter().zip(moves) {
                let hidden: [i16; POLICY_HIDDEN] =
                    self.policy.apply(simd, inputs, &bias, ANY_POSITIVE);
                let sums = simd.dot_pairs(simd.load_sums(&[0; 8]), simd.load(&hidden), last_layer);
                let sum = simd.total(sums).wrapping_add(node_terms[graph.number_of(rated.point())]);
                let logit = ((sum >> bits::UNIT) * 100) >> bits::UNIT;
                *rated = RatedMove::new(rated.point(), logit.clamp(-MAX_LOGIT, MAX_LOGIT) as Logit);
            }
        }
    }

    #[inline(always)]
    fn surroundings<S: Simd>(
        &self,
        simd: S,
        accumulator: &Accumulator,
        point: Point,
    ) -> [i16; POLICY_CHANNELS] {
        let around = &accumulator.cells[inputs::span(point)];
        let mut surroundings = self.ring_bias;
        for (i, words) in surroundings.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut total = simd.load(words);
            for (ring, weights) in RINGS.into_iter().zip(&self.rings.0) {
                let mut sum = simd.repeat([0; 2]);
                for &at in ring {
                    sum = simd.add(sum, simd.load(&around[at].0.as_chunks().0[i]));
                }
                for _ in 0..bits::RING_BOOST {
                    sum = simd.add(sum, sum);
                }
                total = simd
                    .add_saturating(total, simd.scale(sum, simd.load(&weights.as_chunks().0[i])));
            }
            *words = simd.store(simd.clip(total, i16::MAX));
        }
        surroundings
    }
}

/// The score is the log-odds of the expected result, in which a draw counts a half.
pub fn evaluate(Judgement { outputs, .. }: &Judgement) -> Evaluation {
    // A polynomial stands in for ln(1 + e^x): it is quick, and the same on every platform.
    let softplus = |output: i16| {
        let x = f32::from(output) / (1 << bits::UNIT) as f32;
        let tail = (1.0 - x.abs() / 8.0).max(0.0);
        let cube = tail * tail * tail;
        x.max(0.0) + std::f32::consts::LN_2 * cube * cube
    };
    let [win, loss] = [outputs[WIN], outputs[LOSS]].map(softplus);
    let exp = |x: f32| (0..6).fold(1.0 + x / 64.0, |power, _| power * power);
    Evaluation { score: Score::from_log_odds(win - loss), draw_rate: 2.0 / (exp(win) + exp(loss)) }
}
