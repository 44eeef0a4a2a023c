//! The board's own files, which let it go on where it was: the only ones that it writes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::messages::{NodeId, Room};
use crate::sys::files::{FolderClaim, InUse, read_versioned};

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
    pub path: PathBuf,
    pub memo: Memo,
    pub(super) claim: FolderClaim,
}

impl StateFolder {
    /// `path`, or else the first of the usual folders that no other board is using.
    pub fn open(path: Option<&Path>, is_forced: bool) -> Result<Self> {
        if let Some(path) = path {
            return Self::take(path, is_forced);
        }
        let home = dirs::state_dir().or_else(dirs::data_local_dir);
        let home =
            home.context("there is no folder for the board's state: give --state")?.join("mizi");
        for number in 1..=MOST_BOARDS {
            match Self::take(&home.join(format!("board-{number}")), true) {
                Err(error) if error.is::<InUse>() => {}
                taken => return taken,
            }
        }
        bail!("{MOST_BOARDS} boards are running already")
    }

    fn take(path: &Path, is_forced: bool) -> Result<Self> {
        let mut builder = fs::DirBuilder::new();
        // The token is in it.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder
            .recursive(true)
            .create(path)
            .with_context(|| format!("cannot create {}", path.display()))?;
        let claim = FolderClaim::new(path, [1, 1], MEMO_FILE, |_| is_forced)?.begun();
        let file = path.join(MEMO_FILE);
        let memo = if file.exists() { read_versioned(&file, VERSION)? } else { Memo::default() };
        Ok(Self { path: path.to_owned(), memo: Memo { version: VERSION, ..memo }, claim })
    }

    pub fn remember(&mut self, memo: Memo) -> Result<()> {
        if memo != self.memo {
            self.claim.file(MEMO_FILE).write_json(&memo)?;
            self.memo = memo;
        }
        Ok(())
    }
}
