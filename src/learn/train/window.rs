//! The games that are trained on. They stay on the disk, and only their places are kept in memory.
//!
//! Each position has a few tickets, and a deal draws among those that are left. So no position is
//! used much more than another, new games catch up with old ones, and a game gives each of its
//! positions once before it gives any twice.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::sample::{self, Sample};
use crate::arena::jobs::job_rng;
use crate::learn::dataset::Reader;
use crate::learn::game::SelfPlayGame;

/// The games that one thread reads in one go.
const GAMES_IN_A_JOB: usize = 2048;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Window {
    /// What the files' names are relative to. It is not stored, so that a run can be moved.
    #[serde(skip)]
    pub folder: PathBuf,
    files: Vec<Source>,
    /// The oldest first.
    games: VecDeque<Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Source {
    name: PathBuf,
    /// Where its next game will start. Zero if it is unread, and `u64::MAX` if it is given up.
    end: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entry {
    file: u32,
    offset: u32,
    positions: u16,
    dealt: u32,
}

impl Window {
    pub fn positions(&self) -> u64 {
        self.games.iter().map(|game| u64::from(game.positions)).sum()
    }

    /// Shows `admit` each game that the file has gained since it was last read, and takes in those
    /// that it passes. A file that fails keeps its earlier games, and is not read again.
    pub fn read(
        &mut self,
        name: &Path,
        mut admit: impl FnMut(&SelfPlayGame) -> bool,
    ) -> Result<()> {
        let known = self.files.iter().rposition(|file| file.name.as_os_str() == name.as_os_str());
        let file = known.unwrap_or_else(|| {
            self.files.push(Source { name: name.to_owned(), end: 0 });
            self.files.len() - 1
        });
        let (path, end) = (self.folder.join(name), &mut self.files[file].end);
        let start = std::mem::replace(end, u64::MAX);
        if start == u64::MAX || start > 0 && path.metadata().is_ok_and(|it| it.len() <= start) {
            *end = start;
            return Ok(());
        }
        let mut reader = Reader::open(&path)?;
        let mut read = || {
            reader.skip_to(start)?;
            loop {
                let offset = reader.offset();
                let Some(game) = reader.next_game()? else { return anyhow::Ok(offset) };
                let positions = sample::turns(&game).count() as u16;
                if admit(&game) && positions > 0 {
                    self.games.push_back(Entry {
                        file: file as u32,
                        offset: offset.try_into()?,
                        positions,
                        dealt: 0,
                    });
                }
            }
        };
        *end = read().with_context(|| path.display().to_string())?;
        Ok(())
    }

    /// Lets go of the oldest games, down to about `positions`, and of those whose files are deleted.
    pub fn shrink_to(&mut self, positions: u64) {
        let exists =
            Vec::from_iter(self.files.iter().map(|file| self.folder.join(&file.name).exists()));
        self.games.retain(|game| exists.get(game.file as usize) == Some(&true));
        let mut held = self.positions();
        while let Some(oldest) =
            self.games.pop_front_if(|game| held - u64::from(game.positions) >= positions)
        {
            held -= u64::from(oldest.positions);
        }
    }

    /// Takes over how far each game has been dealt from an earlier window on the same games.
    pub fn go_on_from(&mut self, earlier: &Self) {
        self.games
            .iter_mut()
            .zip(&earlier.games)
            .for_each(|(game, earlier)| game.dealt = earlier.dealt);
    }

    /// `count` samples in a random order, if each position has `uses` tickets, or as many more as
    /// it takes. The games of a file that cannot be read are let go, and the errors say why.
    pub fn deal(
        &mut self,
        count: u64,
        uses: f32,
        rng: &mut impl Rng,
    ) -> (Vec<Sample>, Vec<anyhow::Error>) {
        let (mut draws, seed) = (self.draw(count, uses, rng), rng.next_u64());
        draws.sort_by_key(|(game, _)| game.file);
        let by_file = draws.chunk_by(|a, b| a.0.file == b.0.file);
        let jobs: Vec<_> = by_file.flat_map(|draws| draws.chunks(GAMES_IN_A_JOB)).collect();
        let fetch =
            |(index, draws): (usize, &&[_])| self.fetch(draws, &mut job_rng(seed, index as u64));
        let fetched: Vec<_> = jobs.par_iter().enumerate().map(fetch).collect();
        let (mut samples, mut errors) = (Vec::new(), Vec::new());
        for (result, draws) in fetched.into_iter().zip(jobs) {
            match result {
                Ok(more) => samples.extend(more),
                Err(error) => {
                    let before = self.games.len();
                    self.games.retain(|game| game.file != draws[0].0.file);
                    errors.extend((self.games.len() < before).then_some(error));
                }
            }
        }
        samples.shuffle(rng);
        (samples, errors)
    }

    /// Tickets at even steps from a random first one, so that each game gets its share.
    fn draw(&mut self, count: u64, mut uses: f32, rng: &mut impl Rng) -> Vec<(Entry, Range<u32>)> {
        let left = |game: &Entry, uses: f32| {
            ((f32::from(game.positions) * uses).ceil() as u32).saturating_sub(game.dealt)
        };
        let total = loop {
            let total: u64 = self.games.iter().map(|game| u64::from(left(game, uses))).sum();
            match count.saturating_sub(total) {
                _ if self.games.is_empty() || count == 0 => return Vec::new(),
                0 => break total,
                short => uses += (short as f32 / self.positions() as f32).max(uses / 8.0),
            }
        };
        let (mut due, mut draws) = (rng.random_range(0..total), Vec::new());
        for game in &mut self.games {
            due += u64::from(left(game, uses)) * count;
            if due >= total {
                let first = game.dealt;
                (game.dealt, due) = (first + (due / total) as u32, due % total);
                draws.push((*game, first..game.dealt));
            }
        }
        draws
    }

    /// `draws` are from one file, in its order.
    fn fetch(&self, draws: &[(Entry, Range<u32>)], rng: &mut impl Rng) -> Result<Vec<Sample>> {
        let source = self.files.get(draws[0].0.file as usize).context("the window is damaged")?;
        let path = self.folder.join(&source.name);
        let (mut reader, mut samples) = (Reader::open(&path)?, Vec::new());
        for (entry, draws) in draws {
            let game = reader
                .skip_to(entry.offset.into())
                .and_then(|()| reader.next_game()?.context("the data set is cut short"));
            samples.extend(Sample::deal(
                &game.with_context(|| path.display().to_string())?,
                draws.clone(),
                rng,
            )?);
        }
        Ok(samples)
    }
}
