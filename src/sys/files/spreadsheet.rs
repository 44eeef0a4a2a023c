//! Tables for a spreadsheet.

use anyhow::Result;

use super::printable::printable;

/// A spreadsheet would run a cell that starts as a formula does, and would turn `007` or `1-2` into
/// a number or a date. An apostrophe keeps either as text.
pub fn text_cell(text: &str) -> String {
    let text = printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    let is_number = text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || " .,:/-eE%".contains(c));
    if is_formula || is_number { format!("'{text}") } else { text }
}

pub fn csv(head: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(head)?;
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    let bytes = writer.into_inner()?;
    // Without a byte order mark, Excel takes UTF-8 for the system's old charset.
    Ok(if bytes.is_ascii() { bytes } else { ["\u{FEFF}".as_bytes(), &bytes].concat() })
}
