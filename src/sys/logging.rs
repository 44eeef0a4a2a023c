//! Where `log` output goes, which is one setting for the whole process.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result};
use log::LevelFilter;

/// With no file, each line goes to `CONSOLE`, or else to stderr.
static FILE: Mutex<Option<File>> = Mutex::new(None);
static CONSOLE: OnceLock<fn(&str)> = OnceLock::new();

struct Sink;

impl Write for Sink {
    fn write(&mut self, record: &[u8]) -> io::Result<usize> {
        match (FILE.lock().as_deref_mut(), CONSOLE.get()) {
            (Ok(Some(file)), _) => file.write_all(record)?,
            (_, Some(console)) => String::from_utf8_lossy(record).lines().for_each(console),
            _ => io::stderr().write_all(record)?,
        }
        Ok(record.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// For a program whose output belongs to a protocol: panics go to the log, and `console` shows that.
pub fn keep_off_stderr(console: fn(&str)) {
    std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    CONSOLE.set(console).ok();
}

/// Applies the `log` option: `off`, `debug` or a path.
pub fn direct_to(target: &str) -> Result<()> {
    if target.eq_ignore_ascii_case("off") {
        log::set_max_level(LevelFilter::Off);
        return Ok(());
    }
    let open = || File::options().create(true).append(true).open(target);
    let file = (!target.eq_ignore_ascii_case("debug")).then(open).transpose();
    let file = file.with_context(|| format!("cannot log to {target}"))?;
    FILE.lock().map(|mut current| *current = file).ok();
    let mut logger = env_logger::Builder::new();
    logger.filter_module("mizi", LevelFilter::Debug).format_timestamp_millis();
    // The first logger of a process stays.
    logger.target(env_logger::Target::Pipe(Box::new(Sink))).try_init().ok();
    log::set_max_level(LevelFilter::Debug);
    Ok(())
}
