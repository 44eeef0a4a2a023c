//! Other people's text, made safe to show in a terminal.

/// As much of a faulty input as a message quotes.
const EXCERPT_CHARS: usize = 32;

/// `text` with each control character as an escape, such as `\n`.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// The start of `text`, made printable.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}
