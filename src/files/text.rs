//! Reading text in whatever encoding an editor chose.

use std::path::Path;

use anyhow::Result;

use super::{MEGABYTE, read_bytes};

/// Far above any real record, opening list or event.
const MAX_TEXT_BYTES: u64 = 16 * MEGABYTE;

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode_text(&read_bytes(path, MAX_TEXT_BYTES)?))
}

/// Reads UTF-8 or UTF-16, with or without a byte order mark, and turns every line end into `\n`.
/// Bytes in other encodings become U+FFFD, since in our formats only names and comments have any.
pub fn decode_text(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    // Our formats all start in ASCII, so a zero byte there gives away unmarked UTF-16.
    let text = match bytes {
        [0xFF, 0xFE, ..] | [_, 0, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, _, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::decode_text;

    #[test]
    fn every_encoding_reads_the_same() {
        for saved in ["a é\r\nb\r", "\u{FEFF}a é\nb\n"] {
            let units = || saved.encode_utf16();
            let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
            for bytes in [saved.as_bytes(), &little, &big] {
                assert_eq!(decode_text(bytes), "a é\nb\n");
            }
        }
    }
}
