//! A fuzz target for each parser. A target takes any bytes, puts whatever it accepts to use, and
//! panics only at a bug. `scripts/fuzz` drives them by coverage, and `tests/suite/fuzz.rs` briefly.

mod formats;
mod protocols;
mod records;

use crate::engine::Options;

pub type Target = fn(&[u8]);

/// Each has its starting inputs, and those that once failed, in `tests/fuzz-inputs/NAME`.
pub const TARGETS: [(&str, Target); 16] = [
    ("piskvork", protocols::piskvork),
    ("gtp", protocols::gtp),
    ("config", formats::config),
    ("records", records::any),
    ("sgf", records::sgf),
    ("renlib", records::renlib),
    ("bdt", records::bdt),
    ("playok", records::playok),
    ("contest", records::contest),
    ("renju-net", records::renju_net),
    ("json-game", records::json_game),
    ("net", formats::net),
    ("book", formats::book),
    ("yixin-db", formats::yixin_db),
    ("puzzles", formats::puzzles),
    ("dataset", formats::dataset),
];

/// An engine that is quick to set up.
fn light_options() -> Options {
    let mut options = Options::default();
    for assignment in ["memory=1", "net=off"] {
        options.assign(assignment).expect("these are options");
    }
    options
}

/// Such an input could make the engine read or write whatever file it names.
fn may_name_a_file(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    ["log", "net", "book", "store", "yxsetdatabase"].iter().any(|option| text.contains(option))
}
