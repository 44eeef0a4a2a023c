//! A game between Mizi and a person, as its file has it.

use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::findings::{Finding, Line, Verdict};
use super::study::Study;
use super::{Entry, MainLine, Record, Terms};
use crate::game::{Action, Color, Game, Size, Variant};
use crate::sys::files::checksum;
use crate::sys::recipe::Recipe;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    Mizi,
    Person,
}

#[derive(Default, Serialize, Deserialize)]
pub struct StoredTerms {
    pub rule: Variant,
    #[serde(deserialize_with = "crate::sys::files::as_text::deserialize")]
    pub size: Size,
    #[serde(default)]
    pub swap2: bool,
}

/// Something that was done at the table, and what it did to the clocks. Times are in milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    /// Since the Unix epoch.
    pub at: u64,
    pub did: String,
    /// Whose clock runs from here on.
    pub runs: Option<Player>,
    /// What an operator's hands cost Mizi.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hands: Option<u64>,
    /// What Mizi's clock and the person's were set to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_mizis: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_persons: Option<u64>,
}

/// How one action came about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// 0 if it is not known.
    pub ms: u64,
    /// What Mizi expected, if it chose the move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<Line>,
}

/// Version 1 ends at `moves`, version 2 at `operator_lag_ms`, and version 3 at `recipe`.
#[derive(Default, Serialize, Deserialize)]
pub struct SavedGame {
    pub version: u32,
    #[serde(flatten)]
    pub terms: StoredTerms,
    /// The person's seat.
    pub color: Color,
    /// Mizi's, as of `saved_ms`. From version 4 it follows from the stamps.
    pub clock_ms: Option<u64>,
    pub moves: String,
    #[serde(default)]
    pub undone: String,
    pub level: Option<u8>,
    pub turn_ms: Option<u64>,
    pub match_ms: Option<u64>,
    pub operator_lag_ms: Option<u64>,
    #[serde(default)]
    pub recipe: Recipe,
    #[serde(default)]
    pub event: String,
    #[serde(default)]
    pub opponent: String,
    /// Whether Mizi waits to be told to think.
    #[serde(default)]
    pub waits: bool,
    /// The Unix times of the first action, and of this file.
    pub started_ms: Option<u64>,
    pub saved_ms: Option<u64>,
    /// For each of `moves` and then of `undone`.
    #[serde(default)]
    pub notes: Vec<Note>,
    #[serde(default)]
    pub stamps: Vec<Stamp>,
    /// Before version 4: the person's clock, and the Unix time at which a running clock was read.
    #[serde(skip_serializing)]
    pub persons_clock_ms: Option<u64>,
    #[serde(skip_serializing)]
    pub running_at_ms: Option<u64>,
    #[serde(skip_serializing)]
    pub persons_running_at_ms: Option<u64>,
}

pub fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}

/// A time since the Unix epoch as `2027-01-02T13:05:01Z`.
pub fn utc(ms: u64) -> String {
    // The year 9999 is as far as that form goes.
    let time = UNIX_EPOCH + Duration::from_millis(ms.min(250_000_000_000_000));
    humantime::format_rfc3339_seconds(time).to_string()
}

impl StoredTerms {
    pub fn of(game: &Game) -> Self {
        let rule = game.variant();
        Self { rule, size: game.position().size(), swap2: rule.opening.has_swap2() }
    }

    pub fn stated(&self) -> Terms {
        Terms::stated(self.rule.with_swap2(self.swap2), self.size)
    }
}

impl SavedGame {
    pub const VERSION: u32 = 4;

    pub fn game(&self) -> Result<Game> {
        let mut game = Game::new(self.terms.stated().variant, self.terms.size);
        Action::parse_all(&self.moves, Color::Black)?
            .into_iter()
            .try_for_each(|it| game.apply(it))?;
        Ok(game)
    }

    /// The notes of the stones and passes.
    fn move_notes(&self, game: &Game) -> Vec<&Note> {
        let is_move = |(action, _): &(Action, _)| {
            action.point().is_some() || matches!(action, Action::Pass(_))
        };
        game.actions().zip(&self.notes).filter(is_move).map(|(_, note)| note).collect()
    }

    pub fn main_line(&self) -> Result<MainLine> {
        let game = self.game()?;
        let mut line = MainLine::against_mizi(&game, self.color);
        line.info.names[game.seat_of(self.color).index()].clone_from(&self.opponent);
        line.info.event.clone_from(&self.event);
        line.info.date = self.started_ms.map(|ms| utc(ms)[..10].to_owned()).unwrap_or_default();
        for (entry, note) in line.entries.iter_mut().zip(self.move_notes(&game)) {
            if let Entry::Act(_, ms) = entry {
                *ms = note.ms;
            }
        }
        Ok(line)
    }

    /// With its times, and Mizi's evaluations.
    pub fn record(&self) -> Result<Record> {
        let line = self.main_line()?;
        let mut study = Study::new(&Record::from_line(&line)?);
        let nodes = study.move_nodes(&study.main_line());
        for ((id, entry), note) in
            nodes.into_iter().zip(&line.entries).zip(self.move_notes(&self.game()?))
        {
            let is_its =
                |played: &&Line| entry.action().and_then(Action::point) == Some(played.point());
            if let (Some(played), Some(mover)) = (note.line.as_ref().filter(is_its), entry.mover())
            {
                let (played, best) = (played.clone(), played.clone());
                study.nodes[id].note(Finding::Verdict(Verdict {
                    mover,
                    played,
                    best,
                    fault: None,
                }));
            }
        }
        study.to_annotated_record()
    }

    /// A file's name that sorts by the game's start, and differs if `key` does.
    pub fn file_name(&self, key: &str) -> String {
        let start =
            utc(self.started_ms.unwrap_or_default()).replace('T', "-").replace([':', 'Z'], "");
        format!("{start}-{:06x}.sgf", checksum(key.as_bytes()) >> 40)
    }
}
