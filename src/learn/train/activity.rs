//! What the net's units put out over some positions: their means, and which of them are dead.

use std::fmt;

use crate::eval::net::weights::{
    CHANNELS, HIDDEN, NODE_CHANNELS, POLICY_CHANNELS, POLICY_HIDDEN, TRUNK, pooled,
};

/// A unit is dead if it fires less than once in this many positions.
const RAREST: u32 = 500;
pub const WIDEST: usize = pooled::COUNT;

/// The vectors of a forward pass, each after those that it is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Cells,
    RegionSums,
    Summaries,
    FirstSums,
    FirstNodes,
    SecondSums,
    SecondNodes,
    Pooled,
    Trunk,
    Hidden,
    Surroundings,
    PolicyHidden,
}

impl Stage {
    pub const COUNT: usize = Self::PolicyHidden as usize + 1;

    /// Those that end in a rectifier, with their widths. The others only pool.
    pub const LAYERS: [(Self, usize); 10] = [
        (Self::Cells, CHANNELS),
        (Self::Summaries, HIDDEN),
        (Self::FirstSums, CHANNELS),
        (Self::FirstNodes, NODE_CHANNELS),
        (Self::SecondSums, NODE_CHANNELS),
        (Self::SecondNodes, NODE_CHANNELS),
        (Self::Trunk, TRUNK),
        (Self::Hidden, HIDDEN),
        (Self::Surroundings, POLICY_CHANNELS),
        (Self::PolicyHidden, POLICY_HIDDEN),
    ];

    /// What each dense layer reads, in the order of `Layers::parts`.
    pub const DENSE_INPUTS: [Self; 9] = [
        Self::RegionSums,
        Self::RegionSums,
        Self::RegionSums,
        Self::FirstSums,
        Self::SecondSums,
        Self::Pooled,
        Self::Trunk,
        Self::Hidden,
        Self::Surroundings,
    ];
}

/// By stage and unit.
pub type Means = [[f32; WIDEST]; Stage::COUNT];

#[derive(Clone)]
pub struct Activity {
    pub positions: u32,
    vectors: [u32; Stage::COUNT],
    sums: Means,
    firings: [[u32; WIDEST]; Stage::COUNT],
}

impl Activity {
    pub fn new() -> Box<Self> {
        Box::new(Self { positions: 0, vectors: [0; _], sums: [[0.0; _]; _], firings: [[0; _]; _] })
    }

    #[inline(always)]
    pub fn record<'a, const N: usize>(
        &mut self,
        stage: Stage,
        vectors: impl Iterator<Item = &'a [f32; N]>,
    ) {
        let (sums, firings) = (&mut self.sums[stage as usize], &mut self.firings[stage as usize]);
        for vector in vectors {
            self.vectors[stage as usize] += 1;
            for i in 0..N {
                sums[i] += vector[i];
                firings[i] += u32::from(vector[i] > 0.0);
            }
        }
    }

    /// Moves `means` by `share` of the way to those seen here.
    pub fn pull(&self, means: &mut Means, share: f32) {
        for ((means, sums), &count) in means.iter_mut().zip(&self.sums).zip(&self.vectors) {
            for (mean, sum) in means.iter_mut().zip(sums).filter(|_| count > 0) {
                *mean += share * (sum / count as f32 - *mean);
            }
        }
    }

    /// None if the stage never ran, as the policy does not without a target.
    pub fn dead_units(&self, (stage, width): (Stage, usize)) -> Vec<usize> {
        let (firings, has_run) = (&self.firings[stage as usize], self.vectors[stage as usize] > 0);
        (0..width).filter(|&unit| has_run && firings[unit] <= self.positions / RAREST).collect()
    }
}

/// The count of dead units, and the layers that they are in.
impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dead = Stage::LAYERS.map(|layer| (layer.0, self.dead_units(layer).len()));
        let units: usize = Stage::LAYERS.iter().map(|layer| layer.1).sum();
        write!(f, "{} of {units} units dead", dead.iter().map(|layer| layer.1).sum::<usize>())?;
        let places = dead.iter().filter(|layer| layer.1 > 0);
        let places: Vec<_> = places.map(|(stage, count)| format!("{stage:?} {count}")).collect();
        if places.is_empty() { Ok(()) } else { write!(f, " ({})", places.join(", ")) }
    }
}
