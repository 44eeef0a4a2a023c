//! What the brains say that they are, which shows a change that their programs' files do not.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::Event;
use super::chatter::about_field;
use crate::records::played::PlayedGame;

/// Each engine's latest name and version, by its index in the event.
#[derive(Clone, Default)]
pub struct Versions {
    latest: BTreeMap<usize, String>,
    /// In words.
    pub changes: Vec<String>,
}

impl Versions {
    pub fn add(&mut self, game: &PlayedGame, event: &Event) {
        let answered = game.seats.into_iter().zip(&game.about).filter(|it| !it.1.is_empty());
        for (engine, about) in answered {
            let field = |key| about_field(about, key).unwrap_or("?");
            let now = format!("{} {}", field("name"), field("version"));
            let before = self.latest.insert(engine, now.clone()).filter(|before| *before != now);
            let name = &event.engines[engine].name;
            let change = before.map(|before| format!("{name}'s ABOUT was {before}, now {now}"));
            self.changes.extend(change.filter(|change| !self.changes.contains(change)));
        }
    }

    /// Fails if `game` was played by another version than the games so far.
    pub fn check(&mut self, game: &PlayedGame, event: &Event) -> Result<()> {
        let mut after = Self { latest: self.latest.clone(), changes: Vec::new() };
        after.add(game, event);
        let changes = after.changes.join(", ");
        ensure!(changes.is_empty(), "{changes}: restore it, or give --allow-rebuilt");
        self.latest = after.latest;
        Ok(())
    }
}
