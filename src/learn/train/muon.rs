//! Muon's step for a dense layer (Jordan and others, 2024): the momentum, made orthogonal, so that
//! the weak directions of the gradient are learned as fast as the strong ones.

use super::math::{add_scaled, dot};

/// Newton-Schulz iterations of `aX + bXXᵀX + cXXᵀXXᵀX` take each singular value to about 1.
const COEFFICIENTS: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 5;

/// `matrix` has rows of `width`, which is a multiple of eight.
#[inline(always)]
pub fn orthogonalise(matrix: &mut Vec<f32>, width: usize) {
    let [a, b, c] = COEFFICIENTS;
    let scale = 1.0 / (dot(matrix, matrix).sqrt() + 1e-6);
    // Flushing what is next to nothing keeps the products from becoming subnormal, which is slow.
    matrix.iter_mut().for_each(|x| *x = if x.abs() * scale > 1e-8 { *x * scale } else { 0.0 });
    for _ in 0..ITERATIONS {
        let mut gram = vec![0.0; width * width];
        for row in matrix.chunks_exact(width) {
            for (sums, &x) in gram.chunks_exact_mut(width).zip(row) {
                add_scaled(sums, x, row);
            }
        }
        let mut polynomial = product(&gram, &gram, width);
        for (term, &gram) in polynomial.iter_mut().zip(&gram) {
            *term = c * *term + b * gram;
        }
        polynomial.iter_mut().step_by(width + 1).for_each(|diagonal| *diagonal += a);
        *matrix = product(matrix, &polynomial, width);
    }
}

#[inline(always)]
fn product(left: &[f32], square: &[f32], width: usize) -> Vec<f32> {
    let mut product = vec![0.0; left.len()];
    for (sums, row) in product.chunks_exact_mut(width).zip(left.chunks_exact(width)) {
        for (&x, from) in row.iter().zip(square.chunks_exact(width)) {
            add_scaled(sums, x, from);
        }
    }
    product
}
