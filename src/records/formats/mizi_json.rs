//! Mizi's own games: one that a table saved, or one of an event's folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::game::{Action, Color, Game, Size, Variant};
use crate::records::played::PlayedGame;
use crate::records::{MainLine, Notes, Terms};
use crate::sys::files::read_text;
use crate::sys::recipe::Recipe;

/// The fields that tell the two kinds apart.
#[derive(Deserialize)]
struct Head {
    version: u32,
    /// Only a game of an event has them.
    seats: Option<[usize; 2]>,
}

/// Version 1 ends at `moves`, and version 2 lacks `recipe`.
#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    pub version: u32,
    #[serde(flatten)]
    pub terms: StoredTerms,
    /// The person's seat.
    pub color: Color,
    pub clock_ms: Option<u64>,
    pub moves: String,
    #[serde(default)]
    pub undone: String,
    pub level: Option<u8>,
    pub turn_ms: Option<u64>,
    pub match_ms: Option<u64>,
    pub operator_lag_ms: Option<u64>,
    /// Set if the clock was running: the Unix time at which it showed `clock_ms`.
    pub running_at_ms: Option<u64>,
    pub persons_clock_ms: Option<u64>,
    pub persons_running_at_ms: Option<u64>,
    #[serde(default)]
    pub recipe: Recipe,
}

#[derive(Serialize, Deserialize)]
pub struct StoredTerms {
    pub rule: Variant,
    #[serde(deserialize_with = "crate::sys::files::as_text::deserialize")]
    pub size: Size,
    #[serde(default)]
    pub swap2: bool,
}

/// As much of an `event.json` as its games need.
#[derive(Deserialize)]
struct Event {
    name: String,
    #[serde(flatten)]
    terms: StoredTerms,
    engines: Vec<Named>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

impl StoredTerms {
    fn stated(&self) -> Terms {
        Terms::stated(self.rule.with_swap2(self.swap2), self.size)
    }
}

impl SavedGame {
    pub const VERSION: u32 = 3;

    pub fn game(&self) -> Result<Game> {
        let mut game = Game::new(self.terms.stated().variant, self.terms.size);
        Action::parse_all(&self.moves, Color::Black)?
            .into_iter()
            .try_for_each(|it| game.apply(it))?;
        Ok(game)
    }
}

pub fn is_json(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

pub fn parse(text: &str, path: Option<&Path>, usual: Terms, notes: &mut Notes) -> Result<MainLine> {
    let not_a_game = "this JSON is neither a game that Mizi saved nor a game of an event";
    let Head { version, seats } = serde_json::from_str(text).context(not_a_game)?;
    let newest = if seats.is_some() { PlayedGame::VERSION } else { SavedGame::VERSION };
    ensure!(version <= newest, "version {version} needs a newer Mizi");
    if seats.is_none() {
        let saved: SavedGame = serde_json::from_str(text).context(not_a_game)?;
        return Ok(MainLine::against_mizi(&saved.game()?, saved.color));
    }
    let played: PlayedGame = serde_json::from_str(text).context(not_a_game)?;
    let Some(Event { name, terms, engines }) = path.map(event_of).transpose()?.flatten() else {
        notes.add("its event.json, with the rule, size and names, is not in the folder above");
        return Ok(played.main_line(usual, Default::default()));
    };
    let names =
        played.seats.map(|seat| engines.get(seat).map(|it| it.name.clone()).unwrap_or_default());
    let mut line = played.main_line(terms.stated(), names);
    (line.info.event, line.info.round) = (name, played.number.to_string());
    Ok(line)
}

/// The terms of the event that `record` is a game of, for its psq files that name no rule.
pub fn terms_beside(record: &Path) -> Option<Terms> {
    Some(event_of(record).ok()?.filter(|_| record.with_extension("json").exists())?.terms.stated())
}

fn event_of(game: &Path) -> Result<Option<Event>> {
    let path = game.with_file_name("../event.json");
    let read = || anyhow::Ok(serde_json::from_str(&read_text(&path)?)?);
    path.exists().then(read).transpose().context("cannot read its event.json")
}
