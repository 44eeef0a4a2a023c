//! The only place that writes to stdout.

use std::io::Write;
use std::process::ExitCode;

use crate::brain::protocol::{Dialect, Reply};

pub fn send(reply: &Reply<'_>, dialect: Dialect) {
    print(&reply.render(dialect));
}

/// Writes whole lines in one piece, since some managers cannot join the halves of a line.
/// If nobody is listening any more, the input is about to close and end the brain.
pub fn print(text: &str) -> ExitCode {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}
