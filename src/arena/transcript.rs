//! The lines that pass between the referee and one brain: the last few, and on request all.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::time::Instant;

use super::chatter::kept;
use crate::sys::files::printable;

pub const LINES_ON_RECORD: usize = 20;

/// A game's log, which both brains' transcripts write to.
pub struct Log {
    pub file: File,
    pub started: Instant,
}

pub struct Transcript<'a> {
    /// `>` is to the brain, `<` from it, and `!` from its stderr.
    pub last_lines: VecDeque<String>,
    name: String,
    log: Option<&'a Log>,
}

impl<'a> Transcript<'a> {
    pub fn new(name: &str, log: Option<&'a Log>) -> Self {
        Self { last_lines: VecDeque::new(), name: printable(name), log }
    }

    pub fn add(&mut self, direction: char, line: &str) {
        if self.last_lines.len() == LINES_ON_RECORD {
            self.last_lines.pop_front();
        }
        self.last_lines.push_back(format!("{direction} {}", kept(line)));
        if let Some(Log { file, started }) = self.log {
            let seconds = started.elapsed().as_secs_f64();
            let entry = format!("{seconds:9.3} {} {direction} {}\n", self.name, printable(line));
            // A full disk is reported when the game is saved.
            (&*file).write_all(entry.as_bytes()).ok();
        }
    }
}
