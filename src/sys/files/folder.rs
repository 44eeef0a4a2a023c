//! A claim on a folder, or on one shard of the work in it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::atomic::TEMPORARY_PREFIX;
use super::output::{Output, lock};

const LOCK_PREFIX: &str = ".lock-";
/// A temporary file that is this old was left by a write that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

pub struct FolderClaim {
    path: PathBuf,
    _shard: File,
    /// Held until the run has begun, so that runs look at the folder one at a time.
    _door: Option<File>,
    /// Whether other shards of the same division are at work in the folder.
    pub has_company: bool,
}

impl FolderClaim {
    /// Takes shard `index` of `count`. A folder is Mizi's if it has the file `marker`. Any other
    /// is refused if it has anything but hidden files, empty folders and what it `may_hold`.
    pub fn new(
        path: &Path,
        [index, count]: [usize; 2],
        marker: &str,
        may_hold: impl Fn(&Path) -> bool,
    ) -> Result<Self> {
        let folder = path.display();
        fs::create_dir_all(path).with_context(|| format!("cannot create {folder}"))?;
        let is_empty = |path: &Path| path.read_dir().is_ok_and(|mut it| it.next().is_none());
        let is_harmless = |path: &Path| is_empty(path) || may_hold(path);
        let other = names_in(path).find(|it| !it.starts_with('.') && !is_harmless(&path.join(it)));
        if let Some(name) = other.filter(|_| !path.join(marker).exists()) {
            bail!("{folder} holds other files, such as {name}: use another, or give --force");
        }
        let door = File::options().append(true).read(true).create(true).open(path.join(".lock"));
        let door = door.with_context(|| format!("cannot write {folder}"))?;
        door.lock().ok();
        let (division, mut has_company) = (format!("-of-{count}"), false);
        for name in names_in(path).filter(|name| name.starts_with(LOCK_PREFIX)) {
            let is_held = lock(&path.join(&name), path).is_err();
            let fits = !is_held || name.ends_with(&division);
            ensure!(fits, "another run is using {folder}, and would play the same games");
            has_company |= is_held;
        }
        let _shard = lock(&path.join(format!("{LOCK_PREFIX}{index}{division}")), path)?;
        let claim = Self { path: path.to_owned(), _shard, _door: Some(door), has_company };
        claim.remove_leftovers("");
        Ok(claim)
    }

    /// Lets the next run look at the folder.
    pub fn begun(self) -> Self {
        Self { _door: None, ..self }
    }

    pub fn file(&self, name: impl AsRef<Path>) -> Output {
        Output::own(self.path.join(name))
    }

    pub fn remove_leftovers(&self, subfolder: &str) {
        let folder = self.path.join(subfolder);
        for name in names_in(&folder).filter(|name| name.starts_with(TEMPORARY_PREFIX)) {
            let modified = folder.join(&name).metadata().and_then(|it| it.modified());
            if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)) {
                fs::remove_file(folder.join(name)).ok();
            }
        }
    }
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
}
