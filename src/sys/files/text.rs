//! Reading text in whatever encoding an editor chose.

use std::path::Path;

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};

use super::{MEGABYTE, read_bytes};

/// Far above any real record, opening list or event.
pub const MAX_TEXT_BYTES: u64 = 16 * MEGABYTE;

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode_text(&read_bytes(path, MAX_TEXT_BYTES)?))
}

pub fn decode_text(bytes: &[u8]) -> String {
    decode_as(bytes, UTF_8)
}

/// Reads `encoding`, or what a byte order mark names, and turns every line end into `\n`. Bytes in
/// other encodings become U+FFFD.
pub fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> String {
    let (text, ..) = encoding.decode(bytes);
    // DOS programs end a file with Ctrl-Z.
    text.trim_end_matches('\u{1A}').replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::decode_text;

    #[test]
    fn every_encoding_reads_the_same() {
        let (plain, marked) = ("a é\r\nb\r", "\u{FEFF}a é\nb\n");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [plain.as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(decode_text(bytes), "a é\nb\n");
        }
    }
}
