//! The vector operations on AVX-512 registers, with VNNI's multiply-add.

use std::arch::asm;
use std::arch::x86_64::*;

use super::avx2::Avx2;
use super::cast;
use super::operations::{MOST_IN_A_BATCH, PAIRED_BYTES, Simd, Sums, Words};

#[derive(Clone, Copy)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        // VBMI2 also rules out the processors before Ice Lake, which slow their clock for AVX-512.
        let has_all = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("avx512vbmi2");
        Avx2::detect().filter(|_| has_all).map(Self)
    }

    /// Compiles `work`, and all that is inlined into it, for AVX-512.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(
            enable = "avx512f,avx512bw,avx512vl,avx512vnni,avx512vbmi2,bmi1,bmi2,popcnt"
        )]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: only `detect` makes an `Avx512`, so the processor has it.
        unsafe { enabled(work) }
    }
}

/// `_mm512_dpwssd_epi32`, which the compiler would split into a multiplication and an addition.
#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn multiply_add(mut sums: __m512i, a: __m512i, b: __m512i) -> __m512i {
    // SAFETY: the function's features cover the instruction, which touches only its registers.
    unsafe {
        asm!(
            "vpdpwssd {}, {}, {}",
            inout(zmm_reg) sums,
            in(zmm_reg) a,
            in(zmm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

/// For use in a method of `Avx512` alone.
macro_rules! avx512 {
    ($intrinsics:expr) => {
        // SAFETY: only `detect` makes an `Avx512`, so the processor has it, and none of the
        // intrinsics used here takes a pointer.
        unsafe { $intrinsics }
    };
}

#[rustfmt::skip]
impl Simd for Avx512 {
    type Words = __m512i;
    type Sums = __m512i;

    const BATCH: usize = MOST_IN_A_BATCH;

    #[inline(always)]
    fn load(self, words: &Words) -> __m512i { cast(*words) }
    #[inline(always)]
    fn store(self, words: __m512i) -> Words { cast(words) }
    #[inline(always)]
    fn add(self, a: __m512i, b: __m512i) -> __m512i { avx512!(_mm512_add_epi16(a, b)) }
    #[inline(always)]
    fn add_saturating(self, a: __m512i, b: __m512i) -> __m512i { avx512!(_mm512_adds_epi16(a, b)) }
    #[inline(always)]
    fn sub(self, a: __m512i, b: __m512i) -> __m512i { avx512!(_mm512_sub_epi16(a, b)) }
    #[inline(always)]
    fn max(self, a: __m512i, b: __m512i) -> __m512i { avx512!(_mm512_max_epi16(a, b)) }
    #[inline(always)]
    fn shift_left(self, words: __m512i, bits: u32) -> __m512i {
        avx512!(_mm512_sll_epi16(words, _mm_cvtsi32_si128(bits as i32)))
    }
    #[inline(always)]
    fn clip(self, words: __m512i, most: i16) -> __m512i {
        avx512!(_mm512_min_epi16(_mm512_max_epi16(words, _mm512_setzero_si512()), _mm512_set1_epi16(most)))
    }
    #[inline(always)]
    fn scale(self, a: __m512i, b: __m512i) -> __m512i { avx512!(_mm512_mulhrs_epi16(a, b)) }
    #[inline(always)]
    fn repeat(self, pair: [i16; 2]) -> __m512i { avx512!(_mm512_set1_epi32(cast(pair))) }
    #[inline(always)]
    fn pair_bytes(self, words: __m512i) -> __m512i { avx512!(_mm512_shuffle_epi8(words, cast([PAIRED_BYTES; 4]))) }
    #[inline(always)]
    fn add_products(self, sums: __m512i, inputs: __m512i, weights: __m512i) -> __m512i {
        self.add(sums, avx512!(_mm512_maddubs_epi16(inputs, weights)))
    }
    #[inline(always)]
    fn load_sums(self, sums: &Sums) -> __m512i { cast(*sums) }
    #[inline(always)]
    fn store_sums(self, sums: __m512i) -> Sums { cast(sums) }
    #[inline(always)]
    fn dot_pairs(self, sums: __m512i, a: __m512i, b: __m512i) -> __m512i { avx512!(multiply_add(sums, a, b)) }
    #[inline(always)]
    fn narrow(self, low: __m512i, high: __m512i, shift: u32) -> __m512i {
        avx512!({
            let shift = _mm_cvtsi32_si128(shift as i32);
            let packed = _mm512_packs_epi32(_mm512_sra_epi32(low, shift), _mm512_sra_epi32(high, shift));
            // Packing interleaves the quarters of its operands.
            _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed)
        })
    }
    #[inline(always)]
    fn totals(self, rows: &[[i32; 8]; 8]) -> [i32; 8] { self.0.totals(rows) }
}

#[rustfmt::skip]
#[cfg(feature = "cli")]
impl super::Floats for Avx512 {
    type Vector = __m512;

    const TILE_VECTORS: usize = 4;

    #[inline(always)]
    fn splat(self, value: f32) -> __m512 { avx512!(_mm512_set1_ps(value)) }
    #[inline(always)]
    fn plus(self, a: __m512, b: __m512) -> __m512 { avx512!(_mm512_add_ps(a, b)) }
    #[inline(always)]
    fn multiply_add(self, a: __m512, b: __m512, c: __m512) -> __m512 { avx512!(_mm512_fmadd_ps(a, b, c)) }
    #[inline(always)]
    fn greater(self, a: __m512, b: __m512) -> __m512 { avx512!(_mm512_max_ps(a, b)) }
    #[inline(always)]
    fn lesser(self, a: __m512, b: __m512) -> __m512 { avx512!(_mm512_min_ps(a, b)) }
    #[inline(always)]
    fn keep_if_less(self, values: __m512, a: __m512, b: __m512) -> __m512 {
        avx512!(_mm512_maskz_mov_ps(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(a, b), values))
    }
}
