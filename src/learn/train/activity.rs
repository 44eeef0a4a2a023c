//! What the net's units put out over some positions: their means, and which of them are dead.

use std::fmt;

use super::dense::WIDEST;
use crate::engine::eval::net::Shape;
use crate::engine::eval::net::shape::MOST_ROUNDS;
use crate::engine::eval::net::weights::{POLICY_CHANNELS, POLICY_HIDDEN, SUMMARY};

/// A unit is dead if it fires less than once in this many positions.
const RAREST: u32 = 500;

/// The vectors of a forward pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Cells,
    RegionSums,
    Summaries,
    /// What a round's overview reads.
    Maxima(usize),
    /// What a round's dense layer reads.
    Sums(usize),
    /// What all the rounds put out.
    Nodes,
    Pooled,
    Trunk,
    Hidden,
    Surroundings,
    PolicyHidden,
}

impl Stage {
    const COUNT: usize = 9 + 2 * MOST_ROUNDS;

    pub fn index(self) -> usize {
        match self {
            Self::Cells => 0,
            Self::RegionSums => 1,
            Self::Summaries => 2,
            Self::Nodes => 3,
            Self::Pooled => 4,
            Self::Trunk => 5,
            Self::Hidden => 6,
            Self::Surroundings => 7,
            Self::PolicyHidden => 8,
            Self::Maxima(round) => 9 + 2 * round,
            Self::Sums(round) => 10 + 2 * round,
        }
    }

    /// Those that end in a rectifier, with their widths, each after those that it is made from.
    pub fn layers(Shape { cells, graph, rounds, trunk, hidden }: Shape) -> Vec<(Self, usize)> {
        let mut layers = vec![(Self::Cells, cells), (Self::Summaries, SUMMARY)];
        layers.extend([(Self::Sums(0), cells), (Self::Nodes, graph)]);
        layers.extend((1..rounds).map(|round| (Self::Sums(round), graph)));
        layers.extend([(Self::Trunk, trunk), (Self::Hidden, hidden)]);
        layers.extend([
            (Self::Surroundings, POLICY_CHANNELS.min(cells)),
            (Self::PolicyHidden, POLICY_HIDDEN),
        ]);
        layers
    }

    /// What each dense layer reads, in the order of `Layers::parts`, for as many rounds as there are.
    pub fn dense_inputs() -> impl Iterator<Item = Self> {
        let heads = [Self::Pooled, Self::Trunk, Self::Hidden, Self::Surroundings];
        let later = (1..).flat_map(|round| [Self::Maxima(round), Self::Sums(round)]);
        let first = [Self::Hidden].into_iter().chain([Self::RegionSums; 3]);
        first.chain(heads).chain([Self::Sums(0)]).chain(later)
    }
}

/// By [`Stage::index`] and unit.
pub type Means = [[f32; WIDEST]; Stage::COUNT];

#[derive(Clone)]
pub struct Activity {
    pub shape: Shape,
    pub positions: u32,
    vectors: [u32; Stage::COUNT],
    sums: Means,
    firings: [[u32; WIDEST]; Stage::COUNT],
}

impl Activity {
    pub fn new(shape: Shape) -> Box<Self> {
        Box::new(Self {
            shape,
            positions: 0,
            vectors: [0; _],
            sums: [[0.0; _]; _],
            firings: [[0; _]; _],
        })
    }

    pub fn record<'a>(&mut self, stage: Stage, vectors: impl Iterator<Item = &'a [f32]>) {
        let (sums, firings) = (&mut self.sums[stage.index()], &mut self.firings[stage.index()]);
        for vector in vectors {
            self.vectors[stage.index()] += 1;
            for ((sum, firings), &value) in sums.iter_mut().zip(&mut *firings).zip(vector) {
                *sum += value;
                *firings += u32::from(value > 0.0);
            }
        }
    }

    /// Moves `means` by `share` of the way to those seen here.
    pub fn pull(&self, means: &mut Means, share: f32) {
        for ((means, sums), &count) in means.iter_mut().zip(&self.sums).zip(&self.vectors) {
            for (mean, sum) in means.iter_mut().zip(sums).filter(|_| count > 0) {
                // The tiny term keeps a silent unit's mean from becoming subnormal, which is slow.
                *mean += share * (sum / count as f32 - *mean) + 1e-12;
            }
        }
    }

    /// None if the stage never ran, as the policy does not without a target.
    pub fn dead_units(&self, (stage, width): (Stage, usize)) -> Vec<usize> {
        let (firings, has_run) = (&self.firings[stage.index()], self.vectors[stage.index()] > 0);
        (0..width).filter(|&unit| has_run && firings[unit] <= self.positions / RAREST).collect()
    }
}

/// The count of dead units, and the layers that they are in.
impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layers = Stage::layers(self.shape);
        let dead =
            Vec::from_iter(layers.iter().map(|&layer| (layer.0, self.dead_units(layer).len())));
        let units: usize = layers.iter().map(|layer| layer.1).sum();
        write!(f, "{} of {units} units dead", dead.iter().map(|layer| layer.1).sum::<usize>())?;
        let places = dead.iter().filter(|layer| layer.1 > 0);
        let places: Vec<_> = places.map(|(stage, count)| format!("{stage:?} {count}")).collect();
        if places.is_empty() { Ok(()) } else { write!(f, " ({})", places.join(", ")) }
    }
}
