//! Float vectors and dense layers, forwards and backwards. Sums run in a fixed order and nothing
//! is fused, so the instruction set changes no result.

use wide::f32x4;

use crate::eval::net::weights::Dense;

/// Replaces each eight lanes of `to`, whose length has to be a multiple of eight. Whole vectors
/// are loaded before any is stored, so the compiler need not fear that they overlap.
#[inline(always)]
fn update(to: &mut [f32], a: &[f32], b: &[f32], lane: impl Fn(f32, f32, f32) -> f32) {
    let (to, a, b) = (to.as_chunks_mut::<8>().0, a.as_chunks::<8>().0, b.as_chunks::<8>().0);
    for index in 0..to.len() {
        let (mut vector, a, b) = (to[index], a[index], b[index]);
        for i in 0..8 {
            vector[i] = lane(vector[i], a[i], b[i]);
        }
        to[index] = vector;
    }
}

#[inline(always)]
pub fn add(to: &mut [f32], from: &[f32]) {
    update(to, from, from, |to, from, _| to + from);
}

#[inline(always)]
pub fn add_scaled(to: &mut [f32], factor: f32, from: &[f32]) {
    update(to, from, from, |to, from, _| to + factor * from);
}

#[inline(always)]
pub fn add_product(to: &mut [f32], a: &[f32], b: &[f32]) {
    update(to, a, b, |to, a, b| to + a * b);
}

/// Makes each lane of `to` at least that of `from`.
#[inline(always)]
pub fn raise(to: &mut [f32], from: &[f32]) {
    update(to, from, from, |to, from, _| if from > to { from } else { to });
}

/// The length has to be a multiple of eight.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        add_product(&mut lanes, a, b);
    }
    // The compiler would otherwise narrow the whole loop to suit this last sum.
    let [low, high]: [f32x4; 2] = bytemuck::cast(std::hint::black_box(lanes));
    (low + high).reduce_add()
}

/// Adds to each row of `to` all the rows of `from`, weighed by `factor(row of to, row of from)`.
/// Two rows share each load, and their sums stay in registers.
#[inline(always)]
fn add_mixture<const N: usize>(
    to: &mut [[f32; N]],
    from: &[[f32; N]],
    factor: impl Fn(usize, usize) -> f32,
) {
    const WIDTH: usize = 32;
    const { assert!(N.is_multiple_of(WIDTH)) };
    for first in (0..to.len()).step_by(2) {
        // An odd row out is its own partner.
        let second = (first + 1).min(to.len() - 1);
        for part in 0..N / WIDTH {
            let mut a: [f32; WIDTH] = to[first].as_chunks().0[part];
            let mut b: [f32; WIDTH] = to[second].as_chunks().0[part];
            for (index, row) in from.iter().enumerate() {
                let row: &[f32; WIDTH] = &row.as_chunks().0[part];
                add_scaled(&mut a, factor(first, index), row);
                add_scaled(&mut b, factor(second, index), row);
            }
            to[first].as_chunks_mut().0[part] = a;
            to[second].as_chunks_mut().0[part] = b;
        }
    }
}

#[inline(always)]
pub fn clip<const N: usize>(mut values: [f32; N], most: f32) -> [f32; N] {
    for value in &mut values {
        // Unlike `clamp`, these are one instruction each.
        *value = if *value > 0.0 { *value } else { 0.0 };
        *value = if *value < most { *value } else { most };
    }
    values
}

/// The gradient before a [`clip`] that gave `clipped`.
#[inline(always)]
pub fn unclip<const N: usize>(gradient: [f32; N], clipped: &[f32; N], most: f32) -> [f32; N] {
    // Zeroing in place would compile to masked stores, which are slow.
    let mut passed = [0.0; N];
    update(&mut passed, &gradient, clipped, |_, gradient, value| {
        if (value > 0.0) & (value < most) { gradient } else { 0.0 }
    });
    passed
}

pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

pub fn softplus(x: f32) -> f32 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}

/// The indices of the inputs that are not zero, and their number. That is about half of them.
#[inline(always)]
fn active<const N: usize>(inputs: &[f32; N]) -> ([u8; N], usize) {
    let (mut indices, mut count) = ([0; N], 0);
    for (index, &input) in inputs.iter().enumerate() {
        indices[count] = index as u8;
        count += usize::from(input != 0.0);
    }
    (indices, count)
}

impl<const I: usize, const O: usize> Dense<f32, I, O> {
    #[inline(always)]
    pub(super) fn forward(&self, inputs: &[f32; I]) -> [f32; O] {
        let ((indices, count), mut outputs) = (active(inputs), self.bias);
        for &index in &indices[..count] {
            add_scaled(&mut outputs, inputs[usize::from(index)], &self.weights[usize::from(index)]);
        }
        outputs
    }

    /// Adds to `gradient`, and returns the gradient of the inputs. Every input comes from a
    /// [`clip`], so one that is zero needs none.
    #[inline(always)]
    pub(super) fn backward(
        &self,
        inputs: &[f32; I],
        grad_outputs: &[f32; O],
        gradient: &mut Self,
    ) -> [f32; I] {
        let ((indices, count), mut grad_inputs) = (active(inputs), [0.0; I]);
        add(&mut gradient.bias, grad_outputs);
        for &index in &indices[..count] {
            let index = usize::from(index);
            add_scaled(&mut gradient.weights[index], inputs[index], grad_outputs);
            grad_inputs[index] = dot(&self.weights[index], grad_outputs);
        }
        grad_inputs
    }

    /// [`Dense::forward`] for many inputs at once.
    #[inline(always)]
    pub(super) fn forward_all(&self, inputs: &[[f32; I]], outputs: &mut Vec<[f32; O]>) {
        outputs.clear();
        outputs.resize(inputs.len(), self.bias);
        add_mixture(outputs, &self.weights, |row, input| inputs[row][input]);
    }

    /// [`Dense::backward`] for many inputs at once.
    #[inline(always)]
    pub(super) fn backward_all(
        &self,
        inputs: &[[f32; I]],
        grad_outputs: &[[f32; O]],
        gradient: &mut Self,
        grad_inputs: &mut Vec<[f32; I]>,
    ) {
        let (inputs, mut transposed) = (&inputs[..grad_outputs.len()], [[0.0; I]; O]);
        for (input, weights) in self.weights.iter().enumerate() {
            for output in 0..O {
                transposed[output][input] = weights[output];
            }
        }
        for grad in grad_outputs {
            add(&mut gradient.bias, grad);
        }
        add_mixture(&mut gradient.weights, grad_outputs, |input, row| inputs[row][input]);
        grad_inputs.clear();
        grad_inputs.resize(inputs.len(), [0.0; I]);
        add_mixture(grad_inputs, &transposed, |row, output| grad_outputs[row][output]);
    }
}
