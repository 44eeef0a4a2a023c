//! Lines from a pipe, in bounded memory, whatever ends them.

use std::io::{BufRead, ErrorKind};

/// Far longer than any real line; the longest carries a path.
const MAX_LINE_BYTES: usize = 8192;

/// A line that is not blank, without its end.
#[derive(Debug, PartialEq, Eq)]
pub struct RawLine {
    pub text: String,
    /// As it came, with its end and any blank lines before it.
    pub verbatim: String,
    /// Set if the line went over the limit, and `text` is only its start.
    pub is_cut: bool,
    /// Whether the whole line has an odd number of double quotes, those after a `\` aside.
    pub has_odd_quotes: bool,
}

/// Splits at LF, CRLF or a bare CR. A read error counts as the end of the input.
pub struct LineReader<R>(pub R);

impl<R: BufRead> LineReader<R> {
    fn read_line(&mut self) -> Option<RawLine> {
        let (mut bytes, mut is_cut) = (Vec::new(), false);
        let (mut has_odd_quotes, mut is_escaped) = (false, false);
        loop {
            let chunk = match self.0.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok([]) | Err(_) if bytes.is_empty() => return None,
                Ok([]) | Err(_) => break,
                Ok(chunk) => chunk,
            };
            let end = chunk.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(chunk.len());
            let kept = length.min(MAX_LINE_BYTES - bytes.len());
            bytes.extend(&chunk[..kept]);
            for &byte in &chunk[..length] {
                has_odd_quotes ^= byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
            }
            is_cut |= kept < length;
            bytes.extend(end.map(|end| chunk[end]));
            self.0.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                break;
            }
        }
        let verbatim = String::from_utf8_lossy(&bytes).into_owned();
        let text = verbatim.trim_start_matches('\u{FEFF}').trim().to_owned();
        Some(RawLine { text, verbatim, is_cut, has_odd_quotes })
    }
}

impl<R: BufRead> Iterator for LineReader<R> {
    type Item = RawLine;

    fn next(&mut self) -> Option<RawLine> {
        let mut blanks = String::new();
        loop {
            let line = self.read_line()?;
            if !line.text.is_empty() {
                return Some(RawLine { verbatim: blanks + &line.verbatim, ..line });
            }
            blanks.extend(Some(line.verbatim).filter(|_| blanks.len() < MAX_LINE_BYTES));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_line_end_ends_a_line() {
        let lines = LineReader(&b"\xEF\xBB\xBFa\r\n\r\n b \rc\xFF\nd"[..]);
        assert_eq!(lines.map(|line| line.text).collect::<Vec<_>>(), ["a", "b", "c\u{FFFD}", "d"]);
    }

    #[test]
    fn a_long_line_is_cut_and_the_next_is_whole() {
        let input = "x".repeat(100_000) + "\nEND\n";
        let lines = LineReader(std::io::BufReader::new(input.as_bytes()));
        let shapes: Vec<_> = lines.map(|line| (line.text.len(), line.is_cut)).collect();
        assert_eq!(shapes, [(MAX_LINE_BYTES, true), (3, false)]);
    }
}
