//! Writing a file so that it is either whole or absent.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

pub(super) const TEMPORARY_PREFIX: &str = ".mizi-tmp-";

/// Writes beside `path`, flushes to the disk, and only then takes its place, with its permissions.
pub(super) fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    // Renaming would replace a link, or a device such as /dev/stdout, instead of writing to it.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut file = temporary_beside(&path)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root can give a file away, but any member can keep its group.
            fchown(&file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&file, None, Some(old.gid())))
                .ok();
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Makes a file that is not there, and so needs no claim. Of several processes only one makes it,
/// and gets it to append to.
pub fn create_new(path: &Path, contents: &[u8]) -> Result<Option<File>> {
    let create = || {
        let mut file = temporary_beside(path)?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(path) {
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(None),
            result => result.map(Some).map_err(|failure| failure.error),
        }
    };
    let created = if path.exists() { Ok(None) } else { create() };
    created.with_context(|| format!("cannot write {}", path.display()))
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    // Made by hand so that it gets ordinary permissions, not a temporary file's private ones.
    tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder.unwrap_or(Path::new(".")), |name| File::create_new(name))
}
