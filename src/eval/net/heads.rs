//! From the cells' features to a value and a policy.

use super::accumulator::Accumulator;
use super::graph::Graph;
use super::inputs::{self, CENTRE, CONTEXTS, CORNERS, EDGES, REGIONS, RINGS};
use super::judgement::Judgement;
use super::layer::{Aligned, Bias, GROUP, Layer};
use super::mixer::Nodes;
use super::simd::{MOST_IN_A_BATCH, Simd};
use super::weights::*;
use crate::eval::{Evaluation, Logit, RatedMove, Score, Uncertainty, relative_variance};
use crate::game::{Board, Point};

const ANY_POSITIVE: Option<i16> = Some(i16::MAX);
/// Keeps a logit clear of overflow when the search adds its bonuses.
const MAX_LOGIT: i32 = 16_000;
/// Each step of the policy runs over this many moves, so that one's latency hides behind the others.
const BATCH: usize = 8;

#[derive(Clone)]
pub struct Heads {
    regions: [Layer<{ CHANNELS / 2 }, { HIDDEN / GROUP }>; 3],
    trunk: Layer<{ pooled::COUNT / 2 }, { TRUNK / GROUP }>,
    trunk_biases: [Bias<{ TRUNK / GROUP }>; CONTEXTS],
    hidden: Layer<{ TRUNK / 2 }, { HIDDEN / GROUP }>,
    output: Layer<{ HIDDEN / 2 }, { OUTPUTS / GROUP }>,
    rings: Aligned<[[i16; POLICY_CHANNELS]; RINGS.len()]>,
    ring_bias: [i16; POLICY_CHANNELS],
    policy: Layer<{ POLICY_CHANNELS / 2 }, { POLICY_HIDDEN / GROUP }>,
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

    #[inline(always)]
    pub fn judge<S: Simd>(
        &self,
        simd: S,
        accumulator: &Accumulator,
        nodes: &Nodes,
        board: &Board,
        judgement: &mut Judgement,
    ) {
        let pool = self.pool(simd, accumulator, nodes, board);
        let bias = &self.trunk_biases[inputs::context(board)];
        let trunk: Aligned<[i16; TRUNK]> = self.trunk.apply(simd, &pool, bias, ANY_POSITIVE);
        let hidden: Aligned<[i16; HIDDEN]> =
            self.hidden.apply(simd, &trunk, &self.hidden.bias, ANY_POSITIVE);
        let Aligned::<[i16; OUTPUTS]>(outputs) =
            self.output.apply(simd, &hidden, &self.output.bias, None);

        judgement.outputs.copy_from_slice(&outputs[..=UNCERTAINTY]);
        let weights = simd.load(&outputs[NODE_WEIGHTS..].as_chunks().0[0]);
        for (term, features) in judgement.node_terms.iter_mut().zip(nodes.features()) {
            let sums = simd.dot_pairs(simd.load_sums(&[0; _]), simd.load(&features.0), weights);
            *term = simd.store_sums(sums).into_iter().fold(0, i32::wrapping_add);
        }
    }

    /// The trunk's inputs.
    #[inline(always)]
    fn pool<S: Simd>(
        &self,
        simd: S,
        accumulator: &Accumulator,
        nodes: &Nodes,
        board: &Board,
    ) -> Aligned<[i16; pooled::COUNT]> {
        let (sums, [corner, edge, centre]) = (&accumulator.sums, &self.regions);
        let (mut summaries, most) = ([Aligned([0; HIDDEN]); REGIONS], Some(MAX_SUMMARY));
        for (layer, regions) in [(corner, CORNERS), (edge, EDGES)] {
            layer.apply_to_rows(simd, &sums[regions.clone()], &mut summaries[regions], most);
        }
        summaries[CENTRE] = centre.apply(simd, &sums[CENTRE], &centre.bias, most);
        let (mut summed, mut totals) = (simd.repeat([0; 2]), [0; CHANNELS]);
        for (summary, sum) in summaries.iter().zip(sums) {
            summed = simd.add(summed, simd.load(&summary.0));
            (0..CHANNELS).for_each(|i| totals[i] += i32::from(sum.0[i]));
        }

        let mut pool = Aligned([0; pooled::COUNT]);
        let inputs = &mut pool.0;
        inputs[pooled::SUMMARIES..][..HIDDEN].copy_from_slice(&simd.store(summed));
        for (input, total) in inputs[pooled::CELL_SUMS..].iter_mut().zip(totals) {
            *input = (total >> (bits::BOARD_SUM - bits::UNIT)) as i16;
        }
        nodes.pool(simd, &mut inputs[pooled::NODE_SUMS..pooled::ROOM]);
        for (input, count) in inputs[pooled::ROOM..].iter_mut().zip(inputs::room(board)) {
            *input = count << (bits::UNIT - bits::ROOM);
        }
        pool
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
        // The hidden units of two moves fill a vector.
        let last_layer: [i16; POLICY_HIDDEN] = outputs.as_chunks().0[1];
        let last_layer = simd.load(&bytemuck::cast([last_layer; 2]));
        let mut surroundings = [Aligned([0; POLICY_CHANNELS]); BATCH];
        let mut products = Aligned([[0; POLICY_HIDDEN / 2]; BATCH]);
        for moves in moves.chunks_mut(BATCH) {
            for (inputs, rated) in surroundings.iter_mut().zip(&*moves) {
                inputs.0 = simd.store(self.surroundings(simd, accumulator, rated.point()));
            }
            let groups = surroundings.as_chunks::<MOST_IN_A_BATCH>().0;
            let groups = groups[..moves.len().div_ceil(MOST_IN_A_BATCH)].iter();
            for (group, products) in groups.zip(products.0.as_chunks_mut::<MOST_IN_A_BATCH>().0) {
                let sums = self.policy.sums(simd, group, &bias);
                for (&[[a], [b]], products) in
                    sums.as_chunks().0.iter().zip(products.as_chunks_mut::<2>().0)
                {
                    let hidden = simd.clip(simd.narrow(a, b, self.policy.shift()), i16::MAX);
                    let sums = simd.dot_pairs(simd.load_sums(&[0; _]), hidden, last_layer);
                    *products = bytemuck::cast(simd.store_sums(sums));
                }
            }
            for (rated, total) in moves.iter_mut().zip(simd.totals(&products.0)) {
                let sum = total.wrapping_add(node_terms[graph.number_of(rated.point())]);
                let logit = ((sum >> bits::UNIT) * 100) >> bits::UNIT;
                *rated = RatedMove::new(rated.point(), logit.clamp(-MAX_LOGIT, MAX_LOGIT) as Logit);
            }
        }
    }

    #[inline(always)]
    fn surroundings<S: Simd>(&self, simd: S, accumulator: &Accumulator, point: Point) -> S::Words {
        let around = &accumulator.cells[inputs::span(point)];
        let mut total = simd.load(&self.ring_bias);
        for (ring, weights) in RINGS.into_iter().zip(&self.rings.0) {
            let mut sum = simd.repeat([0; 2]);
            for &at in ring {
                sum = simd.add(sum, simd.load(&around[at].0.as_chunks().0[0]));
            }
            let boosted = simd.shift_left(sum, bits::RING_BOOST);
            total = simd.add_saturating(total, simd.scale(boosted, simd.load(weights)));
        }
        simd.clip(total, i16::MAX)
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
    let (score, draw_rate) = (Score::from_log_odds(win - loss), 2.0 / (exp(win) + exp(loss)));
    let uncertainty = exp(f32::from(outputs[UNCERTAINTY]) / (1 << bits::UNIT) as f32)
        * relative_variance(score.reward(), draw_rate).sqrt();
    Evaluation { score, draw_rate, uncertainty: Uncertainty::new(uncertainty) }
}
