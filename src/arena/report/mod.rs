//! What people read of an event: a page, exports, and a summary for the terminal or as JSON.

mod export;
mod html;
mod listing;
mod plot;
pub mod text;

use std::time::{Duration, Instant};

use anyhow::Result;

use self::listing::Listing;
use super::folder::REPORT_FILE;
use super::schedule::Schedule;
use super::{Folder, Standings};
use crate::arena::live::GameInProgress;
use crate::records::played::PlayedGame;

const REFRESH_INTERVAL: Duration = Duration::from_secs(1);
/// Writing the page takes at most one part in this many of a core, which the brains need.
const REST_FACTOR: u32 = 50;

pub struct Report<'a> {
    folder: &'a Folder,
    pub standings: Standings<'a>,
    schedule: Schedule,
    opening_order: Vec<usize>,
    listing: Listing,
    due: Instant,
    /// What the page shows, so that it is not written again for nothing.
    shown: Option<(u32, Vec<GameInProgress>)>,
}

impl<'a> Report<'a> {
    /// Takes in all the games of `folder` that count.
    pub fn read(folder: &'a Folder) -> Result<Self> {
        let event = &folder.event;
        let mut report = Self {
            folder,
            standings: Standings::new(event),
            schedule: event.schedule(),
            opening_order: event.opening_order(),
            listing: Listing::default(),
            due: Instant::now(),
            shown: None,
        };
        for fixture in folder.finished()? {
            if report.schedule.counts(fixture) {
                report.add(&folder.read_game(fixture)?);
            }
        }
        Ok(report)
    }

    pub fn add(&mut self, game: &PlayedGame) {
        let round = self.schedule.fixture(game.number).map_or(0, |fixture| fixture.round);
        let opening = round.checked_rem(self.opening_order.len()).map(|it| self.opening_order[it]);
        let is_repeat = self.standings.add(game, opening);
        self.listing.add(game, &self.folder.event, opening, is_repeat);
    }

    /// Writes the page of a running event, if that is due. A failure is no reason to stop playing.
    pub fn refresh(&mut self, in_progress: impl FnOnce() -> Vec<GameInProgress>) {
        let started = Instant::now();
        if started < self.due {
            return;
        }
        let state = (self.standings.games(), in_progress());
        if self.shown.as_ref() != Some(&state) {
            let page = html::page(&self.standings, &self.listing, Some(&state.1));
            self.folder.write(REPORT_FILE, page).ok();
            self.due = started + REFRESH_INTERVAL.max(started.elapsed() * REST_FACTOR);
            self.shown = Some(state);
        }
    }

    /// Writes the page and the exports, for an event that is not running.
    pub fn publish(&self) -> Result<()> {
        let Self { folder, standings, listing, .. } = self;
        folder.write(REPORT_FILE, html::page(standings, listing, None))?;
        folder.write("standings.csv", export::standings_csv(standings)?)?;
        folder.write("results.csv", export::games_csv(standings, &listing.results)?)?;
        folder.write("results.pgn", export::pgn(standings, &listing.results))
    }
}
