//! All that it takes to start one engine's brain, again for each game.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::sys::files::{MEGABYTE, checksum, read_bytes};

const MAX_BUILD_FILE_BYTES: u64 = 4096 * MEGABYTE;

#[derive(Clone)]
pub struct Launcher {
    pub(super) program: PathBuf,
    pub(super) arguments: Vec<String>,
    pub(super) wine: Option<PathBuf>,
    pub(super) dir: PathBuf,
    pub(super) files: Vec<BuildFile>,
    /// Sent as `INFO folder`.
    pub folder: Option<PathBuf>,
    /// Sent as `INFO key value`, with paths that hold where the brain runs.
    pub options: BTreeMap<String, String>,
}

/// A program, script or net, as it was when the run began.
#[derive(Clone)]
pub(super) struct BuildFile {
    /// As the command or the option has it.
    pub name: String,
    pub checksum: String,
    path: PathBuf,
    modified: Option<SystemTime>,
}

impl BuildFile {
    pub fn new(name: &str, path: &Path) -> Result<Self> {
        let modified = modified(path);
        let checksum = format!("{:016x}", checksum(&read_bytes(path, MAX_BUILD_FILE_BYTES)?));
        Ok(Self { name: name.to_owned(), checksum, path: path.to_owned(), modified })
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

impl Launcher {
    pub(super) fn new(program: PathBuf, arguments: Vec<String>, dir: &Path) -> Self {
        let (dir, files, options) = (dir.to_owned(), Vec::new(), BTreeMap::new());
        Self { program, arguments, wine: None, dir, files, folder: None, options }
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(self.wine.as_ref().unwrap_or(&self.program));
        if self.wine.is_some() {
            // Wine's own remarks would pass for the brain's.
            command.arg(&self.program).env("WINEDEBUG", "-all");
        }
        command.args(&self.arguments).current_dir(&self.dir);
        command
    }

    /// `settings`, and then the brain's folder and its options.
    pub fn info_lines(&self, mut settings: Vec<String>) -> Vec<String> {
        settings.extend(self.folder.iter().map(|folder| format!("folder {}", folder.display())));
        settings.extend(self.options.iter().map(|(key, value)| format!("{key} {value}")));
        settings.iter().map(|setting| format!("INFO {setting}")).collect()
    }

    /// The name of a file of the build that is no longer what it was when the run began.
    pub fn changed_file(&self) -> Result<Option<&str>> {
        for file in self.files.iter().filter(|file| modified(&file.path) != file.modified) {
            let now =
                BuildFile::new(&file.name, &file.path).context("a file of the build is gone")?;
            if now.checksum != file.checksum {
                return Ok(Some(&file.name));
            }
        }
        Ok(None)
    }
}
