//! The vector operations of the net, once for AVX2 and once for every other processor. All are
//! exact integer operations, so the two give the same bits.

use wide::{i16x8, i32x4};

/// The `i16` lanes of a vector.
pub const LANES: usize = 16;

pub type Words = [i16; LANES];

/// A value of this type shows that the processor can run its instructions. Sums wrap.
pub trait Simd: Copy {
    /// Sixteen `i16`.
    type Words: Copy;
    /// Eight `i32`.
    type Sums: Copy;

    fn load(self, words: &Words) -> Self::Words;
    fn store(self, words: Self::Words) -> Words;
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn add_saturating(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn sub(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn max(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn shift_left(self, words: Self::Words, bits: u32) -> Self::Words;
    /// Limits each lane to `0..=most`.
    fn clip(self, words: Self::Words, most: i16) -> Self::Words;
    /// `a * b / 32768`, rounded. `b` must not hold `i16::MIN`.
    fn scale(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// Eight copies of `pair`.
    fn repeat(self, pair: [i16; 2]) -> Self::Words;

    fn load_sums(self, sums: &[i32; 8]) -> Self::Sums;
    fn total(self, sums: Self::Sums) -> i32;
    /// Adds the products of each neighbouring pair of lanes to one sum.
    fn dot_pairs(self, sums: Self::Sums, a: Self::Words, b: Self::Words) -> Self::Sums;
    /// Shifts sixteen sums right, and saturates them to `i16`.
    fn narrow(self, low: Self::Sums, high: Self::Sums, shift: u32) -> Self::Words;
}

/// Compiles to SSE2 or NEON.
#[derive(Clone, Copy)]
pub struct Portable;

/// Applies `operation` to both halves of its operands.
macro_rules! by_halves {
    (|$($operand:ident),+| $operation:expr) => {
        [{ $(let $operand = $operand[0];)+ $operation }, { $(let $operand = $operand[1];)+ $operation }]
    };
}

#[rustfmt::skip]
impl Simd for Portable {
    type Words = [i16x8; 2];
    type Sums = [i32x4; 2];

    #[inline(always)]
    fn load(self, words: &Words) -> Self::Words { bytemuck::cast(*words) }
    #[inline(always)]
    fn store(self, words: Self::Words) -> Words { bytemuck::cast(words) }
    #[inline(always)]
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words { by_halves!(|a, b| a + b) }
    #[inline(always)]
    fn add_saturating(self, a: Self::Words, b: Self::Words) -> Self::Words { by_halves!(|a, b| a.saturating_add(b)) }
    #[inline(always)]
    fn sub(self, a: Self::Words, b: Self::Words) -> Self::Words { by_halves!(|a, b| a - b) }
    #[inline(always)]
    fn max(self, a: Self::Words, b: Self::Words) -> Self::Words { by_halves!(|a, b| a.max(b)) }
    #[inline(always)]
    fn shift_left(self, words: Self::Words, bits: u32) -> Self::Words { by_halves!(|words| words << bits) }
    #[inline(always)]
    fn clip(self, words: Self::Words, most: i16) -> Self::Words {
        by_halves!(|words| words.max(i16x8::ZERO).min(i16x8::splat(most)))
    }
    #[inline(always)]
    fn scale(self, a: Self::Words, b: Self::Words) -> Self::Words { by_halves!(|a, b| a.mul_scale_round(b)) }
    #[inline(always)]
    fn repeat(self, pair: [i16; 2]) -> Self::Words { bytemuck::cast([pair; 8]) }
    #[inline(always)]
    fn load_sums(self, sums: &[i32; 8]) -> Self::Sums { bytemuck::cast(*sums) }
    #[inline(always)]
    fn total(self, sums: Self::Sums) -> i32 { (sums[0] + sums[1]).reduce_add() }
    #[inline(always)]
    fn dot_pairs(self, sums: Self::Sums, a: Self::Words, b: Self::Words) -> Self::Sums {
        by_halves!(|sums, a, b| sums + a.dot(b))
    }
    #[inline(always)]
    fn narrow(self, low: Self::Sums, high: Self::Sums, shift: u32) -> Self::Words {
        let halves = [low, high];
        by_halves!(|halves| i16x8::from_i32x8_saturate(bytemuck::cast(by_halves!(|halves| halves >> shift))))
    }
}

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Portable, Simd, Words};

    #[derive(Clone, Copy)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Self> {
            // Every processor with AVX2 has the rest, unless a virtual machine hides them.
            let has_bit_operations = is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("popcnt");
            (is_x86_feature_detected!("avx2") && has_bit_operations).then_some(Self(()))
        }

        /// Compiles `work`, and all that is inlined into it, for AVX2.
        #[inline(always)]
        pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn enabled<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: only `detect` makes an `Avx2`, so the processor has it.
            unsafe { enabled(work) }
        }
    }

    /// For use in a method of `Avx2` alone.
    macro_rules! avx2 {
        ($intrinsics:expr) => {
            // SAFETY: only `detect` makes an `Avx2`, so the processor has it, and none of the
            // intrinsics used here takes a pointer.
            unsafe { $intrinsics }
        };
    }

    #[rustfmt::skip]
    impl Simd for Avx2 {
        type Words = __m256i;
        type Sums = __m256i;

        #[inline(always)]
        fn load(self, words: &Words) -> __m256i { bytemuck::cast(*words) }
        #[inline(always)]
        fn store(self, words: __m256i) -> Words { bytemuck::cast(words) }
        #[inline(always)]
        fn add(self, a: __m256i, b: __m256i) -> __m256i { avx2!(_mm256_add_epi16(a, b)) }
        #[inline(always)]
        fn add_saturating(self, a: __m256i, b: __m256i) -> __m256i { avx2!(_mm256_adds_epi16(a, b)) }
        #[inline(always)]
        fn sub(self, a: __m256i, b: __m256i) -> __m256i { avx2!(_mm256_sub_epi16(a, b)) }
        #[inline(always)]
        fn max(self, a: __m256i, b: __m256i) -> __m256i { avx2!(_mm256_max_epi16(a, b)) }
        #[inline(always)]
        fn shift_left(self, words: __m256i, bits: u32) -> __m256i {
            avx2!(_mm256_sll_epi16(words, _mm_cvtsi32_si128(bits as i32)))
        }
        #[inline(always)]
        fn clip(self, words: __m256i, most: i16) -> __m256i {
            avx2!(_mm256_min_epi16(_mm256_max_epi16(words, _mm256_setzero_si256()), _mm256_set1_epi16(most)))
        }
        #[inline(always)]
        fn scale(self, a: __m256i, b: __m256i) -> __m256i { avx2!(_mm256_mulhrs_epi16(a, b)) }
        #[inline(always)]
        fn repeat(self, pair: [i16; 2]) -> __m256i { avx2!(_mm256_set1_epi32(bytemuck::cast(pair))) }
        #[inline(always)]
        fn load_sums(self, sums: &[i32; 8]) -> __m256i { bytemuck::cast(*sums) }
        #[inline(always)]
        fn total(self, sums: __m256i) -> i32 { Portable.total(bytemuck::cast(sums)) }
        #[inline(always)]
        fn dot_pairs(self, sums: __m256i, a: __m256i, b: __m256i) -> __m256i {
            avx2!(_mm256_add_epi32(sums, _mm256_madd_epi16(a, b)))
        }
        #[inline(always)]
        fn narrow(self, low: __m256i, high: __m256i, shift: u32) -> __m256i {
            avx2!({
                let shift = _mm_cvtsi32_si128(shift as i32);
                let packed = _mm256_packs_epi32(_mm256_sra_epi32(low, shift), _mm256_sra_epi32(high, shift));
                // Packing interleaves the halves of its operands.
                _mm256_permute4x64_epi64::<0b11_01_10_00>(packed)
            })
        }
    }
}

/// Evaluates `$work` with `$simd` bound to the best [`Simd`] there is, or if `$allow_avx2` is
/// false to the portable one. Whatever `$work` calls has to be `#[inline(always)]`.
macro_rules! with_simd {
    ($allow_avx2:expr, |$simd:ident| $work:expr) => {
        'done: {
            let _allow_avx2: bool = $allow_avx2;
            #[cfg(target_arch = "x86_64")]
            if _allow_avx2 && let Some($simd) = $crate::eval::net::simd::Avx2::detect() {
                break 'done $simd.run(
                    #[inline(always)]
                    || $work,
                );
            }
            let $simd = $crate::eval::net::simd::Portable;
            break 'done $work;
        }
    };
}
pub(crate) use with_simd;
