//! A store as the engine and the front ends share it.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::{Backend, Entry, Tally, backup};
use crate::engine::search::{Recall, Recalled};
use crate::game::{Bitboard, Board, Key, Point};

/// Results wait in memory for a store that cannot be written, up to this many.
const MOST_UNSAVED: usize = 20_000;

/// How long a change waits while another process writes.
#[derive(Clone, Copy)]
pub enum Patience {
    /// A clock is running, or a person is waiting.
    Hurried,
    Patient,
}

#[derive(Clone)]
pub struct Store(Arc<Mutex<Inner>>);

struct Inner {
    backend: Box<dyn Backend>,
    unsaved: Vec<(Key, Entry)>,
}

/// A position's own entry and games, and each distinct move that has either.
#[derive(Default)]
pub struct Page {
    pub entry: Entry,
    pub games: Tally,
    pub branches: Vec<Branch>,
}

pub struct Branch {
    pub point: Point,
    /// Of the position after it.
    pub entry: Option<Entry>,
    pub games: Tally,
}

impl Store {
    pub fn new(backend: impl Backend + 'static) -> Self {
        Self(Arc::new(Mutex::new(Inner { backend: Box::new(backend), unsaved: Vec::new() })))
    }

    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn read<T>(&self, work: impl FnOnce(&dyn Backend) -> Result<T>) -> Result<T> {
        self.lock().transact(None, work)
    }

    /// Saves what is waiting, and then makes all of `work`'s changes, or none.
    pub fn write<T>(
        &self,
        patience: Patience,
        work: impl FnOnce(&dyn Backend) -> Result<T>,
    ) -> Result<T> {
        let mut inner = self.lock();
        inner.save(patience)?;
        inner.transact(Some(patience), work)
    }

    /// Has `entries` merged in at the next save, and returns how many are waiting for that.
    pub fn remember(&self, entries: impl IntoIterator<Item = (Key, Entry)>) -> usize {
        let unsaved = &mut self.lock().unsaved;
        unsaved.extend(entries);
        unsaved.drain(..unsaved.len().saturating_sub(MOST_UNSAVED));
        unsaved.len()
    }

    /// Puts the way to some results that are waiting before them, so that their proofs back up along it.
    pub fn remember_first(&self, entries: impl IntoIterator<Item = (Key, Entry)>) {
        let unsaved = &mut self.lock().unsaved;
        if !unsaved.is_empty() {
            unsaved.splice(..0, entries);
        }
    }

    /// What it fails to save goes on waiting.
    pub fn save(&self, patience: Patience) -> Result<()> {
        self.lock().save(patience)
    }

    /// Merges in all that `source` gives, a part at a time so that other writers get their turn.
    pub fn merge_all(
        &self,
        source: impl FnOnce(&mut dyn FnMut(Key, Entry) -> Result<()>) -> Result<()>,
    ) -> Result<u64> {
        let mut count = 0;
        source(&mut |key, entry| {
            count += 1;
            let is_due = self.remember([(key, entry)]) >= MOST_UNSAVED / 2;
            if is_due { self.save(Patience::Patient) } else { Ok(()) }
        })?;
        self.save(Patience::Patient).map(|()| count)
    }

    pub fn changes(&self) -> u64 {
        self.lock().backend.changes()
    }

    pub fn page(&self, key: &Key) -> Result<Page> {
        self.read(|backend| Page::read(backend, key, |_| true))
    }
}

impl Page {
    /// Only the positions whose ids `may_have` passes are looked up.
    pub(super) fn read(
        backend: &dyn Backend,
        key: &Key,
        may_have: impl Fn(u64) -> bool,
    ) -> Result<Self> {
        let (tallies, mut branches) = (backend.tallies(key)?, Vec::new());
        let played =
            Vec::from_iter(tallies.iter().filter_map(|it| Some((key.move_of(it.0?)?, it.1))));
        for point in key.distinct_moves() {
            let is_likely = may_have(key.id_after(point));
            let entry = if is_likely { backend.get(&key.after(point))? } else { None };
            let games: Tally = played.iter().filter(|it| it.0 == point).map(|it| it.1).sum();
            if entry.is_some() || games.games() > 0 {
                branches.push(Branch { point, entry, games });
            }
        }
        let merit = |it: &Branch| (it.merit(), it.games.games());
        branches
            .sort_by(|a, b| merit(b).partial_cmp(&merit(a)).unwrap_or(std::cmp::Ordering::Equal));
        let games = tallies.into_iter().map(|it| it.1).sum();
        Ok(Self { entry: backend.get(key)?.unwrap_or_default(), games, branches })
    }
}

impl Branch {
    /// Proved wins come first, then the moves that were played most, then the rest by their worth.
    fn merit(&self) -> (bool, u64, f32) {
        let entry = self.entry.as_ref();
        let worth = match (entry.and_then(Entry::proof), entry.and_then(|it| it.estimate.as_ref()))
        {
            (Some(proof), _) if proof.is_win() => -1.0 / f32::from(proof.plies()),
            (Some(proof), _) => 1.0 + 1.0 / f32::from(proof.plies()),
            (None, estimate) => estimate.map_or(0.0, |it| 1.0 - it.win_rate),
        };
        (worth > 1.0, self.games.games(), worth)
    }
}

impl Inner {
    fn transact<T>(
        &self,
        patience: Option<Patience>,
        work: impl FnOnce(&dyn Backend) -> Result<T>,
    ) -> Result<T> {
        let patience = patience.map(|it| match it {
            Patience::Hurried => Duration::from_millis(5),
            Patience::Patient => Duration::from_secs(60),
        });
        let (mut work, mut result) = (Some(work), None);
        self.backend.transact(patience, &mut || {
            work.take().map(|work| work(&*self.backend)).transpose().map(|it| result = it)
        })?;
        Ok(result.expect("a transaction runs its work"))
    }

    fn save(&mut self, patience: Patience) -> Result<()> {
        if !self.unsaved.is_empty() {
            self.transact(Some(patience), |backend| {
                let merge =
                    |(key, entry): &(Key, Entry)| backup::merge(backend, key, entry.clone());
                self.unsaved.iter().try_for_each(merge)
            })?;
            self.unsaved.clear();
        }
        Ok(())
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        self.save(Patience::Patient).unwrap_or_else(|error| log::warn!("{error:#}"));
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Store")
    }
}

/// A search goes on without a store that it cannot read. The next save reports the fault.
impl Recall for Store {
    fn at(&self, board: &Board) -> Option<Recalled> {
        let key = Key::of(board)?;
        recalled(self.lock().backend.get(&key).ok()??)
    }

    fn after(&self, board: &Board, points: &Bitboard) -> Vec<(Point, Recalled)> {
        let Some(key) = Key::of(board) else { return Vec::new() };
        let known = self.read(|backend| {
            let known = |point| Some((point, recalled(backend.get(&key.after(point)).ok()??)?));
            Ok(points.iter().filter_map(known).collect())
        });
        known.unwrap_or_default()
    }
}

fn recalled(entry: Entry) -> Option<Recalled> {
    let proof = entry.proof().map(Recalled::Proof);
    proof.or(entry.estimate.map(|it| Recalled::Estimate(2.0 * it.win_rate - 1.0, it.nodes)))
}
