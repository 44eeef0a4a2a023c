//! The operations on floats that the trainer needs of each instruction set. AVX2 and AVX-512 give
//! the same bits. The portable path rounds twice in a multiply-add.

use super::cast;

/// The `f32` lanes of a vector. A narrower processor takes several registers for one.
pub const FLOATS: usize = 16;

pub trait Floats: Copy {
    type Vector: Copy + bytemuck::Pod;

    /// The vectors in each of four rows of sums that it has the registers for.
    const TILE_VECTORS: usize = 1;

    fn splat(self, value: f32) -> Self::Vector;
    fn plus(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a * b + c`.
    fn multiply_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;
    fn greater(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn lesser(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The lanes of `values` where `a < b`, and zero in the rest.
    fn keep_if_less(self, values: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    #[inline(always)]
    fn get(self, lanes: &[f32; FLOATS]) -> Self::Vector {
        cast(*lanes)
    }

    #[inline(always)]
    fn put(self, vector: Self::Vector) -> [f32; FLOATS] {
        cast(vector)
    }

    #[inline(always)]
    fn total(self, vector: Self::Vector) -> f32 {
        let [a, b, c, d]: [wide::f32x4; 4] = cast(vector);
        ((a + c) + (b + d)).reduce_add()
    }
}
