//! The vector operations in a form that compiles to SSE2 or NEON.

use wide::{i16x8, i32x4, i32x8};

use super::cast;
use super::operations::{LANES, Simd, Sums, Words, by_registers};

#[derive(Clone, Copy)]
pub struct Portable;

macro_rules! by_quarters {
    (|$($operand:ident),+| $operation:expr) => { by_registers!([0, 1, 2, 3] ($($operand),+) $operation) };
}

#[rustfmt::skip]
impl Simd for Portable {
    type Words = [i16x8; 4];
    type Sums = [i32x4; 4];

    const MULTIPLIES_BYTES: bool = false;

    #[inline(always)]
    fn load(self, words: &Words) -> Self::Words { cast(*words) }
    #[inline(always)]
    fn store(self, words: Self::Words) -> Words { cast(words) }
    #[inline(always)]
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words { by_quarters!(|a, b| a + b) }
    #[inline(always)]
    fn add_saturating(self, a: Self::Words, b: Self::Words) -> Self::Words { by_quarters!(|a, b| a.saturating_add(b)) }
    #[inline(always)]
    fn sub(self, a: Self::Words, b: Self::Words) -> Self::Words { by_quarters!(|a, b| a - b) }
    #[inline(always)]
    fn max(self, a: Self::Words, b: Self::Words) -> Self::Words { by_quarters!(|a, b| a.max(b)) }
    #[inline(always)]
    fn shift_left(self, words: Self::Words, bits: u32) -> Self::Words { by_quarters!(|words| words << bits) }
    #[inline(always)]
    fn clip(self, words: Self::Words, most: i16) -> Self::Words {
        by_quarters!(|words| words.max(i16x8::ZERO).min(i16x8::splat(most)))
    }
    #[inline(always)]
    fn scale(self, a: Self::Words, b: Self::Words) -> Self::Words { by_quarters!(|a, b| a.mul_scale_round(b)) }
    #[inline(always)]
    fn repeat(self, pair: [i16; 2]) -> Self::Words { cast([pair; LANES / 2]) }
    #[inline(always)]
    fn pair_bytes(self, words: Self::Words) -> Self::Words { words }
    #[inline(always)]
    fn add_products(self, sums: Self::Words, inputs: Self::Words, weights: Self::Words) -> Self::Words {
        by_quarters!(|sums, inputs, weights| sums + inputs * weights)
    }
    #[inline(always)]
    fn load_sums(self, sums: &Sums) -> Self::Sums { cast(*sums) }
    #[inline(always)]
    fn store_sums(self, sums: Self::Sums) -> Sums { cast(sums) }
    #[inline(always)]
    fn dot_pairs(self, sums: Self::Sums, a: Self::Words, b: Self::Words) -> Self::Sums {
        by_quarters!(|sums, a, b| sums + a.dot(b))
    }
    #[inline(always)]
    fn narrow(self, low: Self::Sums, high: Self::Sums, shift: u32) -> Self::Words {
        let eights: [i32x8; 4] = cast([low, high]);
        by_quarters!(|eights| i16x8::from_i32x8_saturate(eights >> shift))
    }
    #[inline(always)]
    fn totals(self, rows: &[[i32; 8]; 8]) -> [i32; 8] {
        by_registers!([0, 1, 2, 3, 4, 5, 6, 7] (rows) i32x8::from_array(rows).reduce_add())
    }
}

#[rustfmt::skip]
#[cfg(feature = "cli")]
impl super::Floats for Portable {
    type Vector = [wide::f32x4; 4];

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Vector { [wide::f32x4::splat(value); 4] }
    #[inline(always)]
    fn plus(self, a: Self::Vector, b: Self::Vector) -> Self::Vector { by_quarters!(|a, b| a + b) }
    #[inline(always)]
    fn multiply_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector { by_quarters!(|a, b, c| a * b + c) }
    #[inline(always)]
    fn greater(self, a: Self::Vector, b: Self::Vector) -> Self::Vector { by_quarters!(|a, b| a.fast_max(b)) }
    #[inline(always)]
    fn lesser(self, a: Self::Vector, b: Self::Vector) -> Self::Vector { by_quarters!(|a, b| a.fast_min(b)) }
    #[inline(always)]
    fn keep_if_less(self, values: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector { by_quarters!(|values, a, b| values & a.simd_lt(b)) }
}
