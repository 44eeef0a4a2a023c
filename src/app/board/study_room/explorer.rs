//! The store's part in a study, and the study's mistakes as puzzles.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::StudyRoom;
use crate::app::board::messages::Update;
use crate::app::board::puzzle_room::Mistake;
use crate::app::explorer::{Explored, game_at, stored_game};
use crate::app::message::say;
use crate::game::Key;
use crate::records::study::Study;

const LISTED_GAMES: usize = 20;
/// How soon the page shows what a search or another process has added.
const REFRESH: Duration = Duration::from_secs(2);

impl StudyRoom {
    fn key(&self) -> Option<Key> {
        Key::of(self.study.position_at(self.study.current()).ok()?.board())
    }

    /// The explorer, if it has changed.
    pub(super) fn explore(&mut self, now: Duration) -> Option<Update> {
        let is_fresh = self.explored.as_ref().is_some_and(|it| now.abs_diff(it.1) < REFRESH);
        let store = self.store.as_ref().filter(|_| self.is_study_changed || !is_fresh)?;
        let position = self.study.position_at(self.study.current()).ok()?;
        let place = (position.board().hash(), self.study.current());
        if is_fresh && self.explored.as_ref().is_some_and(|it| it.0 == place) {
            return None;
        }
        let key = Key::of(position.board()).filter(|_| position.outcome().is_none());
        let read =
            key.map_or(Ok(Explored::default()), |key| Explored::read(store, &key, LISTED_GAMES));
        let before =
            self.explored.replace((place, now, read.as_ref().ok().cloned())).map(|it| it.2);
        (before != Some(read.as_ref().ok().cloned()))
            .then(|| read.map_or_else(|error| Update::refusal(&error), Update::Explorer))
    }

    /// A game of the store, turned and opened to match the present position.
    pub fn stored_game(&self, number: u32) -> Result<Study> {
        let (store, key) = self.store.as_ref().zip(self.key()).context(say!("not-listed"))?;
        Ok(game_at(&stored_game(store, number)?, &key))
    }

    pub fn mistakes(&self) -> Result<Vec<Mistake>> {
        let mut mistakes = Vec::new();
        for node in self.study.line().into_iter().map(|id| &self.study.nodes[id]) {
            if let (Some(parent), Some(verdict)) =
                (node.parent, node.verdict().filter(|it| it.fault.is_some()))
            {
                let (before, better) =
                    (self.study.main_line_to(parent)?, verdict.best.moves.clone());
                mistakes.push(Mistake {
                    before,
                    mover: verdict.mover,
                    played: verdict.played.point(),
                    better,
                });
            }
        }
        ensure!(!mistakes.is_empty(), say!("nothing-to-retry"));
        Ok(mistakes)
    }
}
