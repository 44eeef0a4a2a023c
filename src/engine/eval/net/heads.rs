//! From the cells' features to a value and a policy.

use super::accumulator::{Accumulator, weigh_ring};
use super::graph::Graph;
use super::inputs::{self, CENTRE, CORNERS, EDGES, REGIONS, RINGS};
use super::judgement::Judgement;
use super::layer::{Aligned, Layer, add_units, slices};
use super::mixer::Nodes;
use super::outlook::Outlook;
use super::shape::{CHANNELS, MOST_NODE_CHANNELS, MOST_UNITS};
use super::simd::{LANES, MOST_IN_A_BATCH, Simd, cast};
use super::weights::*;
use crate::engine::eval::{Evaluation, Logit, RatedMove, Score, Uncertainty, relative_variance};
use crate::game::{Board, Point};

const ANY_POSITIVE: Option<i16> = Some(i16::MAX);
/// Keeps a logit clear of overflow when the search adds its bonuses.
const MAX_LOGIT: i32 = 16_000;
/// Each step of the policy runs over this many moves, so that one's latency hides behind the others.
const BATCH: usize = 8;

type Pool = Aligned<[i16; pooled::count(MOST_NODE_CHANNELS)]>;

pub struct Heads {
    regions: [Layer; 3],
    /// By context.
    trunks: Vec<Layer>,
    hidden: Layer,
    /// By outlook. Each gives the value too.
    outputs: [Layer; 2],
    rings: Aligned<[[i16; POLICY_CHANNELS]; RINGS.len()]>,
    ring_bias: [i16; POLICY_CHANNELS],
    policy: Layer<1>,
}

impl Heads {
    pub fn new(layers: &Layers<i16>) -> Self {
        let trunk = Layer::new(&layers.trunk, bits::UNIT);
        let mut plain = layers.plain.clone();
        let Dense { weights, bias } = &layers.output;
        let rows = plain.weights.rows_mut().chain(plain.bias.rows_mut());
        for (to, from) in rows.zip(weights.rows().chain(bias.rows())) {
            to[WIN..NODE_WEIGHTS].copy_from_slice(&from[WIN..NODE_WEIGHTS]);
        }
        Self {
            regions: layers.regions.each_ref().map(|dense| Layer::new(dense, bits::REGION_SUM)),
            trunks: layers.contexts.rows().map(|bias| trunk.clone().plus(bias)).collect(),
            hidden: Layer::new(&layers.hidden, bits::UNIT),
            outputs: [&plain, &layers.output].map(|dense| Layer::new(dense, bits::UNIT)),
            rings: Aligned(std::array::from_fn(|ring| layers.rings.as_chunks().0[ring])),
            ring_bias: layers.ring_bias.as_chunks().0[0],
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
        outlook: Outlook,
        judgement: &mut Judgement,
    ) {
        let (pool, [a, b]) =
            (self.pool(simd, accumulator, nodes, board), &mut [Aligned([0; MOST_UNITS]); 2]);
        let trunk =
            self.trunks[inputs::context(board)].apply(simd, &pool.0, &mut a.0, ANY_POSITIVE);
        let hidden = self.hidden.apply(simd, trunk, &mut b.0, ANY_POSITIVE);
        let outputs = self.outputs[outlook as usize].apply(simd, hidden, &mut a.0, None);

        judgement.outputs = outputs.as_chunks().0[0];
        let weights = outputs[NODE_WEIGHTS..].as_chunks::<LANES>().0;
        for (node, term) in judgement.node_terms[..nodes.count()].iter_mut().enumerate() {
            let mut sums = simd.load_sums(&[0; _]);
            for (features, weights) in nodes.features(node).as_chunks().0.iter().zip(weights) {
                sums = simd.dot_pairs(sums, simd.load(features), simd.load(weights));
            }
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
    ) -> Pool {
        let (sums, [corner, edge, centre]) = (&accumulator.sums.0, &self.regions);
        let (Aligned(summaries), most) = (&mut Aligned([[0; SUMMARY]; REGIONS]), Some(MAX_SUMMARY));
        for (layer, regions) in [(corner, CORNERS), (edge, EDGES)] {
            let inputs = &sums[regions.clone()];
            layer.apply_to_rows(simd, inputs, summaries[regions].as_flattened_mut(), most);
        }
        centre.apply(simd, &sums[CENTRE], &mut summaries[CENTRE], most);
        let (mut summed, mut totals) = (simd.repeat([0; 2]), [0; CHANNELS]);
        for (summary, sum) in summaries.iter().zip(sums) {
            summed = simd.add(summed, simd.load(summary));
            (0..CHANNELS).for_each(|i| totals[i] += i32::from(sum[i]));
        }

        let mut pool: Pool = Aligned([0; _]);
        let inputs = &mut pool.0;
        inputs[pooled::SUMMARIES..][..SUMMARY].copy_from_slice(&simd.store(summed));
        for (input, total) in inputs[pooled::CELL_SUMS..].iter_mut().zip(totals) {
            *input = (total >> (bits::BOARD_SUM - bits::UNIT)) as i16;
        }
        for (input, count) in inputs[pooled::ROOM..].iter_mut().zip(inputs::room(board)) {
            *input = count << (bits::UNIT - bits::ROOM);
        }
        nodes.pool(inputs);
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
        let mut bias = [self.policy.bias[0]];
        add_units(&mut bias[0].0[0], &outputs[..POLICY_HIDDEN], self.policy.shift);
        // The hidden units of two moves fill a vector.
        let last_layer: [i16; POLICY_HIDDEN] = outputs.as_chunks().0[1];
        let last_layer = simd.load(&cast([last_layer; 2]));
        let mut surroundings = Aligned([[0; POLICY_CHANNELS]; BATCH]);
        let mut products = Aligned([[0; POLICY_HIDDEN / 2]; BATCH]);
        for moves in moves.chunks_mut(BATCH) {
            for (inputs, rated) in surroundings.0.iter_mut().zip(&*moves) {
                *inputs = simd.store(self.surroundings(simd, accumulator, rated.point()));
            }
            let groups = surroundings.0.as_chunks::<MOST_IN_A_BATCH>().0;
            let groups = groups[..moves.len().div_ceil(MOST_IN_A_BATCH)].iter();
            for (group, products) in groups.zip(products.0.as_chunks_mut::<MOST_IN_A_BATCH>().0) {
                let sums = self.policy.sums::<S, MOST_IN_A_BATCH, 1>(simd, slices(group), 0, &bias);
                for (&[[[a]], [[b]]], products) in
                    sums.as_chunks().0.iter().zip(products.as_chunks_mut::<2>().0)
                {
                    let hidden = simd.clip(simd.narrow(a, b, self.policy.shift), i16::MAX);
                    let sums = simd.dot_pairs(simd.load_sums(&[0; _]), hidden, last_layer);
                    *products = cast(simd.store_sums(sums));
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
            let weighed = weigh_ring(simd, around, ring, 0, simd.load(weights));
            total = simd.add_saturating(total, weighed);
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
