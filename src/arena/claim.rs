//! Keeping runs that share a folder from playing the same games.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::arena::jobs::Shard;
use crate::sys::files::lock;

const PREFIX: &str = ".lock-";

/// The right to play one shard. The system ends it when the process dies.
pub struct Claim {
    _shard: File,
    /// Held until the run has begun, so that runs look at the folder one at a time.
    door: Option<File>,
    /// Whether other shards of the same division are at work in the folder.
    pub has_company: bool,
}

impl Claim {
    pub fn new(folder: &Path, shard: Shard) -> Result<Self> {
        let door = File::options().append(true).create(true).open(folder.join(".lock"));
        let door = door.with_context(|| format!("cannot write {}", folder.display()))?;
        // Some network file systems have no locks, which is no reason not to go on.
        door.lock().ok();
        let own = format!("{PREFIX}{}-of-{}", shard.index, shard.count);
        let mut has_company = false;
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name.starts_with(PREFIX) && name != own && lock(&folder.join(&name), folder).is_err()
            {
                if !name.ends_with(&format!("-of-{}", shard.count)) {
                    bail!(
                        "another run is using {}, and would play the same games",
                        folder.display()
                    );
                }
                has_company = true;
            }
        }
        Ok(Self { _shard: lock(&folder.join(own), folder)?, door: Some(door), has_company })
    }

    pub fn admit_others(&mut self) {
        self.door = None;
    }
}
