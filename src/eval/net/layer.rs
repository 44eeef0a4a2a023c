//! A dense layer in fixed point, laid out for the vector units.

use super::simd::{LANES, MOST_IN_A_BATCH, Simd, Sums, Words};
use super::weights::{Dense, bits};

/// The outputs whose sums fill a vector.
pub const GROUP: usize = LANES / 2;
/// The pairs of inputs in one turn of the inner loop, over all its rows.
const RUN: usize = 8;

/// Vectors that no load has to fetch from two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// `PAIRS` is half the inputs, and `GROUPS` the outputs over [`GROUP`].
#[derive(Clone)]
pub struct Layer<const PAIRS: usize, const GROUPS: usize> {
    /// For each two inputs, and each group of outputs, the weights between them.
    weights: Aligned<[[Words; GROUPS]; PAIRS]>,
    pub bias: Bias<GROUPS>,
    input_bits: u32,
}

/// Where the sums start, at their own scale.
pub type Bias<const GROUPS: usize> = Aligned<[Sums; GROUPS]>;

impl<const PAIRS: usize, const GROUPS: usize> Layer<PAIRS, GROUPS> {
    pub fn new<const I: usize, const O: usize>(dense: &Dense<i16, I, O>, input_bits: u32) -> Self {
        use std::array::from_fn;
        const { assert!(I == 2 * PAIRS && O == GROUP * GROUPS) };
        let weight = |pair: usize, group: usize, lane: usize| {
            dense.weights[2 * pair + lane % 2][GROUP * group + lane / 2]
        };
        let weights = from_fn(|pair| from_fn(|group| from_fn(|lane| weight(pair, group, lane))));
        let mut layer = Self { weights: Aligned(weights), bias: Aligned([[0; _]; _]), input_bits };
        // Half a unit makes the final shift round to nearest.
        layer.bias.0 = [[1 << (layer.shift() - 1); _]; _];
        layer.bias = layer.bias_plus(&dense.bias);
        layer
    }

    /// What takes a sum to units.
    #[inline(always)]
    pub fn shift(&self) -> u32 {
        self.input_bits + bits::WEIGHT - bits::UNIT
    }

    #[inline(always)]
    pub fn bias_plus(&self, units: &[i16]) -> Bias<GROUPS> {
        let mut bias = self.bias;
        for (sum, &unit) in bias.0.as_flattened_mut().iter_mut().zip(units) {
            *sum = sum.wrapping_add(i32::from(unit) << self.shift());
        }
        bias
    }

    /// The outputs in units, limited to `0..=most` if there is a `most`.
    #[inline(always)]
    pub fn apply<S: Simd, const I: usize, const O: usize>(
        &self,
        simd: S,
        inputs: &Aligned<[i16; I]>,
        bias: &Bias<GROUPS>,
        most: Option<i16>,
    ) -> Aligned<[i16; O]> {
        let [sums] = self.sums(simd, std::array::from_ref(inputs), bias);
        self.units(simd, &sums, most)
    }

    /// [`Layer::apply`] for each row of `inputs`, whose number is a multiple of [`Simd::BATCH`].
    #[inline(always)]
    pub fn apply_to_rows<S: Simd, const I: usize, const O: usize>(
        &self,
        simd: S,
        inputs: &[Aligned<[i16; I]>],
        outputs: &mut [Aligned<[i16; O]>],
        most: Option<i16>,
    ) {
        debug_assert!(inputs.len() == outputs.len() && inputs.len().is_multiple_of(S::BATCH));
        if S::BATCH == 1 {
            for (inputs, outputs) in inputs.iter().zip(outputs) {
                *outputs = self.apply(simd, inputs, &self.bias, most);
            }
            return;
        }
        let batches = inputs.as_chunks::<MOST_IN_A_BATCH>().0;
        for (inputs, outputs) in batches.iter().zip(outputs.as_chunks_mut::<MOST_IN_A_BATCH>().0) {
            for (sums, outputs) in self.sums(simd, inputs, &self.bias).iter().zip(outputs) {
                *outputs = self.units(simd, sums, most);
            }
        }
    }

    /// The outputs of each of `rows`, before their [`Layer::shift`]. The rows share each load of
    /// the weights, and their sums do not wait on each other.
    #[inline(always)]
    pub fn sums<S: Simd, const I: usize, const ROWS: usize>(
        &self,
        simd: S,
        rows: &[Aligned<[i16; I]>; ROWS],
        bias: &Bias<GROUPS>,
    ) -> [[S::Sums; GROUPS]; ROWS] {
        const { assert!(I == 2 * PAIRS) };
        let mut start = [simd.load_sums(&bias.0[0]); GROUPS];
        for (sums, bias) in start.iter_mut().zip(&bias.0) {
            *sums = simd.load_sums(bias);
        }
        let mut sums = [start; ROWS];
        // The compiler unrolls a run of pairs, but leaves a longer loop as it is.
        let run = RUN.div_ceil(ROWS);
        for first in (0..PAIRS / run).map(|index| index * run) {
            for pair in 0..run {
                self.add_products(simd, &mut sums, rows, first + pair);
            }
        }
        for pair in PAIRS / run * run..PAIRS {
            self.add_products(simd, &mut sums, rows, pair);
        }
        sums
    }

    #[inline(always)]
    fn add_products<S: Simd, const I: usize, const ROWS: usize>(
        &self,
        simd: S,
        sums: &mut [[S::Sums; GROUPS]; ROWS],
        rows: &[Aligned<[i16; I]>; ROWS],
        pair: usize,
    ) {
        for (sums, row) in sums.iter_mut().zip(rows) {
            let inputs = simd.repeat(row.0.as_chunks().0[pair]);
            for (sums, weights) in sums.iter_mut().zip(&self.weights.0[pair]) {
                *sums = simd.dot_pairs(*sums, inputs, simd.load(weights));
            }
        }
    }

    #[inline(always)]
    fn units<S: Simd, const O: usize>(
        &self,
        simd: S,
        sums: &[S::Sums; GROUPS],
        most: Option<i16>,
    ) -> Aligned<[i16; O]> {
        const { assert!(O == GROUP * GROUPS) };
        let mut outputs = Aligned([0; O]);
        for (words, sums) in outputs.0.chunks_mut(LANES).zip(sums.chunks(2)) {
            let units = simd.narrow(sums[0], sums[sums.len() - 1], self.shift());
            let units = if let Some(most) = most { simd.clip(units, most) } else { units };
            words.copy_from_slice(&simd.store(units)[..words.len()]);
        }
        outputs
    }
}
