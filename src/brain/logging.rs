//! Sends `log` output to a file or to `DEBUG` lines. Never to stderr: Piskvork reads that as a move.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{Mutex, Once};

use log::LevelFilter;

use super::output;
use crate::brain::protocol::{Dialect, Reply};

/// The log file, or `None` for `DEBUG` lines.
static FILE: Mutex<Option<File>> = Mutex::new(None);

struct Sink;

impl Write for Sink {
    fn write(&mut self, record: &[u8]) -> io::Result<usize> {
        match FILE.lock().as_deref_mut() {
            Ok(Some(file)) => file.write_all(record)?,
            _ => String::from_utf8_lossy(record)
                .lines()
                .for_each(|line| output::send(&Reply::Debug(line), Dialect::default())),
        }
        Ok(record.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Applies the `log` option: `off`, `debug` or a path.
pub fn direct_to(target: &str) -> Result<(), String> {
    static INSTALL: Once = Once::new();
    if target.eq_ignore_ascii_case("off") {
        log::set_max_level(LevelFilter::Off);
        return Ok(());
    }
    let open = || File::options().create(true).append(true).open(target);
    let file = (!target.eq_ignore_ascii_case("debug")).then(open).transpose();
    let file = file.map_err(|error| format!("cannot log to {target}: {error}"))?;
    if let Ok(mut current) = FILE.lock() {
        *current = file;
    }
    INSTALL.call_once(|| {
        env_logger::Builder::new()
            .filter_level(LevelFilter::Debug)
            .format_timestamp_millis()
            .target(env_logger::Target::Pipe(Box::new(Sink)))
            .init();
    });
    log::set_max_level(LevelFilter::Debug);
    Ok(())
}
