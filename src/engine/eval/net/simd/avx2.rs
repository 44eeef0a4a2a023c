//! The vector operations on pairs of AVX2 registers.

use std::arch::x86_64::*;

use super::cast;
use super::operations::{PAIRED_BYTES, Simd, Sums, Words, by_registers};

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        // Every processor with AVX2 has the rest, unless a virtual machine hides them.
        let has_the_rest = is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        (is_x86_feature_detected!("avx2") && has_the_rest).then_some(Self(()))
    }

    /// Compiles `work`, and all that is inlined into it, for AVX2.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: only `detect` makes an `Avx2`, so the processor has it.
        unsafe { enabled(work) }
    }
}

/// For use in a method of `Avx2` alone.
macro_rules! avx2 {
    (|$($operand:ident),+| $intrinsics:expr) => { avx2!(by_registers!([0, 1] ($($operand),+) $intrinsics)) };
    ($intrinsics:expr) => {
        // SAFETY: only `detect` makes an `Avx2`, so the processor has it, and none of the
        // intrinsics used here takes a pointer.
        unsafe { $intrinsics }
    };
}

type Pair = [__m256i; 2];

#[rustfmt::skip]
impl Simd for Avx2 {
    type Words = Pair;
    type Sums = Pair;

    const BATCH: usize = 2;

    #[inline(always)]
    fn load(self, words: &Words) -> Pair { cast(*words) }
    #[inline(always)]
    fn store(self, words: Pair) -> Words { cast(words) }
    #[inline(always)]
    fn add(self, a: Pair, b: Pair) -> Pair { avx2!(|a, b| _mm256_add_epi16(a, b)) }
    #[inline(always)]
    fn add_saturating(self, a: Pair, b: Pair) -> Pair { avx2!(|a, b| _mm256_adds_epi16(a, b)) }
    #[inline(always)]
    fn sub(self, a: Pair, b: Pair) -> Pair { avx2!(|a, b| _mm256_sub_epi16(a, b)) }
    #[inline(always)]
    fn max(self, a: Pair, b: Pair) -> Pair { avx2!(|a, b| _mm256_max_epi16(a, b)) }
    #[inline(always)]
    fn shift_left(self, words: Pair, bits: u32) -> Pair {
        avx2!(|words| _mm256_sll_epi16(words, _mm_cvtsi32_si128(bits as i32)))
    }
    #[inline(always)]
    fn clip(self, words: Pair, most: i16) -> Pair {
        avx2!(|words| _mm256_min_epi16(_mm256_max_epi16(words, _mm256_setzero_si256()), _mm256_set1_epi16(most)))
    }
    #[inline(always)]
    fn scale(self, a: Pair, b: Pair) -> Pair { avx2!(|a, b| _mm256_mulhrs_epi16(a, b)) }
    #[inline(always)]
    fn repeat(self, pair: [i16; 2]) -> Pair { [avx2!(_mm256_set1_epi32(cast(pair))); 2] }
    #[inline(always)]
    fn pair_bytes(self, words: Pair) -> Pair { avx2!(|words| _mm256_shuffle_epi8(words, cast([PAIRED_BYTES; 2]))) }
    #[inline(always)]
    fn add_products(self, sums: Pair, inputs: Pair, weights: Pair) -> Pair {
        avx2!(|sums, inputs, weights| _mm256_add_epi16(sums, _mm256_maddubs_epi16(inputs, weights)))
    }
    #[inline(always)]
    fn load_sums(self, sums: &Sums) -> Pair { cast(*sums) }
    #[inline(always)]
    fn store_sums(self, sums: Pair) -> Sums { cast(sums) }
    #[inline(always)]
    fn dot_pairs(self, sums: Pair, a: Pair, b: Pair) -> Pair {
        avx2!(|sums, a, b| _mm256_add_epi32(sums, _mm256_madd_epi16(a, b)))
    }
    #[inline(always)]
    fn narrow(self, low: Pair, high: Pair, shift: u32) -> Pair {
        let pairs = [low, high];
        avx2!(|pairs| {
            let shift = _mm_cvtsi32_si128(shift as i32);
            let packed = _mm256_packs_epi32(_mm256_sra_epi32(pairs[0], shift), _mm256_sra_epi32(pairs[1], shift));
            // Packing interleaves the halves of its operands.
            _mm256_permute4x64_epi64::<0b11_01_10_00>(packed)
        })
    }
    #[inline(always)]
    fn totals(self, rows: &[[i32; 8]; 8]) -> [i32; 8] {
        let fours: [[__m256i; 4]; 2] = cast(*rows);
        // Each half of these has the totals of that half of four rows.
        let [first, last] = avx2!(|fours| {
            _mm256_hadd_epi32(_mm256_hadd_epi32(fours[0], fours[1]), _mm256_hadd_epi32(fours[2], fours[3]))
        });
        cast(avx2!(_mm256_add_epi32(
            _mm256_permute2x128_si256::<0x20>(first, last),
            _mm256_permute2x128_si256::<0x31>(first, last),
        )))
    }
}

#[rustfmt::skip]
#[cfg(feature = "cli")]
impl super::Floats for Avx2 {
    type Vector = [__m256; 2];

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Vector { [avx2!(_mm256_set1_ps(value)); 2] }
    #[inline(always)]
    fn plus(self, a: Self::Vector, b: Self::Vector) -> Self::Vector { avx2!(|a, b| _mm256_add_ps(a, b)) }
    #[inline(always)]
    fn multiply_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector { avx2!(|a, b, c| _mm256_fmadd_ps(a, b, c)) }
    #[inline(always)]
    fn greater(self, a: Self::Vector, b: Self::Vector) -> Self::Vector { avx2!(|a, b| _mm256_max_ps(a, b)) }
    #[inline(always)]
    fn lesser(self, a: Self::Vector, b: Self::Vector) -> Self::Vector { avx2!(|a, b| _mm256_min_ps(a, b)) }
    #[inline(always)]
    fn keep_if_less(self, values: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        avx2!(|values, a, b| _mm256_and_ps(values, _mm256_cmp_ps::<_CMP_LT_OQ>(a, b)))
    }
}
