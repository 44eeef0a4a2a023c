//! Reading binary files, and telling whether they are whole.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub const MEGABYTE: u64 = 1 << 20;

/// Refuses a file of over `limit` bytes: unread if it has a size, and else once that much has come.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = open_within(path, limit)?.take(limit + 1).read_to_end(&mut bytes);
    read.with_context(|| format!("cannot read {}", path.display()))?;
    check_size(path, bytes.len() as u64, limit).map(|()| bytes)
}

pub fn open_within(path: &Path, limit: u64) -> Result<File> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    check_size(path, file.metadata().map_or(0, |metadata| metadata.len()), limit).map(|()| file)
}

pub fn check_size(path: &Path, bytes: u64, limit: u64) -> Result<()> {
    ensure!(bytes <= limit, "{} is over the limit of {} MB", path.display(), limit / MEGABYTE);
    Ok(())
}

/// Any change within one aligned word changes it. It takes a word at a time, because a net is
/// checked on the clock of the first move.
pub fn checksum(bytes: &[u8]) -> u64 {
    let mix =
        |sum: u64, word: u64| (sum ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|&word| u64::from_le_bytes(word));
    words.chain(rest.iter().map(|&byte| byte.into())).fold(!(bytes.len() as u64), mix)
}
