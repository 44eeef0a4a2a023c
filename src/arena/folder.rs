//! An event on disk: `event.json`, and in `games/` three files for each finished game.
//! Every file is written whole or not at all, and a game counts once its `.json` is there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::amend::Amendment;
use super::event::FORMAT_VERSION;
use super::{Consent, Event, Fixture};
use crate::arena::jobs::Shard;
use crate::records::played::PlayedGame;
use crate::records::{Format, Record, Terms};
use crate::sys::files::{FolderClaim, read_versioned};

pub const REPORT_FILE: &str = "report.html";
const EVENT_FILE: &str = "event.json";

pub struct Folder {
    pub path: PathBuf,
    pub event: Event,
    claim: Option<FolderClaim>,
}

impl Folder {
    /// For reading only.
    pub fn open(path: &Path) -> Result<Self> {
        let file = path.join(EVENT_FILE);
        let event: Event = read_versioned(&file, FORMAT_VERSION)?;
        event.check().with_context(|| file.display().to_string())?;
        Ok(Self { path: path.to_owned(), event, claim: None })
    }

    /// Takes `shard` of the folder for this run. If the folder holds an event, that is amended to
    /// `wanted`, and otherwise `wanted` starts there.
    pub fn claim(
        path: &Path,
        wanted: &Event,
        shard: Shard,
        consent: Consent,
    ) -> Result<(Self, Amendment)> {
        // Shards are merged into the folder that holds them.
        let may_hold = |entry: &Path| consent.is_forced || entry.join(EVENT_FILE).is_file();
        let claim = FolderClaim::new(path, [shard.index, shard.count], EVENT_FILE, may_hold)?;
        let file = path.join(EVENT_FILE);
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
            claim.file(EVENT_FILE).write_json(&amendment.event)?;
        }
        fs::create_dir_all(path.join("games"))
            .with_context(|| format!("cannot create {}", path.display()))?;
        claim.remove_leftovers("games");
        Ok((
            Self {
                path: path.to_owned(),
                event: amendment.event.clone(),
                claim: Some(claim.begun()),
            },
            amendment,
        ))
    }

    /// Fails if the folder is open for reading only.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        self.claim
            .as_ref()
            .context("the folder is not claimed")?
            .file(name)
            .write(contents, u64::MAX)
    }

    pub fn report_path(&self) -> PathBuf {
        self.path.join(REPORT_FILE)
    }

    /// Where an engine's zip is unpacked, and where it may save files.
    pub fn home_of(&self, engine: usize) -> PathBuf {
        self.path.join("brains").join((engine + 1).to_string())
    }

    pub fn game_path(&self, number: usize, extension: &str) -> PathBuf {
        self.path.join(game_name(number, extension))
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
        let game: PlayedGame = read_versioned(&path, PlayedGame::VERSION)
            .context("delete a damaged game to have it played again")?;
        let [first, second] = fixture.seats;
        let is_swapped = self.event.rule.with_swap2(self.event.swap2).opening.has_swaps()
            && game.seats == [second, first];
        let fits = game.number == fixture.number && (game.seats == fixture.seats || is_swapped);
        ensure!(fits, "{} is not a game of this event", path.display());
        Ok(game)
    }

    pub fn save(&self, game: &PlayedGame) -> Result<()> {
        let Event { rule, swap2, size, engines, .. } = &self.event;
        let names = [0, 1].map(|seat| engines[game.seats[seat]].shown_name(&game.about[seat]));
        let terms = Terms::stated(rule.with_swap2(*swap2), *size);
        let record = Record::from_line(&game.main_line(terms, names))?;
        for format in [Format::Psq, Format::Sgf] {
            self.write(&game_name(game.number, format.extension()), record.to_bytes(format)?)?;
        }
        self.write(&game_name(game.number, "json"), serde_json::to_string(game)? + "\n")
    }
}

fn game_name(number: usize, extension: &str) -> String {
    format!("games/{number:05}.{extension}")
}
