//! A narrow layer: a dense one whose inputs and weights fit in bytes. Its sums then fit in 16 bits,
//! so a vector holds twice as many, and AVX2 takes half the time.

use wide::{i8x16, i16x16};

use super::layer::Aligned;
use super::simd::{LANES, MOST_IN_A_BATCH, Simd, Words};
use super::weights::{Dense, MAX_NODE, bits};

/// The powers of two that stand for 1.0.
const INPUT_BITS: u32 = 5;
const WEIGHT_BITS: u32 = 7;
/// Of an input or a weight. Any more, and a sum of two products could overflow.
const MOST: i16 = 127;

/// The inputs that one mask covers.
const MASKED: usize = u64::BITS as usize;

const WEIGHT_STEP: i16 = 1 << (bits::WEIGHT - WEIGHT_BITS);
/// The factors by which [`Simd::scale`] takes units to inputs, and sums to units.
const TO_INPUTS: i16 = 1 << (bits::FRACTION + INPUT_BITS - bits::UNIT);
const TO_UNITS: i16 = 1 << (bits::FRACTION + bits::UNIT - INPUT_BITS - WEIGHT_BITS);

#[cfg(feature = "cli")]
pub const INPUT_TOP: f32 = MOST as f32 / (1 << INPUT_BITS) as f32;
#[cfg(any(feature = "cli", test))]
pub const WEIGHT_LIMIT: f32 = MOST as f32 / (1 << WEIGHT_BITS) as f32;

/// The nearest weight that a narrow layer can have.
#[cfg(any(feature = "cli", test))]
#[inline(always)]
pub fn round(weight: f32) -> f32 {
    let steps = (1 << WEIGHT_BITS) as f32;
    (weight.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT) * steps).round_ties_even() / steps
}

pub struct NarrowLayer {
    /// For each vector of outputs, the weights of each input. `bytes` has two inputs' interleaved.
    words: Vec<Aligned<Words>>,
    bytes: Vec<Aligned<Words>>,
    bias: Vec<Aligned<Words>>,
}

impl NarrowLayer {
    /// `None` unless every weight fits in a byte.
    pub fn new(Dense { weights, bias }: &Dense<i16>) -> Option<Self> {
        let fits =
            |&weight: &i16| weight % WEIGHT_STEP == 0 && (weight / WEIGHT_STEP).abs() <= MOST;
        if !weights.iter().all(fits) {
            return None;
        }
        let row = |input: usize, vector: usize| -> Words {
            weights.row(input).as_chunks().0[vector].map(|weight| weight / WEIGHT_STEP)
        };
        let mut words = Vec::new();
        for vector in 0..bias.len() / LANES {
            words.extend((0..weights.height()).map(|input| Aligned(row(input, vector))));
        }
        let interleave = |[Aligned(first), Aligned(second)]: &[Aligned<Words>; 2]| {
            Aligned(std::array::from_fn(|lane| second[lane] << 8 | first[lane] & 0xFF))
        };
        let bias = bias.as_chunks().0.iter().copied().map(Aligned).collect();
        Some(Self { bytes: words.as_chunks().0.iter().map(interleave).collect(), words, bias })
    }

    /// Adds the outputs for each row of `inputs` to that row of `features`, and limits those to
    /// `0..=MAX_NODE`. The inputs are in units, are rectified here, and are used up. Their rows
    /// have to be a multiple of [`Simd::BATCH`].
    #[inline(always)]
    pub fn add_to<S: Simd, const INPUTS: usize>(
        &self,
        simd: S,
        inputs: &mut [[i16; INPUTS]],
        features: &mut [i16],
    ) {
        for words in inputs.as_flattened_mut().as_chunks_mut().0 {
            let scaled = simd.scale(simd.load(words), simd.repeat([TO_INPUTS; 2]));
            *words = simd.store(simd.pair_bytes(simd.clip(scaled, MOST)));
        }
        let features = features.as_chunks_mut().0;
        match S::BATCH {
            1 => self.in_batches::<S, INPUTS, 1>(simd, inputs, features),
            2 => self.in_batches::<S, INPUTS, 2>(simd, inputs, features),
            _ => self.in_batches::<S, INPUTS, MOST_IN_A_BATCH>(simd, inputs, features),
        }
    }

    #[inline(always)]
    fn in_batches<S: Simd, const INPUTS: usize, const ROWS: usize>(
        &self,
        simd: S,
        inputs: &[[i16; INPUTS]],
        features: &mut [Words],
    ) {
        let vectors = self.bias.len();
        let batches = inputs.as_chunks::<ROWS>().0.iter();
        for (rows, features) in batches.zip(features.chunks_exact_mut(ROWS * vectors)) {
            for pair in 0..vectors / 2 {
                self.tile::<S, INPUTS, ROWS, 2>(simd, rows, 2 * pair, features);
            }
            if vectors % 2 == 1 {
                self.tile::<S, INPUTS, ROWS, 1>(simd, rows, vectors - 1, features);
            }
        }
    }

    /// A sum wraps at 8 units, which is twice the width of a feature's range.
    #[inline(always)]
    fn tile<S: Simd, const INPUTS: usize, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        rows: &[[i16; INPUTS]; ROWS],
        first: usize,
        features: &mut [Words],
    ) {
        let mut sums = [[simd.repeat([0; 2]); VECTORS]; ROWS];
        if S::MULTIPLIES_BYTES {
            // The rows share each load of the weights, and no sum waits on another.
            let weights = columns(&self.bytes, first, INPUTS / 2);
            for pair in 0..INPUTS / 2 {
                for (sums, row) in sums.iter_mut().zip(rows) {
                    add_products(simd, sums, row.as_chunks().0[pair], weights, pair);
                }
            }
        } else {
            // One input at a time is slow enough to be worth skipping the zeros, which are about half.
            let weights = columns(&self.words, first, INPUTS);
            for (sums, row) in sums.iter_mut().zip(rows) {
                for start in (0..INPUTS).step_by(MASKED) {
                    let mut left = nonzero(&row[start..INPUTS.min(start + MASKED)]);
                    while left != 0 {
                        let input = start + left.trailing_zeros() as usize;
                        add_products(simd, sums, [row[input]; 2], weights, input);
                        left &= left - 1;
                    }
                }
            }
        }
        for (row, sums) in sums.into_iter().enumerate() {
            let features = &mut features[row * self.bias.len() + first..][..VECTORS];
            for ((features, sums), bias) in
                features.iter_mut().zip(sums).zip(&self.bias[first..][..VECTORS])
            {
                let units = simd.scale(sums, simd.repeat([TO_UNITS; 2]));
                let change = simd.add_saturating(units, simd.load(&bias.0));
                let changed = simd.add_saturating(simd.load(features), change);
                *features = simd.store(simd.clip(changed, MAX_NODE));
            }
        }
    }
}

/// The weights for the vectors of outputs from `first`. A `length` that the compiler knows spares
/// the loops their checks.
#[inline(always)]
fn columns<const VECTORS: usize>(
    weights: &[Aligned<Words>],
    first: usize,
    length: usize,
) -> [&[Aligned<Words>]; VECTORS] {
    let mut columns = [&weights[..length]; VECTORS];
    for (vector, column) in columns.iter_mut().enumerate() {
        *column = &weights[(first + vector) * length..][..length];
    }
    columns
}

#[inline(always)]
fn add_products<S: Simd, const VECTORS: usize>(
    simd: S,
    sums: &mut [S::Words; VECTORS],
    inputs: [i16; 2],
    weights: [&[Aligned<Words>]; VECTORS],
    index: usize,
) {
    for (sums, weights) in sums.iter_mut().zip(weights) {
        *sums = simd.add_products(*sums, simd.repeat(inputs), simd.load(&weights[index].0));
    }
}

/// A bit for each of up to [`MASKED`] `inputs` that is above zero.
#[inline(always)]
fn nonzero(inputs: &[i16]) -> u64 {
    let mut bits = 0;
    for (index, &words) in inputs.as_chunks::<16>().0.iter().enumerate() {
        // Negating them sets the sign, which is the bit that a mask takes.
        let signs = i8x16::from_i16x16_saturate(-i16x16::from(words)).to_bitmask();
        bits |= u64::from(signs) << (16 * index);
    }
    bits
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::super::matrix::Matrix;
    use super::super::simd::{Backend, InstructionSet, with_simd};
    use super::*;
    use crate::game::naive::rng;

    fn random(height: usize, width: usize, most: i16, step: i16) -> Matrix<i16> {
        let (mut matrix, mut rng) = (Matrix::zeroed(height, width), rng(most as u64));
        matrix.fill_with(|| step * rng.random_range(-most..=most));
        matrix
    }

    #[test]
    fn it_gives_what_plain_arithmetic_does_on_every_instruction_set() {
        agrees_with_plain_arithmetic::<64>();
        agrees_with_plain_arithmetic::<96>();
    }

    fn agrees_with_plain_arithmetic<const INPUTS: usize>() {
        for width in [32, 64, 96] {
            let dense =
                Dense { weights: random(INPUTS, width, 127, 8), bias: random(1, width, 900, 1) };
            let (mut inputs, mut features) = (random(8, INPUTS, 700, 1), random(8, width, 4095, 1));
            inputs[70] = i16::MAX;
            features.iter_mut().for_each(|feature| *feature = feature.abs());
            let expected = |place: usize| {
                let (row, column) = (inputs.row(place / width), place % width);
                let product = |(&input, weights): (&i16, &[i16])| {
                    let rounded = ((i32::from(input) + 16) >> 5).clamp(0, 127);
                    rounded * i32::from(weights[column] / 8)
                };
                let sum: i32 = row.iter().zip(dense.weights.rows()).map(product).sum();
                let changed = i32::from(features[place] + dense.bias[column]) + ((sum + 2) >> 2);
                changed.clamp(0, 4095) as i16
            };
            let expected = Vec::from_iter((0..features.len()).map(expected));
            let layer = NarrowLayer::new(&dense).unwrap();
            for set in [InstructionSet::Portable, InstructionSet::Avx2, InstructionSet::Avx512] {
                let (mut inputs, mut features) = (inputs.clone(), features.clone());
                let rows = inputs.as_chunks_mut::<INPUTS>().0;
                with_simd!(Backend::detect(set), |simd| layer.add_to(simd, rows, &mut features));
                assert_eq!(features[..], expected, "{width} outputs on {set:?}");
            }
        }
    }

    #[test]
    fn one_weight_that_is_too_fine_or_too_large_keeps_a_layer_wide() {
        for (weight, fits) in [(-1016, true), (1016, true), (1024, false), (12, false)] {
            let mut dense = Dense { weights: random(32, 32, 127, 8), bias: Matrix::zeroed(1, 32) };
            dense.weights[777] = weight;
            assert_eq!(NarrowLayer::new(&dense).is_some(), fits, "{weight}");
        }
    }
}
