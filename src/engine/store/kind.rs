//! Telling a store from Yixin's database, and both from a record.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Sqlite;

const LZ4_MAGIC: &[u8] = b"\x04\x22\x4D\x18";

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Sqlite,
    Yixin,
    Other,
}

impl FileKind {
    /// Yixin's plain form has no mark, so only its name tells it.
    pub fn of(path: &Path) -> Self {
        // Closing a file drops every lock that the process has on it, so SQLite gets to look first.
        if path.is_file() && Sqlite::can_read(path) {
            return Self::Sqlite;
        }
        let mut head = Vec::new();
        path.is_file()
            .then(|| File::open(path).and_then(|file| file.take(4).read_to_end(&mut head)));
        let is_named = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("db"));
        if is_named || is_packed(&head) { Self::Yixin } else { Self::Other }
    }
}

pub(super) fn is_packed(head: &[u8]) -> bool {
    head.starts_with(LZ4_MAGIC)
}
