//! Keeping two runs from writing the same files.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

/// Opens or creates `path`, and holds it against other runs while the file is open. The system lets
/// go when the process dies, however that happens. `guarded` is what an error names.
pub fn lock(path: &Path, guarded: &Path) -> Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    let file = file.with_context(|| format!("cannot write {}", guarded.display()))?;
    // Some network file systems have no locks, which is no reason not to go on.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        bail!("another run is using {}", guarded.display());
    }
    Ok(file)
}

/// Guards a file that is replaced whole at each save, and so cannot carry a lock itself.
pub struct FileGuard {
    path: PathBuf,
    _lock: File,
}

impl FileGuard {
    pub fn new(guarded: &Path) -> Result<Self> {
        let real = guarded.canonicalize().unwrap_or_else(|_| guarded.to_owned());
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let path = real.with_file_name(format!(".{name}.lock"));
        loop {
            let _lock = lock(&path, guarded)?;
            // The run before may have removed the file between our opening it and locking it.
            if path.exists() {
                return Ok(Self { path, _lock });
            }
        }
    }
}

impl Drop for FileGuard {
    fn drop(&mut self) {
        std::fs::remove_file(&self.path).ok();
    }
}
