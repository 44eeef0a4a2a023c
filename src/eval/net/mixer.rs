//! Two rounds of mixing over the graph, by which a threat learns of the threats that it could be
//! combined with. A move changes most nodes' neighbourhoods, so this starts afresh each time from
//! the accumulator's cells.

use super::accumulator::Accumulator;
use super::graph::{EDGE_KINDS, Edge, Graph};
use super::inputs::THREAT_ROWS;
use super::layer::{Aligned, GROUP, Layer};
use super::simd::{LANES, Simd};
use super::weights::{CHANNELS, Layers, MAX_NODE, NODE_CHANNELS, Round, Weights, bits};

type Features = Aligned<[i16; NODE_CHANNELS]>;

/// What each node sends along its edges in one round, and the sum of what it has received.
#[derive(Clone, Default)]
struct Mailboxes<const C: usize> {
    messages: Vec<Aligned<[i16; C]>>,
    sums: Vec<Aligned<[i16; C]>>,
}

/// The nodes of the position that was mixed last, by number. A few spare ones fill the last batch.
#[derive(Clone, Default)]
pub struct Nodes {
    count: usize,
    first: Mailboxes<CHANNELS>,
    second: Mailboxes<NODE_CHANNELS>,
    features: Vec<Features>,
}

impl Nodes {
    #[cold]
    fn grow(&mut self, room: usize) {
        for rows in [&mut self.first.messages, &mut self.first.sums] {
            rows.resize(room, Aligned([0; _]));
        }
        for rows in [&mut self.second.messages, &mut self.second.sums, &mut self.features] {
            rows.resize(room, Aligned([0; _]));
        }
    }

    #[inline(always)]
    pub fn features(&self) -> &[Features] {
        &self.features[..self.count]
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
    first_dense: Layer<{ CHANNELS / 2 }, { NODE_CHANNELS / GROUP }>,
    second: Depthwise<NODE_CHANNELS>,
    second_bias: Features,
    second_dense: Layer<{ NODE_CHANNELS / 2 }, { NODE_CHANNELS / GROUP }>,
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

    /// `accumulator` and the nodes of `graph` must be those of one position.
    #[inline(always)]
    pub fn run<S: Simd>(
        &self,
        simd: S,
        accumulator: &Accumulator,
        weights: &Weights<i16>,
        graph: &mut Graph,
        nodes: &mut Nodes,
    ) {
        graph.find_edges(|point| accumulator.sites[point.index()].flanks);
        nodes.count = graph.points.len();
        let padded = nodes.count.next_multiple_of(S::BATCH);
        if nodes.features.len() < padded {
            nodes.grow(padded);
        }
        let (mut first, mut second) = (nodes.first.take(padded), nodes.second.take(padded));
        let (features, rows) = (&mut nodes.features[..padded], weights.rows());

        for (node, point) in graph.points.iter().enumerate() {
            let site = &accumulator.sites[point.index()];
            let bias = &rows[usize::from(site.threats) + THREAT_ROWS];
            let cell = &accumulator.cells[usize::from(site.slot)];
            self.first.open(simd, &mut first, node, &cell.0, &bias.0, bits::CELL);
        }
        self.first.exchange(simd, graph.edges(), &mut first);
        self.first_dense.apply_to_rows(simd, first.sums, features, Some(MAX_NODE));

        for (node, features) in features.iter().enumerate() {
            self.second.open(simd, &mut second, node, &features.0, &self.second_bias.0, bits::UNIT);
        }
        self.second.exchange(simd, graph.edges(), &mut second);
        // The messages are delivered, so their room is free.
        let changes = second.messages;
        self.second_dense.apply_to_rows(simd, second.sums, changes, None);
        for (features, change) in features.iter_mut().zip(changes) {
            let changed = simd.add_saturating(simd.load(&features.0), simd.load(&change.0));
            features.0 = simd.store(simd.clip(changed, MAX_NODE));
        }
    }
}

/// The part of [`Mailboxes`] that is in use.
struct OpenMailboxes<'a, const C: usize> {
    messages: &'a mut [Aligned<[i16; C]>],
    sums: &'a mut [Aligned<[i16; C]>],
}

impl<const C: usize> Mailboxes<C> {
    #[inline(always)]
    fn take(&mut self, nodes: usize) -> OpenMailboxes<'_, C> {
        OpenMailboxes { messages: &mut self.messages[..nodes], sums: &mut self.sums[..nodes] }
    }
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
        mail: &mut OpenMailboxes<'_, C>,
        node: usize,
        features: &[i16; C],
        bias: &[i16; C],
        input_bits: u32,
    ) {
        for i in 0..C / LANES {
            let message = simd.shift_left(load(simd, features, i), bits::MESSAGE - input_bits);
            let bias = simd.shift_left(load(simd, bias, i), bits::UNIT - input_bits);
            let own = simd.scale(message, load(simd, &self.own.0, i));
            store(simd, &mut mail.messages[node].0, i, message);
            store(simd, &mut mail.sums[node].0, i, simd.add(bias, own));
        }
    }

    /// Sends the messages both ways along each edge, and rectifies the sums. They wrap, so that
    /// the order of the edges, which turning the board changes, makes no difference.
    #[inline(always)]
    fn exchange<S: Simd>(&self, simd: S, edges: &[Edge], mail: &mut OpenMailboxes<'_, C>) {
        for &Edge { ends: [a, b], kind } in edges {
            let (a, b, weights) =
                (usize::from(a), usize::from(b), &self.edges.0[usize::from(kind)]);
            for i in 0..C / LANES {
                let weights = load(simd, weights, i);
                for (from, to) in [(a, b), (b, a)] {
                    let message = simd.scale(load(simd, &mail.messages[from].0, i), weights);
                    let sum = &mut mail.sums[to].0;
                    store(simd, sum, i, simd.add(load(simd, sum, i), message));
                }
            }
        }
        for sum in &mut *mail.sums {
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
