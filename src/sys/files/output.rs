//! A claim on a file, which is the only way to replace one.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::atomic::replace;
use super::{MEGABYTE, read_bytes};

/// The path is claimed by another process.
#[derive(Debug, thiserror::Error)]
#[error("another run is using {}", .0.display())]
pub struct InUse(PathBuf);

/// Holds `path` against other runs while the file is open. The system lets go when the process dies,
/// however that happens. `guarded` is what an error names.
pub(super) fn lock(path: &Path, guarded: &Path) -> Result<File> {
    let file = File::options().append(true).read(true).create(true).open(path);
    let file = file.with_context(|| format!("cannot write {}", guarded.display()))?;
    // Some network file systems have no locks, which is no reason not to go on.
    ensure!(!matches!(file.try_lock(), Err(TryLockError::WouldBlock)), InUse(guarded.to_owned()));
    Ok(file)
}

/// A file that this run may write. What it held is never lost, unless that is the job's own
/// [earlier work](Output::resume), or the claim is forced.
pub struct Output {
    path: PathBuf,
    is_forced: bool,
    may_replace: bool,
    /// The file itself is replaced at each save, so the lock is on one beside it.
    lock: Option<(PathBuf, File)>,
}

impl Output {
    /// Fails if the file cannot be written, is in use, or is one of `inputs`.
    pub fn claim(
        path: &Path,
        inputs: impl IntoIterator<Item: AsRef<Path>>,
        is_forced: bool,
    ) -> Result<Self> {
        let (name, mut output) = (path.display(), Self::own(path.to_owned()));
        let is_named_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        ensure!(!path.is_dir() && !is_named_as_folder, "cannot write {name}: it is a folder");
        if output.is_device() {
            return Ok(output);
        }
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_input =
            inputs.into_iter().any(|it| it.as_ref().canonicalize().is_ok_and(|it| it == real));
        ensure!(!is_input, "{name} is an input, so it cannot be the output too");
        output.check_writable()?;
        let own_name = real.file_name().unwrap_or_default().display();
        let beside = real.with_file_name(format!(".{own_name}.mizi-lock"));
        // The run before may remove its lock between our opening that and locking it.
        while output.lock.is_none() || !beside.exists() {
            output.lock = Some((beside.clone(), lock(&beside, path)?));
        }
        (output.is_forced, output.may_replace) =
            (is_forced, is_forced || !output.holds_something());
        Ok(output)
    }

    pub(super) fn own(path: PathBuf) -> Self {
        Self { path, is_forced: false, may_replace: true, lock: None }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A device or a pipe loses nothing by being written to.
    pub fn is_device(&self) -> bool {
        self.path.exists() && !self.path.is_file()
    }

    pub fn holds_something(&self) -> bool {
        self.path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0)
    }

    /// What `read` makes of the job's earlier work, which may then be replaced. `None` if the file
    /// holds nothing, or if `read` refuses it and the claim is forced.
    pub fn resume<T>(&mut self, read: impl FnOnce(&Path) -> Result<T>) -> Result<Option<T>> {
        let earlier = self.holds_something().then(|| read(&self.path));
        let earlier = earlier.filter(|read| read.is_ok() || !self.is_forced).transpose()?;
        self.may_replace = true;
        Ok(earlier)
    }

    /// Refuses now, and not after the work, a file that holds anything but what `is_own` knows.
    pub fn replacing(mut self, is_own: impl FnOnce(&Path) -> bool) -> Result<Self> {
        let refusal = self.refusal();
        self.resume(|path| is_own(path).then_some(()).ok_or(refusal)).map(|_| self)
    }

    /// What the file holds that must not be lost, if that is text of up to `limit` bytes.
    pub fn held(&self, limit: u64) -> Result<Vec<u8>> {
        let read = || read_bytes(&self.path, limit).map_err(|_| self.refusal());
        if self.may_replace { Ok(Vec::new()) } else { read() }
    }

    /// Fails unless `contents` start with all that the file must not lose, and are within `limit`,
    /// which is the most that Mizi reads of such a file.
    pub fn check(&self, contents: &[u8], limit: u64) -> Result<()> {
        let (name, length) = (self.path.display(), contents.len() as u64);
        let most = limit / MEGABYTE;
        ensure!(length <= limit, "{name} would be over {most} MB, so Mizi could not read it");
        ensure!(contents.starts_with(&self.held(length)?), self.refusal());
        self.check_writable()
    }

    pub fn write(&self, contents: impl AsRef<[u8]>, limit: u64) -> Result<()> {
        self.check(contents.as_ref(), limit)?;
        replace(&self.path, contents.as_ref())
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn write_json(&self, value: &impl serde::Serialize) -> Result<()> {
        self.write(serde_json::to_string_pretty(value)? + "\n", super::MAX_TEXT_BYTES)
    }

    fn check_writable(&self) -> Result<()> {
        let is_read_only =
            self.path.metadata().is_ok_and(|it| it.is_file() && it.permissions().readonly());
        ensure!(!is_read_only, "cannot write {}: it is read-only", self.path.display());
        Ok(())
    }

    fn refusal(&self) -> anyhow::Error {
        let name = self.path.display();
        anyhow!("{name} is there already: name another file, or give --force to replace it")
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.lock.iter().for_each(|(path, _)| _ = fs::remove_file(path));
    }
}
