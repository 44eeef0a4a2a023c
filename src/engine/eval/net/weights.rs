//! The net's tensors and their fixed-point scales. The trainer fills them with floats; a file holds
//! them as `i16`. Whatever a larger [`Shape`] adds to a tensor comes after its rows and its columns.

use super::graph::EDGE_KINDS;
use super::inputs::{CONTEXTS, NODE_RINGS, RINGS, ROWS};
use super::matrix::Matrix;
use super::shape::{CHANNELS, Shape};

/// The features of a cell that the policy reads, which are the first.
pub const POLICY_CHANNELS: usize = 32;
pub const POLICY_HIDDEN: usize = 16;
/// The features that sum up a region.
pub const SUMMARY: usize = 32;

/// Where each part of the trunk's inputs starts.
pub mod pooled {
    use super::super::simd::LANES;
    use super::{CHANNELS, SUMMARY};

    pub const SUMMARIES: usize = 0;
    pub const CELL_SUMS: usize = SUMMARIES + SUMMARY;
    pub const ROOM: usize = CELL_SUMS + CHANNELS;
    /// For each vector of the nodes' channels, their sums and then their maxima.
    pub const NODES: usize = ROOM + 2;

    pub const fn count(graph: usize) -> usize {
        NODES + 2 * graph
    }

    /// The inputs that hold the sum and the maximum of one of the nodes' channels.
    pub const fn of_nodes(channel: usize) -> [usize; 2] {
        let sum = NODES + channel + channel / LANES * LANES;
        [sum, sum + LANES]
    }
}

/// The outputs start with a bias and an output weight for each hidden unit of the policy. Then come
/// the logits of a win and of a loss, each against half a draw.
pub const WIN: usize = 2 * POLICY_HIDDEN;
pub const LOSS: usize = WIN + 1;
/// The logarithm of how much more the value is likely to err than its variance suggests.
pub const UNCERTAINTY: usize = WIN + 2;
/// The logarithm of the plies until the game is decided, over 16.
#[cfg(feature = "cli")]
pub const PLIES: usize = WIN + 3;
/// After some padding, the policy's weight for each channel of a node.
pub const NODE_WEIGHTS: usize = WIN + 16;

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

/// The weights have a row for each input.
#[derive(Clone)]
pub struct Dense<T> {
    pub weights: Matrix<T>,
    pub bias: Matrix<T>,
}

/// One round of mixing: a sum over a node's edges, channel by channel, and then a dense layer.
#[derive(Clone)]
pub struct Round<T> {
    pub own: Matrix<T>,
    pub edges: Matrix<T>,
    /// From each channel's maximum over the nodes to the bias of their sums. The first round has
    /// none, since its bias is each node's row of the embeddings.
    pub overview: Option<Dense<T>>,
    pub dense: Dense<T>,
}

/// All but the embeddings.
#[derive(Clone)]
pub struct Layers<T> {
    pub shape: Shape,
    /// What a diagonal line's row is multiplied by.
    pub diagonal: Matrix<T>,
    /// For a corner, an edge and the centre.
    pub regions: [Dense<T>; 3],
    /// How the cells round a node add to its first sum.
    pub node_rings: Matrix<T>,
    pub rounds: Vec<Round<T>>,
    pub trunk: Dense<T>,
    /// Added to the trunk's bias.
    pub contexts: Matrix<T>,
    pub hidden: Dense<T>,
    /// The value, and what the position does to the optimistic policy.
    pub output: Dense<T>,
    /// The same for the plain policy. Its outputs for the value are not used.
    pub plain: Dense<T>,
    pub rings: Matrix<T>,
    pub ring_bias: Matrix<T>,
    pub policy: Dense<T>,
}

#[derive(Clone)]
pub struct Weights<T> {
    pub embeddings: Box<[Row<T>]>,
    pub layers: Layers<T>,
}

/// How a tensor is quantised.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(any(feature = "cli", test)),
    expect(dead_code, reason = "only the trainer quantises")
)]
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

pub type Tensor<'a, T> = (&'a mut Matrix<T>, Format);

impl<T: Copy + Default> Dense<T> {
    fn zeroed(inputs: usize, outputs: usize) -> Self {
        Self { weights: Matrix::zeroed(inputs, outputs), bias: Matrix::zeroed(1, outputs) }
    }
}

impl<T: Copy + Default> Layers<T> {
    pub fn zeroed(shape: Shape) -> Self {
        let Shape { graph, rounds, trunk, hidden, .. } = shape;
        let round = |index: usize| {
            let width = if index == 0 { CHANNELS } else { graph };
            Round {
                own: Matrix::zeroed(1, width),
                edges: Matrix::zeroed(EDGE_KINDS, width),
                overview: (index > 0).then(|| Dense::zeroed(graph, graph)),
                dense: Dense::zeroed(width, graph),
            }
        };
        Self {
            shape,
            diagonal: Matrix::zeroed(1, CHANNELS),
            regions: std::array::from_fn(|_| Dense::zeroed(CHANNELS, SUMMARY)),
            node_rings: Matrix::zeroed(NODE_RINGS.len(), CHANNELS),
            rounds: (0..rounds).map(round).collect(),
            trunk: Dense::zeroed(pooled::count(graph), trunk),
            contexts: Matrix::zeroed(CONTEXTS, trunk),
            hidden: Dense::zeroed(trunk, hidden),
            output: Dense::zeroed(hidden, NODE_WEIGHTS + graph),
            plain: Dense::zeroed(hidden, NODE_WEIGHTS + graph),
            rings: Matrix::zeroed(RINGS.len(), POLICY_CHANNELS),
            ring_bias: Matrix::zeroed(1, POLICY_CHANNELS),
            policy: Dense::zeroed(POLICY_CHANNELS, POLICY_HIDDEN),
        }
    }

    /// The tensors that work channel by channel, and the dense layers. The rounds' come last in each.
    pub fn parts(&mut self) -> (Vec<Tensor<'_, T>>, Vec<&mut Dense<T>>) {
        let mut depthwise = vec![
            (&mut self.diagonal, Format::FRACTION),
            (&mut self.contexts, Format::UNIT),
            (&mut self.rings, Format::FRACTION),
            (&mut self.ring_bias, Format::UNIT),
            (&mut self.node_rings, Format::FRACTION),
        ];
        let mut dense = vec![&mut self.plain];
        dense.extend(&mut self.regions);
        dense.extend([&mut self.trunk, &mut self.hidden, &mut self.output, &mut self.policy]);
        for round in &mut self.rounds {
            depthwise.extend([(&mut round.own, Format::EDGE), (&mut round.edges, Format::EDGE)]);
            dense.extend(round.overview.iter_mut().chain([&mut round.dense]));
        }
        (depthwise, dense)
    }

    /// In the order of the file.
    pub fn tensors(&mut self) -> impl Iterator<Item = Tensor<'_, T>> {
        let (depthwise, dense) = self.parts();
        depthwise.into_iter().chain(
            dense.into_iter().flat_map(|Dense { weights, bias }| {
                [(weights, Format::WEIGHT), (bias, Format::UNIT)]
            }),
        )
    }
}

impl<T: Copy + Default> Weights<T> {
    pub fn zeroed(shape: Shape) -> Self {
        let embeddings = vec![Row([T::default(); _]); ROWS].into();
        Self { embeddings, layers: Layers::zeroed(shape) }
    }

    /// The embeddings, with a length that the compiler knows.
    #[inline(always)]
    pub fn rows(&self) -> &[Row<T>; ROWS] {
        self.embeddings.first_chunk().expect("there is a row for each id")
    }

    /// In the order of the file.
    pub fn tensors(&mut self) -> impl Iterator<Item = (&mut [T], Format)> {
        let cells = self.layers.shape.cells;
        let rows =
            self.embeddings.iter_mut().map(move |row| (&mut row.0[..cells], Format::EMBEDDING));
        rows.chain(self.layers.tensors().map(|(matrix, format)| (&mut matrix[..], format)))
    }
}

#[cfg(any(feature = "cli", test))]
impl<T: Copy + Default> Layers<T> {
    /// Adds the zeros that make these layers of a larger `shape`.
    pub fn grow(&mut self, shape: Shape) {
        let mut old = std::mem::replace(self, Self::zeroed(shape));
        let copy = |to: &mut Matrix<T>, from: &Matrix<T>| {
            to.rows_mut()
                .zip(from.rows())
                .for_each(|(to, from)| to[..from.len()].copy_from_slice(from));
        };
        let (new, old) = (self.parts(), old.parts());
        new.0.into_iter().zip(old.0).for_each(|(to, from)| copy(to.0, from.0));
        for (to, from) in new.1.into_iter().zip(old.1) {
            copy(&mut to.weights, &from.weights);
            copy(&mut to.bias, &from.bias);
        }
    }
}

#[cfg(any(feature = "cli", test))]
impl<T: Copy + Default> Weights<T> {
    fn convert<U: Copy + Default>(&self, convert: impl Fn(T, Format) -> U) -> Weights<U> {
        let mut converted = Weights::zeroed(self.layers.shape);
        for ((to, format), (from, _)) in converted.tensors().zip(self.clone().tensors()) {
            to.iter_mut().zip(from).for_each(|(to, from)| *to = convert(*from, format));
        }
        converted
    }
}

#[cfg(any(feature = "cli", test))]
impl Weights<f32> {
    pub fn quantised(&self) -> Weights<i16> {
        self.convert(|weight, Format { bits, limit }| {
            (weight.clamp(-limit, limit) * (1 << bits) as f32).round() as i16
        })
    }
}

#[cfg(any(feature = "cli", test))]
impl Weights<i16> {
    pub fn dequantised(&self) -> Weights<f32> {
        self.convert(|weight, format| f32::from(weight) / (1 << format.bits) as f32)
    }
}
