//! Mizi's own games: one that `mizi play` saved, or one of an event's folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::game::{Point, Size, Variant};
use crate::records::{Assumed, GameResult, MainLine, Notes, Step, WonBy};
use crate::sys::files::{as_text, read_text};

/// The newest version of either file.
pub const NEWEST_VERSION: u32 = 2;

/// The fields that both kinds have.
#[derive(Deserialize)]
struct Head {
    version: u32,
    /// Only a game of an event has them.
    seats: Option<[usize; 2]>,
}

#[derive(Deserialize)]
struct SavedGame {
    #[serde(flatten)]
    terms: Terms,
    /// The person's, at the start.
    color: String,
    moves: String,
}

#[derive(Deserialize)]
struct Terms {
    #[serde(with = "as_text")]
    rule: Variant,
    #[serde(with = "as_text")]
    size: Size,
    #[serde(default)]
    swap2: bool,
}

#[derive(Deserialize)]
struct EventGame {
    number: usize,
    opening: usize,
    moves: Vec<TimedMove>,
    result: GameResult,
    ending: String,
    reason: String,
}

#[derive(Deserialize)]
struct TimedMove {
    #[serde(with = "as_text")]
    at: Point,
    ms: u64,
}

#[derive(Deserialize)]
struct Event {
    name: String,
    #[serde(flatten)]
    terms: Terms,
    engines: Vec<Named>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

pub fn is_json(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

pub fn parse(
    text: &str,
    path: Option<&Path>,
    assumed: Assumed,
    notes: &mut Notes,
) -> Result<MainLine> {
    let not_a_game = "this JSON is neither a game that Mizi saved nor a game of an event";
    let Head { version, seats } = serde_json::from_str(text).context(not_a_game)?;
    ensure!(version <= NEWEST_VERSION, "version {version} needs a newer Mizi");
    let Some(seats) = seats else {
        return saved_game(&serde_json::from_str(text).context(not_a_game)?);
    };
    let played: EventGame = serde_json::from_str(text).context(not_a_game)?;
    let mut game = MainLine { size: assumed.size.unwrap_or_default(), ..MainLine::default() };
    match path.map(event_of).transpose()?.flatten() {
        Some(event) => {
            let name = |seat: usize| event.engines.get(seat).map(|engine| engine.name.clone());
            game = event.terms.start();
            game.info.names = seats.map(|seat| name(seat).unwrap_or_default());
            (game.info.event, game.info.round) = (event.name, played.number.to_string());
        }
        None => {
            notes.add("its event.json, with the rule, size and names, is not in the folder above")
        }
    }
    game.opening = played.opening;
    played.moves.iter().for_each(|timed| game.push(Some(timed.at), timed.ms));
    game.info.won_by = match played.ending.as_str() {
        "five" | "foul" | "draw" | "adjudicated" => WonBy::Play,
        "time" => WonBy::Time,
        _ => WonBy::Forfeit,
    };
    (game.info.result, game.info.comment) = (Some(played.result), played.reason);
    Ok(game)
}

fn saved_game(saved: &SavedGame) -> Result<MainLine> {
    let mut game = saved.terms.start();
    game.info.names[usize::from(saved.color == "black")] = "Mizi".to_owned();
    Step::parse_all(&saved.moves)?.into_iter().for_each(|step| game.push_step(step));
    Ok(game)
}

fn event_of(game: &Path) -> Result<Option<Event>> {
    let path = game.with_file_name("../event.json");
    let read = || anyhow::Ok(serde_json::from_str(&read_text(&path)?)?);
    path.exists().then(read).transpose().context("cannot read its event.json")
}

impl Terms {
    fn start(&self) -> MainLine {
        let variant = Some(self.rule.with_swap2(self.swap2));
        MainLine { size: self.size, variant, ..MainLine::default() }
    }
}
