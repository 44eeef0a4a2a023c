//! The board's own folder, which lets it go on where it was.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::app::board::{GAMES, Storage};
use crate::cli::kept_games::{self, state_home};
use crate::records::limit_of;
use crate::sys::files::{FolderClaim, InUse, read_bytes, read_versioned};

const VERSION: u32 = 1;
const ADDRESS_FILE: &str = "board.json";
/// The most boards that can run at once on the usual folders.
const MOST_BOARDS: usize = 32;

/// With the same port and token again, a page that was left open finds a restarted server.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Address {
    version: u32,
    pub port: u16,
    pub token: String,
    /// What else an earlier board kept there, which the desk takes up.
    #[serde(flatten)]
    rest: serde_json::Map<String, serde_json::Value>,
}

pub struct StateFolder {
    pub path: PathBuf,
    pub address: Address,
    /// Where finished games are kept, if they are.
    pub games: Option<PathBuf>,
    claim: FolderClaim,
}

impl StateFolder {
    /// `path`, or else the first of the usual folders that no other board is using.
    pub fn open(path: Option<&Path>, games: Option<PathBuf>, is_forced: bool) -> Result<Self> {
        if let Some(path) = path {
            return Self::take(path, games, is_forced);
        }
        let home =
            state_home().context("there is no folder for the board's state: give --state")?;
        for number in 1..=MOST_BOARDS {
            match Self::take(&home.join(format!("board-{number}")), games.clone(), true) {
                Err(error) if error.is::<InUse>() => {}
                taken => return taken,
            }
        }
        bail!("{MOST_BOARDS} boards are running already")
    }

    fn take(path: &Path, games: Option<PathBuf>, is_forced: bool) -> Result<Self> {
        let mut builder = fs::DirBuilder::new();
        // The token is in it.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder
            .recursive(true)
            .create(path)
            .with_context(|| format!("cannot create {}", path.display()))?;
        let claim = FolderClaim::new(path, [1, 1], ADDRESS_FILE, |_| is_forced)?.begun();
        let mut folder = Self { path: path.to_owned(), address: Address::default(), games, claim };
        let file = path.join(ADDRESS_FILE);
        match read_versioned(&file, VERSION) {
            Ok(address) => folder.address = address,
            // A new address costs nobody any work.
            Err(_) if file.exists() => drop(folder.set_aside(ADDRESS_FILE)?),
            Err(_) => {}
        }
        Ok(folder)
    }

    pub fn remember(&mut self, port: u16, token: String) -> Result<()> {
        let address = Address { version: VERSION, port, token, ..self.address.clone() };
        if address != self.address {
            self.claim.file(ADDRESS_FILE).write_json(&address)?;
            self.address = address;
        }
        Ok(())
    }

    /// `None` for a game, if games are not kept.
    fn path_of(&self, name: &str) -> Option<PathBuf> {
        match name.strip_prefix(GAMES) {
            Some(rest) => Some(self.games.as_ref()?.join(rest.trim_start_matches('/'))),
            None => Some(self.path.join(name)),
        }
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        let Some(path) = self.path_of(name) else { return Ok(()) };
        if name.starts_with(GAMES) {
            return kept_games::write(&path, text);
        }
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        self.claim.file(name).write(text, limit_of(Some(&path)))
    }
}

impl Storage for StateFolder {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path_of(name).filter(|path| path.exists());
        path.map(|path| read_bytes(&path, limit_of(Some(&path)))).transpose()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.path_of(folder).into_iter().flat_map(fs::read_dir).flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| name.ends_with(".sgf")).map(|name| format!("{folder}/{name}")).collect()
    }

    fn set_aside(&mut self, name: &str) -> Result<String> {
        let mut places = (1..).map(|number| self.path.join(format!("damaged-{number}-{name}")));
        let kept = places.find(|path| !path.exists()).unwrap_or_default();
        fs::rename(self.path.join(name), &kept)
            .with_context(|| format!("cannot move {name}, which is damaged"))?;
        Ok(kept.display().to_string())
    }
}
