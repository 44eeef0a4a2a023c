//! An event on disk: `event.json`, and in `games/` three files for each finished game.
//! Every file is written whole or not at all, and a game counts once its `.json` is there.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Event;
use super::event::FORMAT_VERSION;
use super::game::PlayedGame;
use crate::files::{lock, read_versioned, write_atomically};
use crate::jobs::Shard;
use crate::records::{Dropped, Format, Record};

const EVENT_FILE: &str = "event.json";

pub struct Folder {
    path: PathBuf,
    pub event: Event,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let file = path.join(EVENT_FILE);
        let event: Event = read_versioned(&file, FORMAT_VERSION)?;
        event.check().with_context(|| file.display().to_string())?;
        Ok(Self { path: path.to_owned(), event })
    }

    /// Opens the folder if it holds this very event, and starts it if it holds none.
    pub fn open_or_create(path: &Path, event: Event) -> Result<Self> {
        fs::create_dir_all(path.join("games"))
            .with_context(|| format!("cannot create {}", path.display()))?;
        let file = path.join(EVENT_FILE);
        if !file.exists() {
            write_atomically(&file, serde_json::to_string_pretty(&event)? + "\n")?;
        }
        let folder = Self::open(path)?;
        folder.ensure_holds(&event)?;
        Ok(folder)
    }

    pub fn ensure_holds(&self, event: &Event) -> Result<()> {
        let differences = event.differences_from(&self.event)?;
        ensure!(
            differences.is_empty(),
            "{} holds an event with other settings:\n  {}\n  Restore them, or use another folder.",
            self.path.display(),
            differences.join("\n  "),
        );
        Ok(())
    }

    /// Keeps another run from playing the same games here while the file is open.
    pub fn lock(&self, shard: Shard) -> Result<File> {
        lock(&self.path.join(format!(".lock-{}-of-{}", shard.index, shard.count)), &self.path)
    }

    pub fn report_path(&self) -> PathBuf {
        self.path.join("report.html")
    }

    fn game_path(&self, number: usize, extension: &str) -> PathBuf {
        self.path.join("games").join(format!("{number:05}.{extension}"))
    }

    /// The finished games, in the order of the schedule.
    pub fn games(&self) -> Result<Vec<PlayedGame>> {
        let mut games = Vec::new();
        for fixture in self.event.schedule() {
            let path = self.game_path(fixture.number, "json");
            if path.exists() {
                let game: PlayedGame = read_versioned(&path, FORMAT_VERSION)
                    .context("delete a damaged game to have it played again")?;
                let [first, second] = fixture.seats;
                let is_swapped = self.event.swap2 && game.seats == [second, first];
                let fits =
                    game.number == fixture.number && (game.seats == fixture.seats || is_swapped);
                ensure!(fits, "{} is not a game of this event", path.display());
                games.push(game);
            }
        }
        Ok(games)
    }

    pub fn save(&self, game: &PlayedGame) -> Result<()> {
        let record = Record::from_line(&game.main_line(&self.event))?;
        for format in [Format::Psq, Format::Sgf] {
            let mut text = String::new();
            record.write(format, &mut text, &mut Dropped::default())?;
            write_atomically(&self.game_path(game.number, format.extension()), text)?;
        }
        write_atomically(
            &self.game_path(game.number, "json"),
            &(serde_json::to_string(game)? + "\n"),
        )
    }
}
