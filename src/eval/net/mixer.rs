//! Two rounds of mixing over the graph, by which a threat learns of the threats that it could be
//! combined with. A move changes most nodes' neighbourhoods, so this starts afresh each time from
//! the accumulator's cells.

use super::accumulator::Accumulator;
use super::graph::{EDGE_KINDS, Edge, Graph};
use super::inputs::{self, THREAT_ROWS};
use super::layer::{Aligned, Layer};
use super::simd::{LANES, Simd};
use super::weights::{CHANNELS, Layers, MAX_NODE, NODE_CHANNELS, Round, Weights, bits};
use crate::game::Size;

type Features = Aligned<[i16; NODE_CHANNELS]>;

/// What a node sends along its edges in one round, and the sum of what it has received.
#[derive(Clone, Copy)]
struct Mailbox<const C: usize> {
    message: Aligned<[i16; C]>,
    sum: Aligned<[i16; C]>,
}

/// The graph of one position, and its nodes' features.
#[derive(Clone)]
pub struct Nodes {
    pub graph: Graph,
    first: Vec<Mailbox<CHANNELS>>,
    second: Vec<Mailbox<NODE_CHANNELS>>,
    /// By number.
    features: Box<[Features]>,
}

impl Nodes {
    pub fn new() -> Self {
        let features = vec![Aligned([0; _]); Size::MAX_AREA].into();
        Self { graph: Graph::new(), first: Vec::new(), second: Vec::new(), features }
    }

    #[inline(always)]
    pub fn features(&self) -> &[Features] {
        &self.features[..self.graph.points.len()]
    }

    /// Writes each channel's sum over the nodes, and then each one's maximum.
    #[inline(always)]
    pub fn pool<S: Simd>(&self, simd: S, pooled: &mut [i16]) {
        let (mut sums, mut maxima) = ([0; NODE_CHANNELS], [0; NODE_CHANNELS]);
        for features in self.features() {
            for (sum, &feature) in sums.iter_mut().zip(&features.0) {
                *sum += i32::from(feature);
            }
            for (most, words) in maxima.as_chunks_mut().0.iter_mut().zip(features.0.as_chunks().0) {
                *most = simd.store(simd.max(simd.load(most), simd.load(words)));
            }
        }
        for (input, sum) in pooled.iter_mut().zip(sums) {
            *input = (sum >> (bits::NODE_SUM - bits::UNIT)).min(i16::MAX.into()) as i16;
        }
        pooled[NODE_CHANNELS..].copy_from_slice(&maxima);
    }
}

pub struct Mixer {
    first: Depthwise<CHANNELS>,
    first_dense: Layer<{ CHANNELS / 2 }, { NODE_CHANNELS / 8 }>,
    second: Depthwise<NODE_CHANNELS>,
    second_bias: Features,
    second_dense: Layer<{ NODE_CHANNELS / 2 }, { NODE_CHANNELS / 8 }>,
}

impl Mixer {
    /// `None` if every node's features would be zero, as in a net of version 1.
    pub fn new(layers: &Layers<i16>) -> Option<Box<Self>> {
        let (first, second) = (&layers.first.dense, &layers.second.dense);
        let rows = first.weights.iter().chain(&second.weights).chain([&first.bias, &second.bias]);
        rows.flatten().any(|&weight| weight != 0).then(|| {
            Box::new(Self {
                first: Depthwise::new(&layers.first),
                first_dense: Layer::new(first, bits::UNIT),
                second: Depthwise::new(&layers.second),
                second_bias: Aligned(layers.second_bias),
                second_dense: Layer::new(second, bits::UNIT),
            })
        })
    }

    /// `accumulator` and the nodes of the graph must be those of one position.
    #[inline(always)]
    pub fn run<S: Simd>(
        &self,
        simd: S,
        accumulator: &Accumulator,
        weights: &Weights<i16>,
        nodes: &mut Nodes,
    ) {
        let Nodes { graph, first, second, features } = nodes;
        graph.find_edges(|point| accumulator.flanks[point.index()]);
        let count = graph.points.len();
        if first.len() < count {
            first.resize(count, Mailbox::EMPTY);
            second.resize(count, Mailbox::EMPTY);
        }
        let (first, second) = (&mut first[..count], &mut second[..count]);

        for (mailbox, &point) in first.iter_mut().zip(&graph.points) {
            let slot = inputs::slot(point);
            let bias = &weights.embeddings[usize::from(accumulator.threats[slot]) + THREAT_ROWS];
            self.first.open(simd, mailbox, &accumulator.cells[slot].0, &bias.0, bits::CELL);
        }
        self.first.exchange(simd, graph.edges(), first);
        for ((from, to), features) in first.iter().zip(&mut *second).zip(&mut *features) {
            let layer = &self.first_dense;
            features.0 = layer.apply(simd, &from.sum.0, &layer.bias, Some(MAX_NODE));
            self.second.open(simd, to, &features.0, &self.second_bias.0, bits::UNIT);
        }
        self.second.exchange(simd, graph.edges(), second);
        for (from, features) in second.iter().zip(&mut *features) {
            let layer = &self.second_dense;
            let changes: [i16; NODE_CHANNELS] = layer.apply(simd, &from.sum.0, &layer.bias, None);
            for (words, change) in
                features.0.as_chunks_mut().0.iter_mut().zip(changes.as_chunks().0)
            {
                let changed = simd.add_saturating(simd.load(words), simd.load(change));
                *words = simd.store(simd.clip(changed, MAX_NODE));
            }
        }
    }
}

impl<const C: usize> Mailbox<C> {
    const EMPTY: Self = Self { message: Aligned([0; C]), sum: Aligned([0; C]) };
}

/// The part of a round that keeps the channels apart.
struct Depthwise<const C: usize> {
    own: Aligned<[i16; C]>,
    edges: Aligned<[[i16; C]; EDGE_KINDS]>,
}

impl<const C: usize> Depthwise<C> {
    fn new(round: &Round<i16, C>) -> Self {
        Self { own: Aligned(round.own), edges: Aligned(round.edges) }
    }

    /// Starts a node's sum with its bias and its own features, which have `input_bits`.
    #[inline(always)]
    fn open<S: Simd>(
        &self,
        simd: S,
        mailbox: &mut Mailbox<C>,
        features: &[i16; C],
        bias: &[i16; C],
        input_bits: u32,
    ) {
        for i in 0..C / LANES {
            let message = simd.shift_left(load(simd, features, i), bits::MESSAGE - input_bits);
            let bias = simd.shift_left(load(simd, bias, i), bits::UNIT - input_bits);
            let own = simd.scale(message, load(simd, &self.own.0, i));
            store(simd, &mut mailbox.message.0, i, message);
            store(simd, &mut mailbox.sum.0, i, simd.add(bias, own));
        }
    }

    /// Sends the messages both ways along each edge, and rectifies the sums. They wrap, so that
    /// the order of the edges, which turning the board changes, makes no difference.
    #[inline(always)]
    fn exchange<S: Simd>(&self, simd: S, edges: &[Edge], mailboxes: &mut [Mailbox<C>]) {
        for &Edge { ends: [a, b], kind } in edges {
            let (a, b, weights) =
                (usize::from(a), usize::from(b), &self.edges.0[usize::from(kind)]);
            for i in 0..C / LANES {
                let weights = load(simd, weights, i);
                for (from, to) in [(a, b), (b, a)] {
                    let message = simd.scale(load(simd, &mailboxes[from].message.0, i), weights);
                    let sum = &mut mailboxes[to].sum.0;
                    store(simd, sum, i, simd.add(load(simd, sum, i), message));
                }
            }
        }
        for Mailbox { sum, .. } in mailboxes {
            for words in sum.0.as_chunks_mut().0 {
                *words = simd.store(simd.clip(simd.load(words), i16::MAX));
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd, const C: usize>(simd: S, from: &[i16; C], index: usize) -> S::Words {
    simd.load(&from.as_chunks().0[index])
}

#[inline(always)]
fn store<S: Simd, const C: usize>(simd: S, to: &mut [i16; C], index: usize, words: S::Words) {
    to.as_chunks_mut().0[index] = simd.store(words);
}
