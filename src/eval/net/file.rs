//! A net as bytes: a header of six little-endian words, then every weight as an `i16`.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::Net;
use super::weights::Weights;
use crate::files::{MEGABYTE, checksum, read_bytes};

const MAGIC: &[u8; 8] = b"MIZI-NET";
/// A version fixes the shape as well as the layout.
const VERSION: u64 = 1;
const HEADER_BYTES: usize = 48;
/// The checksum covers all that follows it.
const CHECKED_FROM: usize = 24;
const MAX_BYTES: u64 = 8 * MEGABYTE;

/// The work behind a net, its ancestors' included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lineage {
    pub generation: u64,
    pub positions: u64,
    /// Summed over the cores.
    pub work: Duration,
}

impl Lineage {
    /// Of the net that is trained from `parent`, or from nothing, on `positions` that took `work`.
    pub fn after(parent: Option<&Net>, positions: u64, work: Duration) -> Self {
        let before = parent.map(|net| net.lineage).unwrap_or_default();
        Self {
            generation: before.generation.saturating_add(1),
            positions: before.positions.saturating_add(positions),
            work: before.work.saturating_add(work),
        }
    }
}

impl fmt::Display for Lineage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { generation, positions, .. }, hours) = (self, self.work.as_secs_f64() / 3600.0);
        write!(f, "generation {generation}, {positions} positions, {hours:.2} core-hours")
    }
}

impl Net {
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(&read_bytes(path, MAX_BYTES)?).with_context(|| path.display().to_string())
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.starts_with(MAGIC), "this is not a Mizi net");
        let (header, body) =
            bytes.split_at_checked(HEADER_BYTES).context("the net is cut short")?;
        let word = |index: usize| u64::from_le_bytes(header.as_chunks().0[index]);
        let version = word(1);
        ensure!(
            version == VERSION,
            "the net is of version {version}, and this Mizi reads {VERSION}"
        );

        let (mut weights, mut rest) = (Weights::zeroed(), body);
        for (tensor, _) in weights.tensors() {
            let Some(part) = rest.split_off(..2 * tensor.len()) else {
                bail!("the net is cut short");
            };
            for (weight, &pair) in tensor.iter_mut().zip(part.as_chunks().0) {
                *weight = i16::from_le_bytes(pair).max(-i16::MAX);
            }
        }
        ensure!(rest.is_empty(), "the net has {} bytes too many", rest.len());
        ensure!(
            word(2) == checksum(&bytes[CHECKED_FROM..]),
            "the net is damaged: its checksum is wrong"
        );
        let work = Duration::from_secs(word(5));
        Ok(Self::new(weights, Lineage { generation: word(3), positions: word(4), work }))
    }

    pub fn encode(&self) -> Vec<u8> {
        let Lineage { generation, positions, work } = self.lineage;
        let mut bytes = MAGIC.to_vec();
        bytes.extend(
            [VERSION, 0, generation, positions, work.as_secs()]
                .map(u64::to_le_bytes)
                .as_flattened(),
        );
        for (tensor, _) in self.weights.clone().tensors() {
            bytes.extend(tensor.iter().flat_map(|weight| weight.to_le_bytes()));
        }
        let sum = checksum(&bytes[CHECKED_FROM..]);
        bytes[CHECKED_FROM - 8..CHECKED_FROM].copy_from_slice(&sum.to_le_bytes());
        bytes
    }
}
