//! The sizes that differ from net to net.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::simd::LANES;

/// The features of a cell.
pub const CHANNELS: usize = 64;
pub const MOST_NODE_CHANNELS: usize = 128;
/// In the trunk, or in the last hidden layer.
pub const MOST_UNITS: usize = 256;
pub const MOST_ROUNDS: usize = 8;

/// Its text form is `graph=64,rounds=4`, with any size that is left out as in [`Shape::STANDARD`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// How many of a cell's [`CHANNELS`] are in use. Fewer make a smaller file, but no faster a net.
    pub cells: usize,
    /// The features of a node of the graph.
    pub graph: usize,
    /// Of mixing over the graph.
    pub rounds: usize,
    pub trunk: usize,
    pub hidden: usize,
}

impl Shape {
    /// What learning grows a net to, unless it is told otherwise.
    pub const STANDARD: Self =
        Self { cells: CHANNELS, graph: 64, rounds: 4, trunk: 128, hidden: 64 };
    /// In a file, each size is a little-endian 64-bit word.
    pub const BYTES: usize = Self::NAMES.len() * size_of::<u64>();
    const NAMES: [&str; 5] = ["cells", "graph", "rounds", "trunk", "hidden"];

    fn sizes(self) -> [usize; 5] {
        [self.cells, self.graph, self.rounds, self.trunk, self.hidden]
    }

    fn from_sizes(sizes: [usize; 5]) -> Result<Self> {
        let steps = [1, LANES, 1, LANES, LANES];
        let limits = [CHANNELS, MOST_NODE_CHANNELS, MOST_ROUNDS, MOST_UNITS, MOST_UNITS];
        for (index, size) in sizes.into_iter().enumerate() {
            let (name, step, most) = (Self::NAMES[index], steps[index], limits[index]);
            ensure!((step..=most).contains(&size), "{name} has to be from {step} to {most}");
            ensure!(size.is_multiple_of(step), "{name} has to be a multiple of {step}");
        }
        let [cells, graph, rounds, trunk, hidden] = sizes;
        Ok(Self { cells, graph, rounds, trunk, hidden })
    }

    #[cfg(any(feature = "cli", test))]
    pub fn encode(self) -> impl Iterator<Item = u8> {
        self.sizes().into_iter().flat_map(|size| (size as u64).to_le_bytes())
    }

    /// There have to be [`Shape::BYTES`] of `bytes`.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        Self::from_sizes(std::array::from_fn(|index| word(index).try_into().unwrap_or(0)))
    }

    /// The smallest shape that holds both.
    #[cfg(feature = "cli")]
    pub fn union(self, other: Self) -> Self {
        let [cells, graph, rounds, trunk, hidden] =
            std::array::from_fn(|index| self.sizes()[index].max(other.sizes()[index]));
        Self { cells, graph, rounds, trunk, hidden }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts =
            Self::NAMES.iter().zip(self.sizes()).map(|(name, size)| format!("{name}={size}"));
        f.write_str(&parts.collect::<Vec<_>>().join(","))
    }
}

impl FromStr for Shape {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut sizes = Self::STANDARD.sizes();
        for part in text.split(',') {
            let (name, size) = part.split_once('=').unwrap_or((part, ""));
            let is_named = |each: &&str| each.eq_ignore_ascii_case(name.trim());
            let Some(index) = Self::NAMES.iter().position(is_named) else {
                bail!("a shape is written as {}", Self::STANDARD);
            };
            let name = Self::NAMES[index];
            sizes[index] =
                size.trim().parse().ok().with_context(|| format!("{name} takes a number"))?;
        }
        Self::from_sizes(sizes)
    }
}

/// Evaluates `$work` with the constant `$channels` set to `$width`, which is a [`Shape::graph`] or
/// [`CHANNELS`]. A loop over a few vectors is only fast if the compiler knows how many.
macro_rules! with_channels {
    ($width:expr, |$channels:ident| $work:expr) => {
        with_channels!(@match $width, $channels, $work, 32 64 96 128)
    };
    (@match $width:expr, $channels:ident, $work:expr, $($each:literal)+) => {
        match $width {
            $($each => {
                const $channels: usize = $each;
                $work
            })+
            _ => unreachable!("a shape is checked when it is made"),
        }
    };
}
pub(crate) use with_channels;
