//! Writing a file so that it is either whole or absent.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// Writes beside `path`, flushes to the disk, and only then takes its place.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> std::io::Result<()> {
        // Renaming would replace a link, or a device such as /dev/stdout, instead of writing to it.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return std::fs::write(path, contents.as_ref());
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut file = temporary_beside(&path)?;
        file.write_all(contents.as_ref())?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// As [`write_atomically`], but of several processes only one makes the file, and gets it to append to.
pub fn create_atomically(path: &Path, contents: &[u8]) -> Result<Option<File>> {
    let create = || {
        let mut file = temporary_beside(path)?;
        file.write_all(contents)?;
        match file.persist_noclobber(path) {
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(None),
            result => result.map(Some).map_err(|failure| failure.error),
        }
    };
    create().with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn temporary_beside(path: &Path) -> std::io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    // Made by hand so that it gets ordinary permissions, not a temporary file's private ones.
    tempfile::Builder::new()
        .make_in(folder.unwrap_or(Path::new(".")), |name| File::create_new(name))
}

/// Removes the files that writes left in `folder` when they were killed. No other process may be
/// writing there.
pub fn remove_leftovers(folder: &Path) {
    let is_leftover = |name: &str| {
        name.strip_prefix(".tmp")
            .is_some_and(|rest| rest.chars().all(|c| c.is_ascii_alphanumeric()))
    };
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_leftover) {
            std::fs::remove_file(entry.path()).ok();
        }
    }
}
