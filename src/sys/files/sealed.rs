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
    #[cfg(any(feature = "cli", test))]
    pub fn encode(&self, facts: [u64; N], write_body: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut bytes = self.magic.to_vec();
        bytes.extend([self.version, 0].into_iter().chain(facts).flat_map(u64::to_le_bytes));
        write_body(&mut bytes);
        let sum = checksum(&bytes[CHECKED_FROM..]);
        bytes[CHECKED_FROM - 8..CHECKED_FROM].copy_from_slice(&sum.to_le_bytes());
        bytes
    }

    /// Reads the header, and checks nothing that comes after it.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<Sealed<'a, N>> {
        let Self { noun, magic, version: newest } = *self;
        ensure!(bytes.starts_with(magic), "this is not a Mizi {noun}");
        ensure!(bytes.len() >= Sealed::<N>::BODY_FROM, "the {noun} is cut short");
        let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        let (version, sum, facts) =
            (word(1), word(2), std::array::from_fn(|index| word(3 + index)));
        ensure!(
            (1..=newest).contains(&version),
            "the {noun} is of version {version}, and this Mizi reads up to {newest}"
        );
        Ok(Sealed { version, facts, noun, sum, bytes })
    }
}

pub struct Sealed<'a, const N: usize> {
    pub version: u64,
    pub facts: [u64; N],
    noun: &'static str,
    sum: u64,
    bytes: &'a [u8],
}

impl<'a, const N: usize> Sealed<'a, N> {
    const BODY_FROM: usize = CHECKED_FROM + 8 * N;

    /// The start of the body, unchecked, for a format that says there how long it is.
    pub fn first(&self, length: usize) -> Result<&'a [u8]> {
        let start = self.bytes[Self::BODY_FROM..].get(..length);
        start.with_context(|| format!("the {} is cut short", self.noun))
    }

    /// The body, if it is whole and of this length.
    pub fn body(&self, length: usize) -> Result<&'a [u8]> {
        let (body, noun) = (self.first(length)?, self.noun);
        let excess = self.bytes.len() - Self::BODY_FROM - length;
        ensure!(excess == 0, "the {noun} has {excess} bytes too many");
        ensure!(
            self.sum == checksum(&self.bytes[CHECKED_FROM..]),
            "the {noun} is damaged: its checksum is wrong"
        );
        Ok(body)
    }
}
