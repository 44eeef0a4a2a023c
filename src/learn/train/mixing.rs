//! The rounds of mixing over the graph, in floats, forwards and backwards.

use super::activity::{Activity, Stage};
use super::cells::Cells;
use super::example::Example;
use super::math::Math;
use crate::engine::eval::net::graph::Edge;
use crate::engine::eval::net::inputs::{self, NODE_RINGS};
use crate::engine::eval::net::matrix::Matrix;
use crate::engine::eval::net::narrow;
use crate::engine::eval::net::shape::{CHANNELS, with_channels};
use crate::engine::eval::net::weights::{Layers, MAX_NODE, Round, Weights, bits};

pub const UNIT_TOP: f32 = i16::MAX as f32 / (1 << bits::UNIT) as f32;
const NODE_TOP: f32 = MAX_NODE as f32 / (1 << bits::UNIT) as f32;

/// Each matrix has a row for each node.
pub struct Mixing {
    /// What each round reads, and then what the last one puts out.
    stream: Vec<Matrix<f32>>,
    /// One row for each of `stream`.
    maxima: Vec<Matrix<f32>>,
    sums: Vec<Matrix<f32>>,
    /// What each round limits its sums to.
    tops: Vec<f32>,
    transposed: Vec<Matrix<f32>>,
    /// The heads add to these between the forward pass and the backward one.
    pub grad_features: Matrix<f32>,
    grad_sums: Matrix<f32>,
    grad_cells: Matrix<f32>,
}

impl Mixing {
    pub fn new(layers: &Layers<f32>) -> Self {
        let graph = layers.shape.graph;
        let widths = || layers.rounds.iter().map(|round| round.own.len()).chain([graph]);
        let top = |round: &Round<f32>| {
            let is_narrow = round.dense.weights.iter().all(|&it| narrow::round(it) == it);
            if is_narrow { narrow::INPUT_TOP } else { UNIT_TOP }
        };
        Self {
            tops: layers.rounds.iter().map(top).collect(),
            stream: widths().map(|width| Matrix::zeroed(0, width)).collect(),
            maxima: widths().map(|width| Matrix::zeroed(1, width)).collect(),
            sums: layers.rounds.iter().map(|round| Matrix::zeroed(0, round.own.len())).collect(),
            transposed: layers.rounds.iter().map(|round| round.dense.transposed()).collect(),
            grad_features: Matrix::zeroed(0, graph),
            grad_sums: Matrix::zeroed(0, graph.max(CHANNELS)),
            grad_cells: Matrix::zeroed(0, CHANNELS),
        }
    }

    /// What the last round put out, and each channel's maximum of it.
    #[inline(always)]
    pub fn features(&self) -> (&Matrix<f32>, &[f32]) {
        (&self.stream[self.sums.len()], &self.maxima[self.sums.len()])
    }

    #[inline(always)]
    pub fn forward(
        &mut self,
        simd: impl Math,
        weights: &Weights<f32>,
        example: &Example,
        cells: &Cells,
    ) {
        let (layers, edges) = (&weights.layers, example.graph.edges());
        let grads = [&mut self.grad_features, &mut self.grad_sums, &mut self.grad_cells];
        for matrix in self.stream.iter_mut().chain(&mut self.sums).chain(grads) {
            matrix.set_height(example.nodes.len());
        }
        self.grad_features.fill(0.0);
        for (node, (point, &row)) in example.graph.points.iter().zip(&example.nodes).enumerate() {
            let mut bias = weights.embeddings[usize::from(row)].0;
            cells.weigh_rings(simd, point, &NODE_RINGS, &layers.node_rings, &mut bias);
            self.sums[0].as_chunks_mut().0[node] = bias;
            self.stream[0].as_chunks_mut().0[node] = cells.plane[inputs::slot(point)].0;
        }
        for (index, round) in layers.rounds.iter().enumerate() {
            let [inputs, outputs, ..] = &mut self.stream[index..] else { unreachable!() };
            let sums = &mut self.sums[index];
            if let Some(overview) = &round.overview
                && !sums.is_empty()
            {
                let (bias, rest) = sums.split_at_mut(inputs.width());
                overview.forward(simd, &self.maxima[index], bias);
                for row in rest.chunks_exact_mut(bias.len()) {
                    simd.copy(row, bias);
                }
            }
            with_channels!(inputs.width(), |C| exchange::<C>(simd, round, edges, inputs, sums));
            simd.clip(sums, self.tops[index]);
            round.dense.forward_all(simd, sums, outputs);
            if index > 0 {
                simd.add(outputs, inputs);
            }
            simd.clip(outputs, NODE_TOP);
            self.maxima[index + 1].fill(0.0);
            for row in outputs.rows() {
                simd.raise(&mut self.maxima[index + 1], row);
            }
        }
    }

    /// Adds to `grad_features` the gradient of the maxima of `stream[index]`, each to the first
    /// node that reaches it.
    #[inline(always)]
    fn backward_maxima(&mut self, simd: impl Math, index: usize, unclaimed: &mut [f32]) {
        for (grad, features) in self.grad_features.rows_mut().zip(self.stream[index].rows()) {
            simd.add(grad, unclaimed);
            simd.keep_where_less(unclaimed, features, &self.maxima[index]);
            simd.add_scaled(grad, -1.0, unclaimed);
        }
    }

    /// `grad_maxima` is for those of [`Mixing::features`], and is used up.
    #[inline(always)]
    pub fn backward(
        &mut self,
        simd: impl Math,
        layers: &Layers<f32>,
        example: &Example,
        grad_maxima: &mut [f32],
        cells: &mut Cells,
        gradient: &mut Weights<f32>,
    ) {
        for (index, round) in layers.rounds.iter().enumerate().rev() {
            self.backward_maxima(simd, index + 1, grad_maxima);
            simd.unclip(&mut self.grad_features, &self.stream[index + 1], NODE_TOP);
            let (grad_round, inputs, sums) =
                (&mut gradient.layers.rounds[index], &self.stream[index], &self.sums[index]);
            let grad_sums = &mut self.grad_sums[..sums.len()];
            grad_round.dense.backward_all(
                simd,
                &self.transposed[index],
                sums,
                &self.grad_features,
                grad_sums,
            );
            simd.unclip(grad_sums, sums, self.tops[index]);
            self.grad_cells.fill(0.0);
            // A later round adds to its inputs, so their gradient starts as that of its outputs.
            let grad_inputs =
                if index > 0 { &mut self.grad_features } else { &mut self.grad_cells };
            let edges = example.graph.edges();
            with_channels!(inputs.width(), |C| {
                exchange::<C>(simd, round, edges, grad_sums, grad_inputs);
                weigh_up::<C>(simd, edges, inputs, grad_sums, grad_round);
            });
            if let Some((overview, grad_overview)) =
                round.overview.as_ref().zip(grad_round.overview.as_mut())
                && let Some((grad_bias, rest)) = grad_sums.split_at_mut_checked(inputs.width())
            {
                for row in rest.chunks_exact(grad_bias.len()) {
                    simd.add(grad_bias, row);
                }
                grad_maxima.fill(0.0);
                overview.backward(simd, &self.maxima[index], grad_bias, grad_overview, grad_maxima);
            }
        }
        let grads = self.grad_sums.as_chunks::<CHANNELS>().0.iter().zip(self.grad_cells.rows());
        for ((point, &row), (grad_sum, grad_cell)) in
            example.graph.points.iter().zip(&example.nodes).zip(grads)
        {
            simd.add(&mut gradient.embeddings[usize::from(row)].0, grad_sum);
            simd.add(&mut cells.grad_plane[inputs::slot(point)].0, grad_cell);
            let rings = (&*layers.node_rings, &mut *gradient.layers.node_rings);
            cells.unweigh_rings(simd, point, &NODE_RINGS, rings, grad_sum);
        }
    }

    #[inline(always)]
    pub fn record(&self, activity: &mut Activity) {
        for (index, sums) in self.sums.iter().enumerate() {
            activity.record(Stage::Sums(index), sums.rows());
            activity.record(Stage::Maxima(index), self.maxima[index].rows());
            activity.record(Stage::Nodes, self.stream[index + 1].rows());
        }
    }
}

/// Adds to each node's sum its own inputs and its neighbours', weighed. The weights are the same
/// both ways, so this also takes a gradient from the sums back to the inputs.
#[inline(always)]
fn exchange<const C: usize>(
    simd: impl Math,
    round: &Round<f32>,
    edges: &[Edge],
    inputs: &[f32],
    sums: &mut [f32],
) {
    let (inputs, sums) = (inputs.as_chunks::<C>().0, sums.as_chunks_mut::<C>().0);
    for (sum, inputs) in sums.iter_mut().zip(inputs) {
        simd.add_product(sum, inputs, &round.own);
    }
    for edge in edges {
        let [a, b] = edge.ends.map(usize::from);
        let weights = &round.edges.as_chunks::<C>().0[usize::from(edge.kind)];
        simd.add_product(&mut sums[a], &inputs[b], weights);
        simd.add_product(&mut sums[b], &inputs[a], weights);
    }
}

/// Adds the gradient of the weights of an [`exchange`].
#[inline(always)]
fn weigh_up<const C: usize>(
    simd: impl Math,
    edges: &[Edge],
    inputs: &[f32],
    grad_sums: &[f32],
    gradient: &mut Round<f32>,
) {
    let (inputs, grad_sums) = (inputs.as_chunks::<C>().0, grad_sums.as_chunks::<C>().0);
    for (grad, inputs) in grad_sums.iter().zip(inputs) {
        simd.add_product(&mut gradient.own[..C], grad, inputs);
    }
    let kinds = gradient.edges.as_chunks_mut::<C>().0;
    for edge in edges {
        let ([a, b], mut grad) = (edge.ends.map(usize::from), kinds[usize::from(edge.kind)]);
        simd.add_product(&mut grad, &grad_sums[a], &inputs[b]);
        simd.add_product(&mut grad, &grad_sums[b], &inputs[a]);
        kinds[usize::from(edge.kind)] = grad;
    }
}
