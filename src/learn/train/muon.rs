//! Muon's step for a dense layer (Jordan and others, 2024): the momentum, made orthogonal, so that
//! the weak directions of the gradient are learned as fast as the strong ones.

use super::math::{Left, Math};
use crate::engine::eval::net::matrix::Matrix;

/// Newton-Schulz iterations of `aX + bXXᵀX + cXXᵀXXᵀX` take each singular value to about 1.
const COEFFICIENTS: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 5;

#[inline(always)]
pub fn orthogonalise(simd: impl Math, matrix: &mut Matrix<f32>) {
    let ([a, b, c], width) = (COEFFICIENTS, matrix.width());
    let scale = 1.0 / (simd.dot(matrix, matrix).sqrt() + 1e-6);
    // Flushing what is next to nothing keeps the products from becoming subnormal, which is slow.
    matrix.iter_mut().for_each(|x| *x = if x.abs() * scale > 1e-8 { *x * scale } else { 0.0 });
    let (mut gram, mut next) = (Matrix::zeroed(width, width), matrix.clone());
    let mut polynomial = gram.clone();
    for _ in 0..ITERATIONS {
        [&mut gram, &mut polynomial, &mut next].into_iter().for_each(|sums| sums.fill(0.0));
        simd.add_matrix_product(&mut gram, Left::columns(matrix, width), matrix, width);
        simd.add_matrix_product(&mut polynomial, Left::rows(&gram, width), &gram, width);
        for (term, &gram) in polynomial.iter_mut().zip(&*gram) {
            *term = c * *term + b * gram;
        }
        polynomial.iter_mut().step_by(width + 1).for_each(|diagonal| *diagonal += a);
        simd.add_matrix_product(&mut next, Left::rows(matrix, width), &polynomial, width);
        std::mem::swap(matrix, &mut next);
    }
}
