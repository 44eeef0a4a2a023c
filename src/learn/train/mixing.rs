//! The two rounds of mixing over the graph, in floats, forwards and backwards.

use super::activity::{Activity, Stage};
use super::math::*;
use super::sample::Example;
use crate::eval::net::graph::Edge;
use crate::eval::net::weights::{CHANNELS, Layers, MAX_NODE, NODE_CHANNELS, Round, Weights, bits};

pub const UNIT_TOP: f32 = i16::MAX as f32 / (1 << bits::UNIT) as f32;
const NODE_TOP: f32 = MAX_NODE as f32 / (1 << bits::UNIT) as f32;

type Features = [f32; NODE_CHANNELS];

/// Each list has an entry for each node.
#[derive(Default)]
pub struct Mixing {
    first: RoundPass<CHANNELS>,
    second: RoundPass<NODE_CHANNELS>,
    pub features: Vec<Features>,
    /// The heads add to these between the forward pass and the backward one.
    pub grad_features: Vec<Features>,
}

#[derive(Default)]
struct RoundPass<const C: usize> {
    inputs: Vec<[f32; C]>,
    sums: Vec<[f32; C]>,
    grad_sums: Vec<[f32; C]>,
    grad_inputs: Vec<[f32; C]>,
}

impl Mixing {
    #[inline(always)]
    pub fn forward<'a>(
        &mut self,
        weights: &Weights<f32>,
        example: &Example,
        cell_at: impl Fn(usize) -> &'a [f32; CHANNELS],
    ) {
        let (Self { first, second, features, .. }, layers) = (&mut *self, &weights.layers);
        first.clear();
        for &(cell, row) in &example.nodes {
            first.open(&layers.first, cell_at(cell), weights.embeddings[usize::from(row)].0);
        }
        first.exchange(&layers.first, example.graph.edges());
        layers.first.dense.forward_all(&first.sums, features);
        second.clear();
        for inputs in &*features {
            second.open(&layers.second, &clip(*inputs, NODE_TOP), layers.second_bias);
        }
        second.exchange(&layers.second, example.graph.edges());
        layers.second.dense.forward_all(&second.sums, features);
        for (changed, inputs) in features.iter_mut().zip(&second.inputs) {
            add(changed, inputs);
            *changed = clip(*changed, NODE_TOP);
        }
        self.grad_features.clear();
        self.grad_features.resize(example.nodes.len(), [0.0; _]);
    }

    #[inline(always)]
    pub fn backward(
        &mut self,
        layers: &Layers<f32>,
        example: &Example,
        gradient: &mut Weights<f32>,
    ) {
        let (Self { first, second, features, grad_features }, edges) =
            (self, example.graph.edges());
        for (grad, features) in grad_features.iter_mut().zip(&*features) {
            *grad = unclip(*grad, features, NODE_TOP);
        }
        second.backward(&layers.second, edges, grad_features, &mut gradient.layers.second);
        for (node, grad) in grad_features.iter_mut().enumerate() {
            add(&mut gradient.layers.second_bias, &second.grad_sums[node]);
            add(grad, &second.grad_inputs[node]);
            *grad = unclip(*grad, &second.inputs[node], NODE_TOP);
        }
        first.backward(&layers.first, edges, grad_features, &mut gradient.layers.first);
        for (&(_, row), grad) in example.nodes.iter().zip(&first.grad_sums) {
            add(&mut gradient.embeddings[usize::from(row)].0, grad);
        }
    }

    /// After a backward pass, the gradient of each node's cell.
    pub fn grad_cells(&self) -> &[[f32; CHANNELS]] {
        &self.first.grad_inputs
    }

    #[inline(always)]
    pub fn record(&self, activity: &mut Activity) {
        activity.record(Stage::FirstSums, self.first.sums.iter());
        activity.record(Stage::FirstNodes, self.second.inputs.iter());
        activity.record(Stage::SecondSums, self.second.sums.iter());
        activity.record(Stage::SecondNodes, self.features.iter());
    }
}

impl<const C: usize> RoundPass<C> {
    fn clear(&mut self) {
        let Self { inputs, sums, grad_sums, grad_inputs } = self;
        [inputs, sums, grad_sums, grad_inputs].into_iter().for_each(Vec::clear);
    }

    #[inline(always)]
    fn open(&mut self, round: &Round<f32, C>, inputs: &[f32; C], mut bias: [f32; C]) {
        add_product(&mut bias, inputs, &round.own);
        self.inputs.push(*inputs);
        self.sums.push(bias);
    }

    #[inline(always)]
    fn exchange(&mut self, round: &Round<f32, C>, edges: &[Edge]) {
        for edge in edges {
            let ([a, b], weights) =
                (edge.ends.map(usize::from), &round.edges[usize::from(edge.kind)]);
            add_product(&mut self.sums[a], &self.inputs[b], weights);
            add_product(&mut self.sums[b], &self.inputs[a], weights);
        }
        for sum in &mut self.sums {
            *sum = clip(*sum, UNIT_TOP);
        }
    }

    #[inline(always)]
    fn backward(
        &mut self,
        round: &Round<f32, C>,
        edges: &[Edge],
        grad_outputs: &[Features],
        gradient: &mut Round<f32, C>,
    ) {
        round.dense.backward_all(
            &self.sums,
            grad_outputs,
            &mut gradient.dense,
            &mut self.grad_sums,
        );
        self.grad_inputs.resize(self.inputs.len(), [0.0; C]);
        for (node, grad_sum) in self.grad_sums.iter_mut().enumerate() {
            *grad_sum = unclip(*grad_sum, &self.sums[node], UNIT_TOP);
            add_product(&mut gradient.own, grad_sum, &self.inputs[node]);
            add_product(&mut self.grad_inputs[node], grad_sum, &round.own);
        }
        for edge in edges {
            let ([a, b], kind) = (edge.ends.map(usize::from), usize::from(edge.kind));
            let mut grad_weights = gradient.edges[kind];
            for (from, to) in [(a, b), (b, a)] {
                add_product(&mut self.grad_inputs[from], &self.grad_sums[to], &round.edges[kind]);
                add_product(&mut grad_weights, &self.grad_sums[to], &self.inputs[from]);
            }
            gradient.edges[kind] = grad_weights;
        }
    }
}
