//! The charset of one game of an SGF file.

use encoding_rs::{BIG5, Encoding, GB18030, GBK, SHIFT_JIS};

/// The label in the first `CA` property of `bytes`.
pub fn declared(bytes: &[u8]) -> Option<&[u8]> {
    (0..bytes.len()).filter(|&at| bytes[at] == b'[').find_map(|open| {
        let (before, name) = bytes[..open].trim_ascii_end().split_last_chunk::<2>()?;
        let is_whole_name = !before.last().is_some_and(u8::is_ascii_alphabetic);
        (is_whole_name && name.eq_ignore_ascii_case(b"CA"))
            .then(|| bytes[open + 1..].split(|&byte| byte == b']').next())?
    })
}

/// Whether `byte` starts a character whose second byte could be that of `\` or `]`.
pub fn is_lead_byte(byte: u8, encoding: &'static Encoding) -> bool {
    match byte {
        ..=0x80 | 0xFF => false,
        _ if encoding == SHIFT_JIS => !(0xA0..=0xDF).contains(&byte),
        _ => [GBK, GB18030, BIG5].contains(&encoding),
    }
}
