//! The board's own files, which let it go on where it was: the only ones that it writes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::messages::{NodeId, Room};
use crate::sys::files::{lock, read_versioned, remove_leftovers, write_atomically};

const VERSION: u32 = 1;
const MEMO_FILE: &str = "board.json";
/// The most boards that can run at once on the usual folders.
const MOST_BOARDS: usize = 32;

/// What is remembered besides the games and the study.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Memo {
    version: u32,
    /// With the same port and token again, a page that was left open finds a restarted server.
    pub port: u16,
    pub token: String,
    pub room: Room,
    /// The study's current node, by its place in the saved tree.
    pub node: NodeId,
}

pub struct StateFolder {
    path: PathBuf,
    pub memo: Memo,
    _lock: File,
}

impl StateFolder {
    /// `path`, or else the first of the usual folders that no other board is using.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        if let Some(path) = path {
            return Self::read(path, Self::take(path)??);
        }
        let home = dirs::state_dir().or_else(dirs::data_local_dir);
        let home =
            home.context("there is no folder for the board's state: give --state")?.join("mizi");
        for number in 1..=MOST_BOARDS {
            let path = home.join(format!("board-{number}"));
            if let Ok(lock) = Self::take(&path)? {
                return Self::read(&path, lock);
            }
        }
        bail!("{MOST_BOARDS} boards are running already")
    }

    /// The inner error is for a folder that is in use.
    fn take(path: &Path) -> Result<Result<File>> {
        let mut builder = fs::DirBuilder::new();
        // The token is in it.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder
            .recursive(true)
            .create(path)
            .with_context(|| format!("cannot create {}", path.display()))?;
        Ok(lock(&path.join(".lock"), path))
    }

    fn read(path: &Path, lock: File) -> Result<Self> {
        remove_leftovers(path);
        let file = path.join(MEMO_FILE);
        let memo = if file.exists() { read_versioned(&file, VERSION)? } else { Memo::default() };
        Ok(Self { path: path.to_owned(), memo: Memo { version: VERSION, ..memo }, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn remember(&mut self, memo: Memo) -> Result<()> {
        if memo != self.memo {
            write_atomically(
                &self.path.join(MEMO_FILE),
                serde_json::to_string_pretty(&memo)? + "\n",
            )?;
            self.memo = memo;
        }
        Ok(())
    }
}
