//! An event on disk: `event.json`, and in `games/` three files for each finished game.
//! Every file is written whole or not at all, and a game counts once its `.json` is there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::amend::Amendment;
use super::claim::Claim;
use super::event::FORMAT_VERSION;
use super::game::PlayedGame;
use super::{Consent, Event, Fixture};
use crate::arena::jobs::Shard;
use crate::records::{Dropped, Format, Record};
use crate::sys::files::{read_versioned, remove_leftovers, write_atomically};

const EVENT_FILE: &str = "event.json";

pub struct Folder {
    pub path: PathBuf,
    pub event: Event,
    _claim: Option<Claim>,
}

impl Folder {
    /// For reading only.
    pub fn open(path: &Path) -> Result<Self> {
        let file = path.join(EVENT_FILE);
        let event: Event = read_versioned(&file, FORMAT_VERSION)?;
        event.check().with_context(|| file.display().to_string())?;
        Ok(Self { path: path.to_owned(), event, _claim: None })
    }

    /// Takes `shard` of the folder for this run. If the folder holds an event, that is amended to
    /// `wanted`, and otherwise `wanted` starts there.
    pub fn claim(
        path: &Path,
        wanted: &Event,
        shard: Shard,
        consent: Consent,
    ) -> Result<(Self, Amendment)> {
        let games = path.join("games");
        fs::create_dir_all(&games).with_context(|| format!("cannot create {}", path.display()))?;
        let (mut claim, file) = (Claim::new(path, shard)?, path.join(EVENT_FILE));
        let stored = file.exists().then(|| Self::open(path)).transpose()?;
        let finished = stored.as_ref().map_or(Ok(Vec::new()), Self::finished)?;
        let stored = stored.map(|folder| folder.event);
        let amendment = stored.as_ref().unwrap_or(wanted).amended(wanted, &finished, consent);
        let amendment = amendment.with_context(|| format!("cannot use {}", path.display()))?;
        if stored.as_ref() != Some(&amendment.event) {
            ensure!(
                !claim.has_company,
                "another run is using {}, so stop it to change the event",
                path.display()
            );
            write_atomically(&file, serde_json::to_string_pretty(&amendment.event)? + "\n")?;
        }
        if !claim.has_company {
            [path, &games].into_iter().for_each(remove_leftovers);
        }
        claim.admit_others();
        Ok((
            Self { path: path.to_owned(), event: amendment.event.clone(), _claim: Some(claim) },
            amendment,
        ))
    }

    pub fn report_path(&self) -> PathBuf {
        self.path.join("report.html")
    }

    /// Where an engine's zip is unpacked, and where it may save files.
    pub fn home_of(&self, engine: usize) -> PathBuf {
        self.path.join("brains").join((engine + 1).to_string())
    }

    pub fn game_path(&self, number: usize, extension: &str) -> PathBuf {
        self.path.join("games").join(format!("{number:05}.{extension}"))
    }

    /// Every game that has been played, in order, whether or not it counts.
    pub fn finished(&self) -> Result<Vec<Fixture>> {
        let (schedule, mut fixtures) = (self.event.schedule(), Vec::new());
        // Some ways of copying a folder leave out an empty one.
        for entry in fs::read_dir(self.path.join("games")).into_iter().flatten() {
            let path = entry?.path();
            let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            let number = number.filter(|&number| path == self.game_path(number, "json"));
            fixtures.extend(number.and_then(|number| schedule.fixture(number)));
        }
        fixtures.sort_by_key(|fixture| fixture.number);
        Ok(fixtures)
    }

    pub fn read_game(&self, fixture: Fixture) -> Result<PlayedGame> {
        let path = self.game_path(fixture.number, "json");
        let game: PlayedGame = read_versioned(&path, FORMAT_VERSION)
            .context("delete a damaged game to have it played again")?;
        let [first, second] = fixture.seats;
        let is_swapped = self.event.swap2 && game.seats == [second, first];
        let fits = game.number == fixture.number && (game.seats == fixture.seats || is_swapped);
        ensure!(fits, "{} is not a game of this event", path.display());
        Ok(game)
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
