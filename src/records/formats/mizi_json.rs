//! Mizi's own JSON: a game that a table saved, a game of an event, or a suite of puzzles.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::puzzle::Puzzle;
use crate::records::played::PlayedGame;
use crate::records::saved::{SavedGame, StoredTerms};
use crate::records::{MainLine, Notes, Terms};
use crate::sys::files::read_text;

/// The fields that tell the two kinds apart.
#[derive(Deserialize)]
struct Head {
    version: u32,
    /// Only a game of an event has them.
    seats: Option<[usize; 2]>,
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
        return saved.main_line();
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

/// `None` unless `text` starts with a puzzle.
pub fn puzzles(text: &str, usual: Terms) -> Option<impl Iterator<Item = Result<MainLine>>> {
    let mut puzzles = serde_json::Deserializer::from_str(text).into_iter::<Puzzle>().peekable();
    puzzles.peek()?.as_ref().ok()?;
    Some(puzzles.map(move |puzzle| {
        let (terms, position) = puzzle?.set_up(usual)?;
        Ok(MainLine::of_position(terms, &position))
    }))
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
