//! The two policies in floats, forwards and backwards. They differ only in the outputs that they read.

use super::activity::{Activity, Stage};
use super::cells::Cells;
use super::example::Example;
use super::math::Math;
use super::mixing::{Mixing, UNIT_TOP};
use crate::engine::eval::net::inputs::RINGS;
use crate::engine::eval::net::matrix::Matrix;
use crate::engine::eval::net::weights::{
    Layers, NODE_WEIGHTS, POLICY_CHANNELS, POLICY_HIDDEN, WIN,
};

/// The matrices have a row for each of the example's moves, until the backward pass thins them out.
/// Each pair is by outlook.
pub struct Policy {
    surroundings: Matrix<f32>,
    hidden: [Matrix<f32>; 2],
    grad_surroundings: Matrix<f32>,
    grad_hidden: Matrix<f32>,
    transposed: Matrix<f32>,
    /// The loss replaces them by their gradients.
    pub logits: [Vec<f32>; 2],
}

impl Policy {
    pub fn new(layers: &Layers<f32>) -> Self {
        let [surroundings, hidden] =
            [POLICY_CHANNELS, POLICY_HIDDEN].map(|width| Matrix::zeroed(0, width));
        Self {
            grad_surroundings: surroundings.clone(),
            grad_hidden: hidden.clone(),
            surroundings,
            hidden: [hidden.clone(), hidden],
            transposed: layers.policy.transposed(),
            logits: Default::default(),
        }
    }

    #[inline(always)]
    pub fn forward(
        &mut self,
        simd: impl Math,
        layers: &Layers<f32>,
        example: &Example,
        (cells, mixing): (&Cells, &Mixing),
        outputs: [&[f32]; 2],
    ) {
        self.surroundings.set_height(example.moves.len());
        self.hidden.iter_mut().for_each(|hidden| hidden.set_height(example.moves.len()));
        for (row, &(point, _)) in self.surroundings.as_chunks_mut().0.iter_mut().zip(&example.moves)
        {
            let mut total: [f32; POLICY_CHANNELS] = layers.ring_bias.as_chunks().0[0];
            cells.weigh_rings(simd, point, &RINGS, &layers.rings, &mut total);
            simd.clip(&mut total, UNIT_TOP);
            *row = total;
        }
        let [plain, optimistic] = &mut self.hidden;
        layers.policy.forward_all(simd, &self.surroundings, plain);
        optimistic.copy_from_slice(plain);
        for ((hidden, logits), outputs) in self.hidden.iter_mut().zip(&mut self.logits).zip(outputs)
        {
            logits.clear();
            let hidden = hidden.as_chunks_mut::<POLICY_HIDDEN>().0;
            for (hidden, &(point, _)) in hidden.iter_mut().zip(&example.moves) {
                simd.add(hidden, outputs);
                simd.clip(hidden, UNIT_TOP);
                let (node, mut logit) =
                    (example.graph.number_of(point), simd.dot(hidden, &outputs[POLICY_HIDDEN..]));
                if node < example.nodes.len() {
                    logit += simd.dot(mixing.features().0.row(node), &outputs[NODE_WEIGHTS..]);
                }
                logits.push(logit);
            }
        }
    }

    #[inline(always)]
    pub fn backward(
        &mut self,
        simd: impl Math,
        layers: &Layers<f32>,
        example: &Example,
        (cells, mixing): (&mut Cells, &mut Mixing),
        mut outputs: [(&[f32], &mut [f32]); 2],
        gradient: &mut Layers<f32>,
    ) {
        let Self { surroundings, hidden, grad_surroundings, grad_hidden, transposed, logits } =
            self;
        let moved =
            || (0..example.moves.len()).filter(|&index| logits.iter().any(|it| it[index] != 0.0));
        grad_hidden.set_height(moved().count());
        grad_surroundings.set_height(moved().count());
        for (row, index) in moved().enumerate() {
            let node = example.graph.number_of(example.moves[index].0);
            let mut total = [0.0; POLICY_HIDDEN];
            for (outlook, (outputs, grad_outputs)) in outputs.iter_mut().enumerate() {
                let (grad, hidden, mut grads) =
                    (logits[outlook][index], hidden[outlook].row(index), [0.0; POLICY_HIDDEN]);
                if node < example.nodes.len() {
                    simd.add_scaled(
                        mixing.grad_features.row_mut(node),
                        grad,
                        &outputs[NODE_WEIGHTS..],
                    );
                    let features = mixing.features().0.row(node);
                    simd.add_scaled(&mut grad_outputs[NODE_WEIGHTS..], grad, features);
                }
                simd.add_scaled(&mut grad_outputs[POLICY_HIDDEN..WIN], grad, hidden);
                simd.add_scaled(&mut grads, grad, &outputs[POLICY_HIDDEN..]);
                simd.unclip(&mut grads, hidden, UNIT_TOP);
                simd.add(&mut grad_outputs[..POLICY_HIDDEN], &grads);
                simd.add(&mut total, &grads);
            }
            grad_hidden.as_chunks_mut().0[row] = total;
            let rows = surroundings.as_chunks_mut::<POLICY_CHANNELS>().0;
            rows[row] = rows[index];
        }
        let surroundings = &surroundings[..grad_surroundings.len()];
        gradient.policy.backward_all(
            simd,
            transposed,
            surroundings,
            grad_hidden,
            grad_surroundings,
        );
        simd.unclip(grad_surroundings, surroundings, UNIT_TOP);
        for (grad, index) in grad_surroundings.as_chunks::<POLICY_CHANNELS>().0.iter().zip(moved())
        {
            let point = example.moves[index].0;
            simd.add(&mut gradient.ring_bias, grad);
            cells.unweigh_rings(simd, point, &RINGS, (&layers.rings, &mut gradient.rings), grad);
        }
    }

    #[inline(always)]
    pub fn record(&self, activity: &mut Activity) {
        activity.record(Stage::Surroundings, self.surroundings.rows());
        activity.record(Stage::PolicyHidden, self.hidden.iter().flat_map(Matrix::rows));
    }
}
