//! Building an opening book by self-play.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::learner::Learner;
use super::opening_game::OpeningGame;
use super::tabular::{Method, Start};
use super::value_table::ValueTable;
use crate::arena::jobs::{JobPool, job_rng};
use crate::engine::Options;
use crate::engine::book::Book;
use crate::game::Canonical;

/// An opponent may open anywhere, so under VI-ULCB one episode in this many takes the least
/// visited first move.
const COVERING_PERIOD: u64 = 16;
/// The most work that a crash can cost.
const SAVE_INTERVAL: Duration = Duration::from_secs(30);
/// A short run is saved and reported this many times.
const LEAST_SAVES: u64 = 10;

pub struct BookBuilder {
    pub start: Canonical,
    pub method: Method,
    /// In all, counting those that the book has had.
    pub episodes: u64,
    /// No episode starts after this long.
    pub time: Option<Duration>,
    pub options: Options,
    pub seed: u64,
}

impl BookBuilder {
    /// Goes on with `book`. It tells `progress` the number of each episode, and passes the book to
    /// `save` from time to time and at the end.
    pub fn run(
        &self,
        book: &Book,
        pool: &JobPool,
        mut progress: impl FnMut(u64),
        mut save: impl FnMut(&Book) -> Result<()>,
    ) -> Result<()> {
        let game = OpeningGame::new(book.terms, self.start.clone(), &self.options, self.seed);
        let table =
            ValueTable::new(&game, book.terms.bonus, |stones| book.entries.get(stones).cloned());
        let (mut done, started) = (table.episodes(), Instant::now());
        let learner = Learner::new(game, table);
        let mut save = || {
            let entries =
                learner.table().visited().map(|(stones, entry)| (stones.clone(), entry)).collect();
            save(&Book { terms: book.terms, entries })
        };

        let play = |number: u64| {
            let is_covering =
                self.method != Method::Explore && number.is_multiple_of(COVERING_PERIOD);
            let start = if is_covering { Start::LeastVisited } else { Start::ByMethod };
            learner.play_episode(self.method, start, &mut job_rng(self.seed, number));
            Ok(())
        };
        let numbers = (done..self.episodes)
            .take_while(|_| self.time.is_none_or(|time| started.elapsed() < time));
        let (mut saved, mut saved_at) = (None, started);
        pool.run(numbers, play, |()| {
            done += 1;
            progress(done);
            if done.is_multiple_of(self.episodes.div_ceil(LEAST_SAVES))
                || saved_at.elapsed() >= SAVE_INTERVAL
            {
                (saved, saved_at) = (Some(done), Instant::now());
                save()?;
            }
            Ok(())
        })?;
        if saved == Some(done) { Ok(()) } else { save() }
    }
}
