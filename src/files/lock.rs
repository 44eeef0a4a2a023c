//! Keeping two runs from writing the same files.

use std::fs::{File, TryLockError};
use std::path::Path;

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
