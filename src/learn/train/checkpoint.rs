//! The trainer's state on disk: where it has got to, then every float of the optimiser.
//! A net file holds only rounded sums, so training from one starts at a loss.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::optimiser::Optimiser;
use crate::eval::net::Lineage;
use crate::eval::net::weights::Weights;
use crate::files::{MEGABYTE, SealedFormat, read_bytes, write_atomically};

pub const EXTENSION: &str = "checkpoint";
/// A version fixes the shape as well as the layout.
const FORMAT: SealedFormat<5> = SealedFormat { noun: "checkpoint", magic: b"MIZI-CKP", version: 1 };
const MAX_BYTES: u64 = 64 * MEGABYTE;

pub struct Checkpoint {
    /// A hash of the training that it is part of.
    pub(super) job: u64,
    pub(super) step: u64,
    pub lineage: Lineage,
    pub(super) optimiser: Box<Optimiser>,
}

impl Checkpoint {
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(&read_bytes(path, MAX_BYTES)?).with_context(|| path.display().to_string())
    }

    pub(super) fn write(&mut self, path: &Path) -> Result<()> {
        write_atomically(path, self.encode())
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self> {
        let mut optimiser = Box::new(Optimiser::new(Weights::zeroed()));
        let (_, [generation, positions, milliseconds, job, step], body) = FORMAT
            .decode(bytes, |_| optimiser.tensors().map(|tensor| size_of_val(tensor)).sum())?;
        for (value, &bytes) in optimiser.tensors().flatten().zip(body.as_chunks().0) {
            *value = f32::from_le_bytes(bytes);
        }
        let lineage = Lineage { generation, positions, work: Duration::from_millis(milliseconds) };
        Ok(Self { job, step, lineage, optimiser })
    }

    pub(super) fn encode(&mut self) -> Vec<u8> {
        let Lineage { generation, positions, work } = self.lineage;
        let facts = [generation, positions, work.as_millis() as u64, self.job, self.step];
        FORMAT.encode(facts, |bytes| {
            for tensor in self.optimiser.tensors() {
                bytes.extend(tensor.iter().flat_map(|value| value.to_le_bytes()));
            }
        })
    }
}
