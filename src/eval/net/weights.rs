//! The net's shape and its fixed-point scales. The trainer fills this shape with floats; a file
//! holds it as `i16`.

use super::inputs::{CONTEXTS, RINGS, ROWS};

/// The features of a cell. The policy reads the first [`POLICY_CHANNELS`].
pub const CHANNELS: usize = 64;
pub const POLICY_CHANNELS: usize = 32;
pub const POLICY_HIDDEN: usize = 16;
/// The width of a region's summary, and of the hidden layers.
pub const HIDDEN: usize = 32;
/// The regions' pooled summaries, then the sum of all the cells.
pub const TRUNK_INPUTS: usize = HIDDEN + CHANNELS;
/// A bias and an output weight for each hidden unit of the policy, then two logits: of a win and
/// of a loss, each against half a draw. The rest is padding.
pub const OUTPUTS: usize = 2 * POLICY_HIDDEN + 16;
pub const WIN: usize = 2 * POLICY_HIDDEN;
pub const LOSS: usize = WIN + 1;

/// The powers of two that stand for 1.0.
pub mod bits {
    pub const CELL: u32 = 8;
    /// A region's sum is read as sixteen times smaller, and the board's as thirty-two times.
    pub const REGION_SUM: u32 = CELL + 4;
    pub const BOARD_SUM: u32 = CELL + 5;
    pub const UNIT: u32 = 10;
    pub const WEIGHT: u32 = 10;
    pub const FRACTION: u32 = 15;
    /// A ring's sum is doubled twice before it is weighed, so that rounding costs little.
    pub const RING_BOOST: u32 = UNIT - CELL;
}

/// The 64 cells of the largest region have to sum within an `i16`, as do nine summaries.
pub const MAX_CELL: i16 = i16::MAX / 64;
pub const MAX_SUMMARY: i16 = i16::MAX / 9;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row<T>(pub [T; CHANNELS]);

#[derive(Clone)]
pub struct Dense<T, const INPUTS: usize, const OUTPUTS: usize> {
    pub weights: [[T; OUTPUTS]; INPUTS],
    pub bias: [T; OUTPUTS],
}

/// All but the embeddings.
#[derive(Clone)]
pub struct Layers<T> {
    /// What a diagonal line's row is multiplied by.
    pub diagonal: [T; CHANNELS],
    /// For a corner, an edge and the centre.
    pub regions: [Dense<T, CHANNELS, HIDDEN>; 3],
    pub trunk: Dense<T, TRUNK_INPUTS, HIDDEN>,
    /// Added to the trunk's bias.
    pub contexts: [[T; HIDDEN]; CONTEXTS],
    pub hidden: Dense<T, HIDDEN, HIDDEN>,
    pub output: Dense<T, HIDDEN, OUTPUTS>,
    pub rings: [[T; POLICY_CHANNELS]; RINGS.len()],
    pub ring_bias: [T; POLICY_CHANNELS],
    pub policy: Dense<T, POLICY_CHANNELS, POLICY_HIDDEN>,
}

#[derive(Clone)]
pub struct Weights<T> {
    pub embeddings: Box<[Row<T>]>,
    pub layers: Box<Layers<T>>,
}

/// How a tensor is quantised.
#[derive(Clone, Copy)]
pub struct Format {
    pub bits: u32,
    /// The largest magnitude that cannot overflow what follows.
    pub limit: f32,
}

impl Format {
    pub const EMBEDDING: Self = Self { bits: bits::CELL, limit: 24.0 };
    const UNIT: Self = Self { bits: bits::UNIT, limit: 8.0 };
    const WEIGHT: Self = Self { bits: bits::WEIGHT, limit: 4.0 };
    const FRACTION: Self = Self { bits: bits::FRACTION, limit: 0.9999 };
}

impl<T: Copy + Default, const I: usize, const O: usize> Dense<T, I, O> {
    fn zeroed() -> Self {
        Self { weights: [[T::default(); O]; I], bias: [T::default(); O] }
    }

    fn tensors(&mut self) -> [(&mut [T], Format); 2] {
        [(self.weights.as_flattened_mut(), Format::WEIGHT), (&mut self.bias, Format::UNIT)]
    }
}

impl<T: Copy + Default> Layers<T> {
    pub fn zeroed() -> Box<Self> {
        let zero = T::default();
        Box::new(Self {
            diagonal: [zero; _],
            regions: std::array::from_fn(|_| Dense::zeroed()),
            trunk: Dense::zeroed(),
            contexts: [[zero; _]; _],
            hidden: Dense::zeroed(),
            output: Dense::zeroed(),
            rings: [[zero; _]; _],
            ring_bias: [zero; _],
            policy: Dense::zeroed(),
        })
    }

    /// In the order of the file.
    pub fn tensors(&mut self) -> impl Iterator<Item = (&mut [T], Format)> {
        let plain = [
            (&mut self.diagonal[..], Format::FRACTION),
            (self.contexts.as_flattened_mut(), Format::UNIT),
            (self.rings.as_flattened_mut(), Format::FRACTION),
            (&mut self.ring_bias[..], Format::UNIT),
        ];
        let dense = [
            self.trunk.tensors(),
            self.hidden.tensors(),
            self.output.tensors(),
            self.policy.tensors(),
        ];
        plain.into_iter().chain(self.regions.iter_mut().map(Dense::tensors).chain(dense).flatten())
    }
}

impl<T: Copy + Default> Weights<T> {
    pub fn zeroed() -> Self {
        Self { embeddings: vec![Row([T::default(); _]); ROWS].into(), layers: Layers::zeroed() }
    }

    /// In the order of the file.
    pub fn tensors(&mut self) -> impl Iterator<Item = (&mut [T], Format)> {
        let rows = self.embeddings.iter_mut().map(|row| (&mut row.0[..], Format::EMBEDDING));
        rows.chain(self.layers.tensors())
    }

    pub fn convert<U: Copy + Default>(mut self, convert: impl Fn(T, Format) -> U) -> Weights<U> {
        let mut converted = Weights::zeroed();
        for ((to, format), (from, _)) in converted.tensors().zip(self.tensors()) {
            to.iter_mut().zip(from).for_each(|(to, from)| *to = convert(*from, format));
        }
        converted
    }
}
