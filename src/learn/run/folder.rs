//! The files of a run, which its trainer and its workers share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::history::{History, VERSION};
use crate::engine::eval::net::Net;
use crate::learn::dataset;
use crate::sys::files::read_versioned;

pub const HISTORY: &str = "learn.json";
pub const CHECKPOINT: &str = "run.checkpoint";
pub const START: &str = "start.net";
/// The averaged net, which plays the games.
pub const LATEST: &str = "latest.net";
/// The annealed one.
pub const BEST: &str = "best.net";
pub const PLOT: &str = "yardstick.svg";

pub struct Folder(pub PathBuf);

impl Folder {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn history(&self) -> Result<Option<History>> {
        let path = self.path(HISTORY);
        path.exists().then(|| read_versioned(&path, VERSION)).transpose()
    }

    pub fn net(&self, name: &str) -> Result<Option<Arc<Net>>> {
        let path = self.path(name);
        path.exists().then(|| Net::read(&path).map(Arc::new)).transpose()
    }

    /// Each process that plays in a generation takes a `part` of its own.
    pub fn data_set(&self, generation: u64, part: u64) -> PathBuf {
        self.path(&format!("{generation:04}-{part}.{}", dataset::EXTENSION))
    }

    /// The names of all the data sets, the oldest first.
    pub fn data_sets(&self) -> Result<Vec<PathBuf>> {
        let paths = dataset::files_in(&self.0)?;
        let mut names =
            Vec::from_iter(paths.iter().filter_map(|path| path.file_name()).map(PathBuf::from));
        names.sort_by_key(|name| generation_of(name));
        Ok(names)
    }
}

/// `None` for a data set that was made elsewhere and put in the folder.
pub fn generation_of(name: &Path) -> Option<u64> {
    name.to_str()?.split(['-', '.']).next()?.parse().ok()
}
