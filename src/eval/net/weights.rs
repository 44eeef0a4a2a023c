//! The net's shape and its fixed-point scales. The trainer fills this shape with floats; a file
//! holds it as `i16`.

use super::graph::EDGE_KINDS;
use super::inputs::{CONTEXTS, RINGS, ROWS};

/// The features of a cell. The policy reads the first [`POLICY_CHANNELS`].
pub const CHANNELS: usize = 64;
pub const POLICY_CHANNELS: usize = 32;
pub const POLICY_HIDDEN: usize = 16;
/// The features of a node of the graph, after each round of mixing.
pub const NODE_CHANNELS: usize = 32;
/// The width of a region's summary, and of the last hidden layer.
pub const HIDDEN: usize = 32;
pub const TRUNK: usize = 64;

/// Where each part of the trunk's inputs starts.
pub mod pooled {
    use super::{CHANNELS, HIDDEN, NODE_CHANNELS};

    pub const SUMMARIES: usize = 0;
    pub const CELL_SUMS: usize = SUMMARIES + HIDDEN;
    pub const NODE_SUMS: usize = CELL_SUMS + CHANNELS;
    pub const NODE_MAXIMA: usize = NODE_SUMS + NODE_CHANNELS;
    pub const ROOM: usize = NODE_MAXIMA + NODE_CHANNELS;
    pub const COUNT: usize = ROOM + 2;
}

/// The outputs start with a bias and an output weight for each hidden unit of the policy. Then come
/// the logits of a win and of a loss, each against half a draw.
pub const WIN: usize = 2 * POLICY_HIDDEN;
pub const LOSS: usize = WIN + 1;
/// The logarithm of how much more the value is likely to err than its variance suggests.
pub const UNCERTAINTY: usize = WIN + 2;
/// After some padding, the policy's weight for each channel of a node.
pub const NODE_WEIGHTS: usize = WIN + 16;
pub const OUTPUTS: usize = NODE_WEIGHTS + NODE_CHANNELS;

/// The powers of two that stand for 1.0.
pub mod bits {
    pub const CELL: u32 = 8;
    /// A region's sum is read as sixteen times smaller, and the board's as thirty-two times.
    pub const REGION_SUM: u32 = CELL + 4;
    pub const BOARD_SUM: u32 = CELL + 5;
    pub const UNIT: u32 = 10;
    /// The sum of the nodes is read as eight times smaller.
    pub const NODE_SUM: u32 = UNIT + 3;
    pub const ROOM: u32 = 7;
    /// What a node sends along its edges is scaled up, so that rounding the products costs little.
    pub const MESSAGE: u32 = 13;
    pub const EDGE: u32 = UNIT + FRACTION - MESSAGE;
    pub const WEIGHT: u32 = 10;
    pub const FRACTION: u32 = 15;
    /// A ring's sum is doubled twice before it is weighed, so that rounding costs little.
    pub const RING_BOOST: u32 = UNIT - CELL;
}

/// The 64 cells of the largest region have to sum within an `i16`, as do nine summaries.
pub const MAX_CELL: i16 = i16::MAX / 64;
pub const MAX_SUMMARY: i16 = i16::MAX / 9;
pub const MAX_NODE: i16 = i16::MAX >> (bits::MESSAGE - bits::UNIT);

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row<T>(pub [T; CHANNELS]);

#[derive(Clone)]
pub struct Dense<T, const INPUTS: usize, const OUTPUTS: usize> {
    pub weights: [[T; OUTPUTS]; INPUTS],
    pub bias: [T; OUTPUTS],
}

/// One round of mixing: a sum over a node's edges, channel by channel, and then a dense layer.
#[derive(Clone)]
pub struct Round<T, const C: usize> {
    pub own: [T; C],
    pub edges: [[T; C]; EDGE_KINDS],
    pub dense: Dense<T, C, NODE_CHANNELS>,
}

/// All but the embeddings.
#[derive(Clone)]
pub struct Layers<T> {
    /// What a diagonal line's row is multiplied by.
    pub diagonal: [T; CHANNELS],
    /// For a corner, an edge and the centre.
    pub regions: [Dense<T, CHANNELS, HIDDEN>; 3],
    /// Its bias is each node's row of the embeddings.
    pub first: Round<T, CHANNELS>,
    pub second: Round<T, NODE_CHANNELS>,
    pub second_bias: [T; NODE_CHANNELS],
    pub trunk: Dense<T, { pooled::COUNT }, TRUNK>,
    /// Added to the trunk's bias.
    pub contexts: [[T; TRUNK]; CONTEXTS],
    pub hidden: Dense<T, TRUNK, HIDDEN>,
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
    pub const UNIT: Self = Self { bits: bits::UNIT, limit: 8.0 };
    pub const WEIGHT: Self = Self { bits: bits::WEIGHT, limit: 4.0 };
    const EDGE: Self = Self { bits: bits::EDGE, limit: 4.0 };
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

impl<T: Copy + Default, const C: usize> Round<T, C> {
    fn zeroed() -> Self {
        let zero = T::default();
        Self { own: [zero; _], edges: [[zero; _]; _], dense: Dense::zeroed() }
    }
}

impl<T: Copy + Default> Layers<T> {
    pub fn zeroed() -> Box<Self> {
        let zero = T::default();
        Box::new(Self {
            diagonal: [zero; _],
            regions: std::array::from_fn(|_| Dense::zeroed()),
            first: Round::zeroed(),
            second: Round::zeroed(),
            second_bias: [zero; _],
            trunk: Dense::zeroed(),
            contexts: [[zero; _]; _],
            hidden: Dense::zeroed(),
            output: Dense::zeroed(),
            rings: [[zero; _]; _],
            ring_bias: [zero; _],
            policy: Dense::zeroed(),
        })
    }

    /// The tensors that work channel by channel, then the weights and the bias of each dense layer.
    #[allow(clippy::type_complexity)]
    pub fn parts(&mut self) -> ([(&mut [T], Format); 9], [[(&mut [T], Format); 2]; 9]) {
        let depthwise = [
            (&mut self.diagonal[..], Format::FRACTION),
            (self.contexts.as_flattened_mut(), Format::UNIT),
            (self.rings.as_flattened_mut(), Format::FRACTION),
            (&mut self.ring_bias[..], Format::UNIT),
            (&mut self.first.own[..], Format::EDGE),
            (self.first.edges.as_flattened_mut(), Format::EDGE),
            (&mut self.second.own[..], Format::EDGE),
            (self.second.edges.as_flattened_mut(), Format::EDGE),
            (&mut self.second_bias[..], Format::UNIT),
        ];
        let [corner, edge, centre] = &mut self.regions;
        let dense = [
            corner.tensors(),
            edge.tensors(),
            centre.tensors(),
            self.first.dense.tensors(),
            self.second.dense.tensors(),
            self.trunk.tensors(),
            self.hidden.tensors(),
            self.output.tensors(),
            self.policy.tensors(),
        ];
        (depthwise, dense)
    }

    /// In the order of the file.
    pub fn tensors(&mut self) -> impl Iterator<Item = (&mut [T], Format)> {
        let (depthwise, dense) = self.parts();
        depthwise.into_iter().chain(dense.into_iter().flatten())
    }
}

impl<T: Copy + Default> Weights<T> {
    pub fn zeroed() -> Self {
        Self { embeddings: vec![Row([T::default(); _]); ROWS].into(), layers: Layers::zeroed() }
    }

    /// The embeddings, with a length that the compiler knows.
    #[inline(always)]
    pub fn rows(&self) -> &[Row<T>; ROWS] {
        self.embeddings.first_chunk().expect("there is a row for each id")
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
