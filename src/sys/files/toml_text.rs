//! TOML, with errors that are one short line.

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;

use super::{excerpt, printable};

pub const BACKSLASH_ADVICE: &str =
    "Within double quotes a \\ starts an escape, so write a path in single quotes, or with /";
/// The parser takes about 70 bytes of memory for each byte of a line.
const MAX_LINE_BYTES: usize = 1 << 16;
const MAX_MESSAGE_CHARS: usize = 250;

pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    if let Some(index) = text.lines().position(|line| line.len() > MAX_LINE_BYTES) {
        bail!("line {} is over the limit of {} KB", index + 1, MAX_LINE_BYTES >> 10);
    }
    toml::from_str(text).map_err(|error| {
        let message: String = error.message().chars().take(MAX_MESSAGE_CHARS).collect();
        let message = printable(&message);
        let Some(span) = error.span() else { return anyhow!(message) };
        let index = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let line = text.lines().nth(index).unwrap_or_default().trim();
        let is_escape = ["escape", "unicode"].iter().any(|word| message.contains(word));
        let message = if is_escape && line.contains('\\') { BACKSLASH_ADVICE } else { &message };
        anyhow!("line {}, {}: {message}", index + 1, excerpt(line))
    })
}
