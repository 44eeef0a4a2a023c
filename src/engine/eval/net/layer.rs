//! A dense layer in fixed point, laid out for the vector units.

use super::simd::{LANES, MOST_IN_A_BATCH, Simd, Sums, Words};
use super::weights::{Dense, bits};

/// The outputs whose sums fill a vector.
pub const GROUP: usize = LANES / 2;

/// Vectors that no load has to fetch from two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// Its outputs come in blocks of `GROUPS` groups. Zeros fill up the last block.
#[derive(Clone)]
pub struct Layer<const GROUPS: usize = 2> {
    /// For each block, and each two inputs, the weights between them.
    weights: Vec<Aligned<[Words; GROUPS]>>,
    /// For each block, where its sums start, at their own scale.
    pub bias: Vec<Aligned<[Sums; GROUPS]>>,
    pairs: usize,
    /// What takes a sum to units.
    pub shift: u32,
}

impl<const GROUPS: usize> Layer<GROUPS> {
    pub fn new(dense: &Dense<i16>, input_bits: u32) -> Self {
        use std::array::from_fn;
        let (pairs, shift) = (dense.weights.height() / 2, input_bits + bits::WEIGHT - bits::UNIT);
        let blocks = dense.bias.len().div_ceil(GROUP * GROUPS);
        let weight = |index: usize, group: usize, lane: usize| {
            let output = GROUP * (index / pairs * GROUPS + group) + lane / 2;
            dense.weights.row(2 * (index % pairs) + lane % 2).get(output).copied().unwrap_or(0)
        };
        let vectors = |index| Aligned(from_fn(|group| from_fn(|lane| weight(index, group, lane))));
        let weights = (0..blocks * pairs).map(vectors).collect();
        // Half a unit makes the final shift round to nearest.
        let bias = vec![Aligned([[1 << (shift - 1); _]; _]); blocks];
        Self { weights, bias, pairs, shift }.plus(&dense.bias)
    }

    /// The same layer with `units` added to its bias.
    pub fn plus(mut self, units: &[i16]) -> Self {
        for (bias, units) in self.bias.iter_mut().zip(units.chunks(GROUP * GROUPS)) {
            add_units(bias.0.as_flattened_mut(), units, self.shift);
        }
        self
    }

    /// For each of the rows of `inputs`, the sums of the blocks from `first`. The rows share each
    /// load of the weights, and no sum waits on another.
    #[inline(always)]
    pub fn sums<S: Simd, const ROWS: usize, const BLOCKS: usize>(
        &self,
        simd: S,
        inputs: [&[i16]; ROWS],
        first: usize,
        bias: &[Aligned<[Sums; GROUPS]>],
    ) -> [[[S::Sums; GROUPS]; BLOCKS]; ROWS] {
        // A length that the compiler knows spares the loop its checks.
        let pairs = inputs[0].len() / 2;
        debug_assert_eq!(pairs, self.pairs);
        let (mut rows, mut blocks) = ([&[][..]; ROWS], [&self.weights[..pairs]; BLOCKS]);
        let mut start = [[simd.load_sums(&[0; _]); GROUPS]; BLOCKS];
        for (row, inputs) in rows.iter_mut().zip(inputs) {
            *row = &inputs.as_chunks::<2>().0[..pairs];
        }
        for block in 0..BLOCKS {
            blocks[block] = &self.weights[(first + block) * pairs..][..pairs];
            for (sums, bias) in start[block].iter_mut().zip(&bias[first + block].0) {
                *sums = simd.load_sums(bias);
            }
        }
        let mut sums = [start; ROWS];
        for pair in 0..pairs {
            for (sums, row) in sums.iter_mut().zip(rows) {
                let inputs = simd.repeat(row[pair]);
                for (sums, block) in sums.iter_mut().zip(blocks) {
                    for (sums, weights) in sums.iter_mut().zip(&block[pair].0) {
                        *sums = simd.dot_pairs(*sums, inputs, simd.load(weights));
                    }
                }
            }
        }
        sums
    }
}

impl Layer {
    /// Writes the outputs in units, limited to `0..=most` if there is a `most`, and returns them.
    #[inline(always)]
    pub fn apply<'a, S: Simd>(
        &self,
        simd: S,
        inputs: &[i16],
        room: &'a mut [i16],
        most: Option<i16>,
    ) -> &'a [i16] {
        let (inputs, blocks, mut done) = ([&inputs[..2 * self.pairs]], self.bias.len(), 0);
        while done < blocks {
            done += match (blocks - done).min(S::BATCH) {
                1 => self.tile::<S, 1, 1>(simd, inputs, done, room, most),
                2 | 3 => self.tile::<S, 1, 2>(simd, inputs, done, room, most),
                _ => self.tile::<S, 1, MOST_IN_A_BATCH>(simd, inputs, done, room, most),
            };
        }
        &room[..blocks * LANES]
    }

    /// [`Layer::apply`] for each row of `inputs`, whose number is a multiple of [`Simd::BATCH`].
    #[inline(always)]
    pub fn apply_to_rows<S: Simd, const INPUTS: usize>(
        &self,
        simd: S,
        inputs: &[[i16; INPUTS]],
        outputs: &mut [i16],
        most: Option<i16>,
    ) {
        match S::BATCH {
            1 => self.in_batches::<S, INPUTS, 1>(simd, inputs, outputs, most),
            2 => self.in_batches::<S, INPUTS, 2>(simd, inputs, outputs, most),
            _ => self.in_batches::<S, INPUTS, MOST_IN_A_BATCH>(simd, inputs, outputs, most),
        }
    }

    #[inline(always)]
    fn in_batches<S: Simd, const INPUTS: usize, const ROWS: usize>(
        &self,
        simd: S,
        inputs: &[[i16; INPUTS]],
        outputs: &mut [i16],
        most: Option<i16>,
    ) {
        let blocks = self.bias.len();
        for (index, rows) in inputs.as_chunks::<ROWS>().0.iter().enumerate() {
            let outputs = &mut outputs[index * ROWS * LANES * blocks..];
            for block in 0..blocks {
                self.tile::<S, ROWS, 1>(simd, slices(rows), block, outputs, most);
            }
        }
    }

    /// Writes some blocks of the first rows of `outputs`, and returns how many.
    #[inline(always)]
    fn tile<S: Simd, const ROWS: usize, const BLOCKS: usize>(
        &self,
        simd: S,
        inputs: [&[i16]; ROWS],
        first: usize,
        outputs: &mut [i16],
        most: Option<i16>,
    ) -> usize {
        let sums = self.sums::<S, ROWS, BLOCKS>(simd, inputs, first, &self.bias);
        let outputs = outputs.as_chunks_mut().0;
        for (row, sums) in sums.iter().enumerate() {
            for (block, &[low, high]) in sums.iter().enumerate() {
                let units = simd.narrow(low, high, self.shift);
                let units = if let Some(most) = most { simd.clip(units, most) } else { units };
                outputs[row * self.bias.len() + first + block] = simd.store(units);
            }
        }
        BLOCKS
    }
}

#[inline(always)]
pub fn slices<const N: usize, const ROWS: usize>(rows: &[[i16; N]; ROWS]) -> [&[i16]; ROWS] {
    let mut slices = [&[][..]; ROWS];
    for (slice, row) in slices.iter_mut().zip(rows) {
        *slice = row;
    }
    slices
}

/// Adds `units` to sums that `shift` takes to units.
#[inline(always)]
pub fn add_units(sums: &mut [i32], units: &[i16], shift: u32) {
    for (sum, &unit) in sums.iter_mut().zip(units) {
        *sum = sum.wrapping_add(i32::from(unit) << shift);
    }
}
