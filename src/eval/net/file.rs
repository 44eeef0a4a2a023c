//! A net as bytes: its lineage, then every weight as a little-endian `i16`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::weights::Weights;
use super::{Lineage, Net, version_1};
use crate::files::{MEGABYTE, SealedFormat, read_bytes};

/// A version fixes the shape as well as the layout.
const FORMAT: SealedFormat<3> = SealedFormat { noun: "net", magic: b"MIZI-NET", version: 2 };
const MAX_BYTES: u64 = 8 * MEGABYTE;

impl Net {
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(&read_bytes(path, MAX_BYTES)?).with_context(|| path.display().to_string())
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let mut weights = Weights::zeroed();
        let (version, [generation, positions, seconds], mut body) =
            FORMAT.decode(bytes, |version| {
                tensors(&mut weights, version).iter().map(|tensor| size_of_val(&**tensor)).sum()
            })?;
        for tensor in tensors(&mut weights, version) {
            let part;
            (part, body) = body.split_at(size_of_val(tensor));
            for (weight, &pair) in tensor.iter_mut().zip(part.as_chunks().0) {
                *weight = i16::from_le_bytes(pair).max(-i16::MAX);
            }
        }
        if version == 1 {
            version_1::fill_in_fouls(&mut weights);
        }
        Ok(Self::new(
            weights,
            Lineage { generation, positions, work: Duration::from_secs(seconds) },
        ))
    }

    pub fn encode(&self) -> Vec<u8> {
        let Lineage { generation, positions, work } = self.lineage;
        FORMAT.encode([generation, positions, work.as_secs()], |bytes| {
            for (tensor, _) in self.weights.clone().tensors() {
                bytes.extend(tensor.iter().flat_map(|weight| weight.to_le_bytes()));
            }
        })
    }
}

/// What a file of this version holds, in its order.
fn tensors(weights: &mut Weights<i16>, version: u64) -> Vec<&mut [i16]> {
    match version {
        1 => version_1::tensors(weights),
        _ => weights.tensors().map(|(tensor, _)| tensor).collect(),
    }
}
