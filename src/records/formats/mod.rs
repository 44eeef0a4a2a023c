//! A reader for each format other than SGF. Each names points as its own program shows them.

pub mod contest;
pub mod mizi_json;
pub mod move_text;
pub mod offsets;
pub mod playok;
pub mod psq;
pub mod renju_net;
pub mod renlib;
pub mod yixin;

/// The lines that are not empty, trimmed, with their numbers.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// Where `marker` first stands in `text`, in any letter case.
fn find_marker(text: &str, marker: &str) -> Option<usize> {
    let mut windows = text.as_bytes().windows(marker.len());
    windows.position(|window| window.eq_ignore_ascii_case(marker.as_bytes()))
}
