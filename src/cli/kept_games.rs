//! The folder in which the terminal, the board and GTP keep every game that they have played.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::records::limit_of;
use crate::records::saved::SavedGame;
use crate::sys::files::Output;

#[derive(clap::Args)]
pub struct KeepArgs {
    /// The folder that keeps each game as SGF, or off [default: mizi/games in the system's folder for state]
    #[arg(long, value_name = "DIR", env = "MIZI_GAMES")]
    games: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct NameArgs {
    /// The event's name, for the game's record.
    #[arg(long, value_name = "NAME")]
    pub event: Option<String>,
    /// The opponent's name, likewise.
    #[arg(long, value_name = "NAME")]
    pub opponent: Option<String>,
}

pub fn state_home() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("mizi"))
}

impl KeepArgs {
    /// Unless it is named, it is in `home`, or else in the usual one.
    pub fn folder(&self, home: Option<&Path>) -> Option<PathBuf> {
        let usual = || Some(home.map(Path::to_owned).or_else(state_home)?.join("games"));
        self.games
            .clone()
            .or_else(usual)
            .filter(|path| !path.as_os_str().eq_ignore_ascii_case("off"))
    }
}

/// Only an earlier state of the same game has the same name.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    Output::claim(path, None::<&Path>, true)?.write(text, limit_of(Some(path)))
}

/// A later game with the same start and `key` replaces it.
pub fn keep(folder: &Path, game: &SavedGame, key: &str) -> Result<PathBuf> {
    let path = folder.join(game.file_name(key));
    write(&path, &game.record()?.to_sgf()).map(|()| path)
}
