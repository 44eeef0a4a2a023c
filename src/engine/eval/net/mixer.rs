//! Rounds of mixing over the graph, by which a threat learns of the threats that it could be
//! combined with. A move changes most nodes' neighbourhoods, so this starts afresh each time from
//! the accumulator's cells.

use super::accumulator::{Accumulator, weigh_ring};
use super::graph::{EDGE_KINDS, Edge, Graph};
use super::inputs::{self, NODE_RINGS, THREAT_ROWS};
use super::layer::{Aligned, Layer};
use super::matrix::Matrix;
use super::narrow::NarrowLayer;
use super::shape::{CHANNELS, MOST_NODE_CHANNELS, with_channels};
use super::simd::{LANES, Simd};
use super::weights::{Dense, Layers, MAX_NODE, Round, Weights, bits, pooled};

/// The nodes of the position that was mixed last, by number. A few spare ones fill the last batch.
pub struct Nodes {
    count: usize,
    features: Matrix<i16>,
    /// What each node sends along its edges in one round, and the sum of what it has received.
    messages: Matrix<i16>,
    sums: Matrix<i16>,
    /// Each channel's, over the nodes.
    maxima: Aligned<[i16; MOST_NODE_CHANNELS]>,
}

impl Nodes {
    pub fn new(channels: usize) -> Self {
        let mailboxes = Matrix::zeroed(0, channels.max(CHANNELS));
        Self {
            count: 0,
            features: Matrix::zeroed(0, channels),
            messages: mailboxes.clone(),
            sums: mailboxes,
            maxima: Aligned([0; _]),
        }
    }

    /// Writes the nodes' part of the trunk's `inputs`.
    #[inline(always)]
    pub fn pool(&self, inputs: &mut [i16]) {
        for first in (0..self.features.width()).step_by(LANES) {
            let mut sums = [0; LANES];
            for node in 0..self.count {
                for (sum, &feature) in sums.iter_mut().zip(&self.features(node)[first..][..LANES]) {
                    *sum += i32::from(feature);
                }
            }
            let [at_sums, at_maxima] = pooled::of_nodes(first);
            for (input, sum) in inputs[at_sums..][..LANES].iter_mut().zip(sums) {
                *input = (sum >> (bits::NODE_SUM - bits::UNIT)).min(i16::MAX.into()) as i16;
            }
            inputs[at_maxima..][..LANES].copy_from_slice(&self.maxima.0[first..][..LANES]);
        }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn features(&self, node: usize) -> &[i16] {
        self.features.row(node)
    }
}

/// A round's dense layer. Training makes narrow ones, and the nets of version 2 have wide ones.
enum RoundLayer {
    Narrow(NarrowLayer),
    Wide(Layer),
}

impl RoundLayer {
    fn new(dense: &Dense<i16>) -> Self {
        NarrowLayer::new(dense)
            .map_or_else(|| Self::Wide(Layer::new(dense, bits::UNIT)), Self::Narrow)
    }

    /// Adds to the nodes' features what it makes of their rectified sums, of `C` channels.
    #[inline(always)]
    fn add_to<S: Simd, const C: usize>(&self, simd: S, nodes: &mut Nodes) {
        let padded = nodes.count.next_multiple_of(S::BATCH);
        let sums = &mut nodes.sums.as_chunks_mut::<C>().0[..padded];
        let features = nodes.features.room_for(padded);
        match self {
            Self::Narrow(layer) => layer.add_to(simd, sums, features),
            Self::Wide(layer) => {
                for words in sums.as_flattened_mut().as_chunks_mut().0 {
                    *words = simd.store(simd.clip(simd.load(words), i16::MAX));
                }
                // The messages are delivered, so their room is free.
                layer.apply_to_rows(simd, sums, &mut nodes.messages, None);
                let changes = nodes.messages.as_chunks().0;
                for (features, change) in features.as_chunks_mut().0.iter_mut().zip(changes) {
                    let changed = simd.add_saturating(simd.load(features), simd.load(change));
                    *features = simd.store(simd.clip(changed, MAX_NODE));
                }
            }
        }
    }
}

pub struct Mixer {
    dense: Vec<RoundLayer>,
    /// Of the rounds after the first.
    overviews: Vec<Layer>,
}

impl Mixer {
    /// `None` if every node's features would be zero, as in a net of version 1.
    pub fn new(Layers { rounds, .. }: &Layers<i16>) -> Option<Self> {
        let dense = rounds.iter().map(|round| &round.dense);
        let overviews = rounds.iter().flat_map(|round| &round.overview);
        let mut weights = dense.clone().flat_map(|dense| dense.weights.iter().chain(&*dense.bias));
        weights.any(|&weight| weight != 0).then(|| Self {
            dense: dense.map(RoundLayer::new).collect(),
            overviews: overviews.map(|dense| Layer::new(dense, bits::UNIT)).collect(),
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
        let (padded, layers) = (nodes.count.next_multiple_of(S::BATCH), &weights.layers);
        let (rows, rings) =
            (weights.rows(), &layers.node_rings.as_chunks::<CHANNELS>().0[..NODE_RINGS.len()]);

        let mut mail = Mailboxes::<CHANNELS>::new(
            &mut nodes.messages,
            &mut nodes.sums,
            padded,
            &layers.rounds[0],
        );
        for (node, point) in graph.points.iter().enumerate() {
            let site = &accumulator.sites[point.index()];
            let (row, mut bias) = (&rows[usize::from(site.threats) + THREAT_ROWS].0, [0; CHANNELS]);
            let around = &accumulator.cells[inputs::span(point)];
            for i in 0..CHANNELS / LANES {
                let mut total = simd.shift_left(load(simd, row, i), bits::UNIT - bits::CELL);
                for (ring, weights) in NODE_RINGS.iter().zip(rings) {
                    total =
                        simd.add(total, weigh_ring(simd, around, ring, i, load(simd, weights, i)));
                }
                store(simd, &mut bias, i, total);
            }
            let cell = &accumulator.cells[usize::from(site.slot)].0;
            mail.open(simd, node, cell, &bias, bits::CELL);
        }
        mail.exchange(simd, graph.edges());
        nodes.features.room_for(padded).fill(0);
        self.dense[0].add_to::<S, CHANNELS>(simd, nodes);
        with_channels!(layers.shape.graph, |C| self.go_on::<S, C>(
            simd,
            layers,
            graph.edges(),
            nodes
        ));
    }

    /// The rounds after the first, each of which adds to the nodes' features.
    #[inline(always)]
    fn go_on<S: Simd, const C: usize>(
        &self,
        simd: S,
        layers: &Layers<i16>,
        edges: &[Edge],
        nodes: &mut Nodes,
    ) {
        let (padded, mut bias) = (nodes.count.next_multiple_of(S::BATCH), Aligned([0; C]));
        for ((round, dense), overview) in
            layers.rounds.iter().zip(&self.dense).skip(1).zip(&self.overviews)
        {
            let features = &nodes.features.as_chunks::<C>().0[..nodes.count];
            overview.apply(simd, &maxima(simd, features).0, &mut bias.0, None);
            let mut mail = Mailboxes::<C>::new(&mut nodes.messages, &mut nodes.sums, padded, round);
            for (node, features) in features.iter().enumerate() {
                mail.open(simd, node, features, &bias.0, bits::UNIT);
            }
            mail.exchange(simd, edges);
            dense.add_to::<S, C>(simd, nodes);
        }
        let most = maxima(simd, &nodes.features.as_chunks::<C>().0[..nodes.count]);
        nodes.maxima.0[..C].copy_from_slice(&most.0);
    }
}

#[inline(always)]
fn maxima<S: Simd, const C: usize>(simd: S, features: &[[i16; C]]) -> Aligned<[i16; C]> {
    let mut maxima = Aligned([0; C]);
    for i in 0..C / LANES {
        let mut most = simd.repeat([0; 2]);
        for features in features {
            most = simd.max(most, load(simd, features, i));
        }
        store(simd, &mut maxima.0, i, most);
    }
    maxima
}

/// The part of a round that keeps the channels apart.
struct Mailboxes<'a, const C: usize> {
    messages: &'a mut [[i16; C]],
    sums: &'a mut [[i16; C]],
    own: &'a [i16; C],
    edges: &'a [[i16; C]; EDGE_KINDS],
}

impl<'a, const C: usize> Mailboxes<'a, C> {
    #[inline(always)]
    fn new(
        messages: &'a mut Matrix<i16>,
        sums: &'a mut Matrix<i16>,
        nodes: usize,
        round: &'a Round<i16>,
    ) -> Self {
        Self {
            messages: &mut messages.room_for(nodes).as_chunks_mut().0[..nodes],
            sums: &mut sums.room_for(nodes).as_chunks_mut().0[..nodes],
            own: &round.own.as_chunks().0[0],
            edges: round.edges.as_chunks().0.first_chunk().expect("there is a row for each kind"),
        }
    }

    /// Starts a node's sum with its bias and its own features, which have `input_bits`.
    #[inline(always)]
    fn open<S: Simd>(
        &mut self,
        simd: S,
        node: usize,
        features: &[i16; C],
        bias: &[i16; C],
        input_bits: u32,
    ) {
        for i in 0..C / LANES {
            let message = simd.shift_left(load(simd, features, i), bits::MESSAGE - input_bits);
            let own = simd.scale(message, load(simd, self.own, i));
            store(simd, &mut self.messages[node], i, message);
            store(simd, &mut self.sums[node], i, simd.add(load(simd, bias, i), own));
        }
    }

    /// Sends the messages both ways along each edge. The sums wrap, so that the order of the edges,
    /// which turning the board changes, makes no difference.
    #[inline(always)]
    fn exchange<S: Simd>(&mut self, simd: S, edges: &[Edge]) {
        for &Edge { ends: [a, b], kind } in edges {
            let (a, b, weights) = (usize::from(a), usize::from(b), &self.edges[usize::from(kind)]);
            for i in 0..C / LANES {
                let weights = load(simd, weights, i);
                for (from, to) in [(a, b), (b, a)] {
                    let message = simd.scale(load(simd, &self.messages[from], i), weights);
                    let sum = &mut self.sums[to];
                    store(simd, sum, i, simd.add(load(simd, sum, i), message));
                }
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
