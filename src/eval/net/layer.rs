//! A dense layer in fixed point, laid out for the vector units.

use super::simd::{LANES, Simd, Words};
use super::weights::{Dense, bits};

/// The pairs of inputs in one turn of the inner loop.
const RUN: usize = 8;

/// Vectors that no load has to fetch from two cache lines.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Aligned<T>(pub T);

/// `PAIRS` is half the inputs, and `GROUPS` an eighth of the outputs.
#[derive(Clone)]
pub struct Layer<const PAIRS: usize, const GROUPS: usize> {
    /// For each two inputs, and each eight outputs, the sixteen weights between them.
    weights: Aligned<[[Words; GROUPS]; PAIRS]>,
    pub bias: Bias<GROUPS>,
    input_bits: u32,
}

/// Where the sums start, at their own scale.
pub type Bias<const GROUPS: usize> = [[i32; 8]; GROUPS];

impl<const PAIRS: usize, const GROUPS: usize> Layer<PAIRS, GROUPS> {
    pub fn new<const I: usize, const O: usize>(dense: &Dense<i16, I, O>, input_bits: u32) -> Self {
        use std::array::from_fn;
        const { assert!(I == 2 * PAIRS && O == 8 * GROUPS && O.is_multiple_of(LANES)) };
        let weight = |pair: usize, group: usize, lane: usize| {
            dense.weights[2 * pair + lane % 2][8 * group + lane / 2]
        };
        let weights = from_fn(|pair| from_fn(|group| from_fn(|lane| weight(pair, group, lane))));
        let mut layer = Self { weights: Aligned(weights), bias: [[0; 8]; GROUPS], input_bits };
        // Half a unit makes the final shift round to nearest.
        layer.bias = [[1 << (layer.shift() - 1); 8]; GROUPS];
        layer.bias = layer.bias_plus(&dense.bias);
        layer
    }

    #[inline(always)]
    fn shift(&self) -> u32 {
        self.input_bits + bits::WEIGHT - bits::UNIT
    }

    #[inline(always)]
    pub fn bias_plus(&self, units: &[i16]) -> Bias<GROUPS> {
        let mut bias = self.bias;
        for (sum, &unit) in bias.as_flattened_mut().iter_mut().zip(units) {
            *sum = sum.wrapping_add(i32::from(unit) << self.shift());
        }
        bias
    }

    /// The outputs in units, limited to `0..=most` if there is a `most`.
    #[inline(always)]
    pub fn apply<S: Simd, const O: usize>(
        &self,
        simd: S,
        inputs: &[i16],
        bias: &Bias<GROUPS>,
        most: Option<i16>,
    ) -> [i16; O] {
        const { assert!(O == 8 * GROUPS) };
        let mut sums = [simd.load_sums(&bias[0]); GROUPS];
        for group in 1..GROUPS {
            sums[group] = simd.load_sums(&bias[group]);
        }
        // The compiler unrolls a run of pairs, but leaves a longer loop as it is.
        let (runs, rest) = inputs.as_chunks().0[..PAIRS].as_chunks::<RUN>();
        let (weights_by_run, rest_of_weights) = self.weights.0.as_chunks::<RUN>();
        for (pairs, weights) in runs.iter().zip(weights_by_run) {
            Self::add_products(simd, &mut sums, pairs, weights);
        }
        Self::add_products(simd, &mut sums, rest, rest_of_weights);
        let mut outputs = [0; O];
        for (words, &[low, high]) in outputs.as_chunks_mut().0.iter_mut().zip(sums.as_chunks().0) {
            let units = simd.narrow(low, high, self.shift());
            *words = simd.store(if let Some(most) = most { simd.clip(units, most) } else { units });
        }
        outputs
    }

    #[inline(always)]
    fn add_products<S: Simd>(
        simd: S,
        sums: &mut [S::Sums; GROUPS],
        pairs: &[[i16; 2]],
        weights: &[[Words; GROUPS]],
    ) {
        for (&pair, weights) in pairs.iter().zip(weights) {
            let pair = simd.repeat(pair);
            for group in 0..GROUPS {
                sums[group] = simd.dot_pairs(sums[group], pair, simd.load(&weights[group]));
            }
        }
    }
}
