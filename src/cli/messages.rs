//! What `mizi` says on stderr. It may quote a file or a brain, so control characters are escaped.

use std::io::Write;

use crate::sys::files::printable;

/// Unlike `eprintln!`, this does not panic when nobody is reading.
pub fn tell(message: impl AsRef<str>) {
    // Only a line end with an indent after it is the message's own.
    let lines: Vec<String> = message.as_ref().split("\n  ").map(printable).collect();
    writeln!(std::io::stderr(), "{}", lines.join("\n  ")).ok();
}

pub fn complain(error: &anyhow::Error) {
    tell(format!("error: {error:#}"));
}
