//! A net as bytes: its lineage, its shape, then every weight as a little-endian `i16`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::layout::{self, SHAPE_1, SHAPE_2};
use super::weights::Weights;
use super::{Lineage, Net, Shape};
use crate::sys::files::{MEGABYTE, SealedFormat, read_bytes};

const FORMAT: SealedFormat<3> = SealedFormat { noun: "net", magic: b"MIZI-NET", version: 4 };

impl Net {
    pub const MAX_BYTES: u64 = 8 * MEGABYTE;

    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(&read_bytes(path, Self::MAX_BYTES)?)
            .with_context(|| path.display().to_string())
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let file = FORMAT.open(bytes)?;
        let (shape, start) = match file.version {
            1 => (SHAPE_1, 0),
            2 => (SHAPE_2, 0),
            _ => (
                Shape::decode(file.first(Shape::BYTES)?).context("the net's shape is wrong")?,
                Shape::BYTES,
            ),
        };
        let mut weights = Weights::<i16>::zeroed(shape);
        let tensors = layout::tensors(&mut weights, file.version);
        let length: usize = tensors.iter().map(|tensor| size_of_val(&**tensor)).sum();
        let mut body = &file.body(start + length)?[start..];
        for tensor in tensors {
            let part;
            (part, body) = body.split_at(size_of_val(tensor));
            for (weight, &pair) in tensor.iter_mut().zip(part.as_chunks().0) {
                *weight = i16::from_le_bytes(pair).max(-i16::MAX);
            }
        }
        if file.version == 1 {
            layout::fill_in_fouls(&mut weights);
        }
        if file.version < 4 {
            layout::fill_in_plain_policy(&mut weights.layers);
        }
        let [generation, positions, seconds] = file.facts;
        let lineage = Lineage { generation, positions, work: Duration::from_secs(seconds) };
        Ok(Self::new(weights, lineage, bytes))
    }
}

#[cfg(any(feature = "cli", test))]
impl Weights<i16> {
    /// The file of the net that has these weights.
    pub fn encode(mut self, Lineage { generation, positions, work }: Lineage) -> Vec<u8> {
        FORMAT.encode([generation, positions, work.as_secs()], |bytes| {
            bytes.extend(self.layers.shape.encode());
            for (tensor, _) in self.tensors() {
                bytes.extend(tensor.iter().flat_map(|weight| weight.to_le_bytes()));
            }
        })
    }
}
