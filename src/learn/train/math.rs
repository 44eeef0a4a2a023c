//! Float vectors and dense layers, forwards and backwards. Sums run in a fixed order and nothing
//! is fused, so AVX2 changes no result.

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

/// The length has to be a multiple of eight.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        add_product(&mut lanes, a, b);
    }
    let halves = [0, 1, 2, 3].map(|i| lanes[i] + lanes[i + 4]);
    (halves[0] + halves[2]) + (halves[1] + halves[3])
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
pub fn unclip<const N: usize>(mut gradient: [f32; N], clipped: &[f32; N], most: f32) -> [f32; N] {
    for (gradient, &value) in gradient.iter_mut().zip(clipped) {
        *gradient = if (value > 0.0) & (value < most) { *gradient } else { 0.0 };
    }
    gradient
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
        of_outputs: &[f32; O],
        gradient: &mut Self,
    ) -> [f32; I] {
        let ((indices, count), mut of_inputs) = (active(inputs), [0.0; I]);
        add(&mut gradient.bias, of_outputs);
        for &index in &indices[..count] {
            let index = usize::from(index);
            add_scaled(&mut gradient.weights[index], inputs[index], of_outputs);
            of_inputs[index] = dot(&self.weights[index], of_outputs);
        }
        of_inputs
    }
}
