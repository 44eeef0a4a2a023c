//! Reading text in whatever encoding an editor chose.

use encoding_rs::{Encoding, UTF_8};

/// Far above any real record, opening list or event.
#[cfg(feature = "records")]
pub const MAX_TEXT_BYTES: u64 = 16 * super::MEGABYTE;

#[cfg(feature = "records")]
pub fn read_text(path: &std::path::Path) -> anyhow::Result<String> {
    Ok(decode_text(&super::read_bytes(path, MAX_TEXT_BYTES)?))
}

pub fn decode_text(bytes: &[u8]) -> String {
    decode_as(bytes, UTF_8)
}

/// As [`decode_text`], but with no copy of a file that may be most of a memory limit. CRLF may stay.
pub fn into_text(bytes: Vec<u8>) -> String {
    match String::from_utf8(bytes) {
        Ok(mut text) if text.contains('\n') => {
            text.retain(|c| !['\u{FEFF}', '\u{1A}'].contains(&c));
            text
        }
        other => decode_text(&other.map_or_else(|error| error.into_bytes(), String::into_bytes)),
    }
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
