//! Float vectors: lane by lane, and as the rows of matrices. Their lengths have to be multiples of
//! [`WIDTH`].

use crate::engine::eval::net::simd::{FLOATS as WIDTH, Floats};

/// Replaces each vector of `$to` by `$new`, in which `$old` is what it held, and each of `$from`
/// is that slice's vector at the same place.
macro_rules! update {
    ($simd:ident, $to:ident, |$old:pat_param $(, $from:ident)*| $new:expr) => {{
        debug_assert!($to.len().is_multiple_of(WIDTH));
        let vectors = $to.as_chunks_mut::<WIDTH>().0;
        $(let $from = &$from.as_chunks::<WIDTH>().0[..vectors.len()];)*
        for index in 0..vectors.len() {
            let $old = $simd.get(&vectors[index]);
            $(let $from = $simd.get(&$from[index]);)*
            vectors[index] = $simd.put($new);
        }
    }};
}

/// The rows of a product that are summed at once.
const TILE_ROWS: usize = 4;

/// The left side of a product: `values[row * strides[0] + column * strides[1]]`.
#[derive(Clone, Copy)]
pub struct Left<'a> {
    values: &'a [f32],
    strides: [usize; 2],
}

impl<'a> Left<'a> {
    /// `values` in rows of `width`.
    pub fn rows(values: &'a [f32], width: usize) -> Self {
        Self { values, strides: [width, 1] }
    }

    /// The transpose of [`Left::rows`].
    pub fn columns(values: &'a [f32], width: usize) -> Self {
        Self { values, strides: [1, width] }
    }
}

pub trait Math: Floats {
    #[inline(always)]
    fn copy(self, to: &mut [f32], from: &[f32]) {
        update!(self, to, |_, from| from);
    }

    #[inline(always)]
    fn add(self, to: &mut [f32], from: &[f32]) {
        update!(self, to, |old, from| self.plus(old, from));
    }

    #[inline(always)]
    fn add_scaled(self, to: &mut [f32], factor: f32, from: &[f32]) {
        update!(self, to, |old, from| self.multiply_add(self.splat(factor), from, old));
    }

    #[inline(always)]
    fn add_product(self, to: &mut [f32], a: &[f32], b: &[f32]) {
        update!(self, to, |old, a, b| self.multiply_add(a, b, old));
    }

    /// Makes each lane of `to` at least that of `from`.
    #[inline(always)]
    fn raise(self, to: &mut [f32], from: &[f32]) {
        update!(self, to, |old, from| self.greater(old, from));
    }

    #[inline(always)]
    fn clip(self, values: &mut [f32], most: f32) {
        update!(self, values, |old| self
            .lesser(self.greater(old, self.splat(0.0)), self.splat(most)));
    }

    /// Takes `gradient` back through a [`Math::clip`] that gave `clipped`.
    #[inline(always)]
    fn unclip(self, gradient: &mut [f32], clipped: &[f32], most: f32) {
        update!(self, gradient, |old, clipped| {
            self.keep_if_less(
                self.keep_if_less(old, self.splat(0.0), clipped),
                clipped,
                self.splat(most),
            )
        });
    }

    /// Keeps the lanes of `values` where `a` is less than `b`, and clears the rest.
    #[inline(always)]
    fn keep_where_less(self, values: &mut [f32], a: &[f32], b: &[f32]) {
        update!(self, values, |old, a, b| self.keep_if_less(old, a, b));
    }

    #[inline(always)]
    fn dot(self, a: &[f32], b: &[f32]) -> f32 {
        let mut sums = self.splat(0.0);
        for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
            sums = self.multiply_add(self.get(a), self.get(b), sums);
        }
        self.total(sums)
    }

    /// Adds `left` times `right` to `to`. Both of those have rows of `width`.
    #[inline(always)]
    fn add_matrix_product(self, to: &mut [f32], left: Left<'_>, right: &[f32], width: usize) {
        let (to, right, width) = (to.as_chunks_mut().0, right.as_chunks().0, width / WIDTH);
        let (height, depth) = (to.len() / width, right.len() / width);
        for first in (0..height).step_by(TILE_ROWS) {
            // The last row stands in for any that a tile lacks.
            let rows = std::array::from_fn(|row| (first + row).min(height - 1));
            let mut tile = Tile { rows, column: 0, width, depth };
            while tile.column < width {
                tile.column += match (width - tile.column).min(Self::TILE_VECTORS) {
                    1 => tile.add::<Self, 1>(self, to, left, right),
                    2 | 3 => tile.add::<Self, 2>(self, to, left, right),
                    _ => tile.add::<Self, 4>(self, to, left, right),
                };
            }
        }
    }
}

impl<F: Floats> Math for F {}

/// A part of a product whose sums stay in registers. Columns and widths are in vectors.
struct Tile {
    rows: [usize; TILE_ROWS],
    column: usize,
    width: usize,
    depth: usize,
}

impl Tile {
    /// Returns `VECTORS`, which is how many columns it covers.
    #[inline(always)]
    fn add<F: Floats, const VECTORS: usize>(
        &self,
        simd: F,
        to: &mut [[f32; WIDTH]],
        Left { values, strides }: Left<'_>,
        right: &[[f32; WIDTH]],
    ) -> usize {
        let Self { rows, column, width, depth } = *self;
        let mut sums = [[simd.splat(0.0); VECTORS]; TILE_ROWS];
        for (sums, row) in sums.iter_mut().zip(rows) {
            for (sum, old) in sums.iter_mut().zip(&to[row * width + column..][..VECTORS]) {
                *sum = simd.get(old);
            }
        }
        for step in 0..depth {
            let right = &right[step * width + column..][..VECTORS];
            for (sums, row) in sums.iter_mut().zip(rows) {
                let factor = simd.splat(values[row * strides[0] + step * strides[1]]);
                for (sum, right) in sums.iter_mut().zip(right) {
                    *sum = simd.multiply_add(factor, simd.get(right), *sum);
                }
            }
        }
        for (sums, row) in sums.iter().zip(rows) {
            for (&sum, new) in sums.iter().zip(&mut to[row * width + column..][..VECTORS]) {
                *new = simd.put(sum);
            }
        }
        VECTORS
    }
}

pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

pub fn softplus(x: f32) -> f32 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}
