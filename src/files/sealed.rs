//! The frame of our large binary files: a magic word, then little-endian 64-bit words for the
//! version, a checksum of all that follows it and `N` facts, and then the body.

use anyhow::{Context, Result, ensure};

use super::checksum;

const CHECKED_FROM: usize = 24;

pub struct SealedFormat<const N: usize> {
    /// What an error calls such a file.
    pub noun: &'static str,
    pub magic: &'static [u8; 8],
    pub version: u64,
}

impl<const N: usize> SealedFormat<N> {
    pub fn encode(&self, facts: [u64; N], write_body: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut bytes = self.magic.to_vec();
        bytes.extend([self.version, 0].into_iter().chain(facts).flat_map(u64::to_le_bytes));
        write_body(&mut bytes);
        let sum = checksum(&bytes[CHECKED_FROM..]);
        bytes[CHECKED_FROM - 8..CHECKED_FROM].copy_from_slice(&sum.to_le_bytes());
        bytes
    }

    /// The version, the facts and the body, whose length `body_bytes` gives for each version.
    pub fn decode<'a>(
        &self,
        bytes: &'a [u8],
        body_bytes: impl FnOnce(u64) -> usize,
    ) -> Result<(u64, [u64; N], &'a [u8])> {
        let Self { noun, magic, version: newest } = *self;
        ensure!(bytes.starts_with(magic), "this is not a Mizi {noun}");
        let cut_short = || format!("the {noun} is cut short");
        let (header, body) =
            bytes.split_at_checked(CHECKED_FROM + 8 * N).with_context(cut_short)?;
        let word = |index: usize| u64::from_le_bytes(header.as_chunks().0[index]);
        let version = word(1);
        ensure!(
            (1..=newest).contains(&version),
            "the {noun} is of version {version}, and this Mizi reads up to {newest}"
        );
        let excess = body.len().checked_sub(body_bytes(version)).with_context(cut_short)?;
        ensure!(excess == 0, "the {noun} has {excess} bytes too many");
        ensure!(
            word(2) == checksum(&bytes[CHECKED_FROM..]),
            "the {noun} is damaged: its checksum is wrong"
        );
        Ok((version, std::array::from_fn(|index| word(3 + index)), body))
    }
}
