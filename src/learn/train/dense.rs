//! A dense layer in floats, forwards and backwards: for one vector, and for a row for each node or move.

use super::math::{Left, Math};
use crate::engine::eval::net::matrix::Matrix;
use crate::engine::eval::net::shape::MOST_NODE_CHANNELS;
use crate::engine::eval::net::weights::{Dense, pooled};

/// No layer has more inputs.
pub const WIDEST: usize = pooled::count(MOST_NODE_CHANNELS);

/// The indices of the inputs that are not zero, which is about half of them.
#[inline(always)]
fn active<'a>(
    inputs: &[f32],
    room: &'a mut [u16; WIDEST],
) -> impl Iterator<Item = usize> + use<'a> {
    let mut count = 0;
    for (index, &input) in inputs.iter().enumerate() {
        room[count] = index as u16;
        count += usize::from(input != 0.0);
    }
    room[..count].iter().map(|&index| index.into())
}

impl Dense<f32> {
    #[inline(always)]
    pub(super) fn forward(&self, simd: impl Math, inputs: &[f32], outputs: &mut [f32]) {
        simd.copy(outputs, &self.bias);
        for index in active(inputs, &mut [0; _]) {
            simd.add_scaled(outputs, inputs[index], self.weights.row(index));
        }
    }

    /// Adds to `gradient` and to `grad_inputs`. Every input comes from a clip, so one that is zero
    /// needs no gradient.
    #[inline(always)]
    pub(super) fn backward(
        &self,
        simd: impl Math,
        inputs: &[f32],
        grad_outputs: &[f32],
        gradient: &mut Self,
        grad_inputs: &mut [f32],
    ) {
        simd.add(&mut gradient.bias, grad_outputs);
        for index in active(inputs, &mut [0; _]) {
            simd.add_scaled(gradient.weights.row_mut(index), inputs[index], grad_outputs);
            grad_inputs[index] += simd.dot(self.weights.row(index), grad_outputs);
        }
    }

    /// [`Dense::forward`] for each row of `inputs`.
    #[inline(always)]
    pub(super) fn forward_all(&self, simd: impl Math, inputs: &[f32], outputs: &mut [f32]) {
        let (width, left) = (self.bias.len(), Left::rows(inputs, self.weights.height()));
        for row in outputs.chunks_exact_mut(width) {
            simd.copy(row, &self.bias);
        }
        simd.add_matrix_product(outputs, left, &self.weights, width);
    }

    /// Adds to this gradient, and overwrites `grad_inputs`, for each row of `inputs`. `transposed`
    /// is from the layer itself.
    #[inline(always)]
    pub(super) fn backward_all(
        &mut self,
        simd: impl Math,
        transposed: &Matrix<f32>,
        inputs: &[f32],
        grad_outputs: &[f32],
        grad_inputs: &mut [f32],
    ) {
        let (width, depth) = (self.bias.len(), transposed.width());
        for row in grad_outputs.chunks_exact(width) {
            simd.add(&mut self.bias, row);
        }
        simd.add_matrix_product(
            &mut self.weights,
            Left::columns(inputs, depth),
            grad_outputs,
            width,
        );
        grad_inputs.fill(0.0);
        simd.add_matrix_product(grad_inputs, Left::rows(grad_outputs, width), transposed, depth);
    }

    /// The weights with a row for each output.
    pub(super) fn transposed(&self) -> Matrix<f32> {
        let mut transposed = Matrix::zeroed(self.weights.width(), self.weights.height());
        for (output, row) in transposed.rows_mut().enumerate() {
            row.iter_mut().zip(self.weights.rows()).for_each(|(to, from)| *to = from[output]);
        }
        transposed
    }
}
