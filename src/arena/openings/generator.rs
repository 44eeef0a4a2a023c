//! Making openings: random clusters of stones, kept if the engine finds them even.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, ensure};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use crate::arena::jobs::JobPool;
use crate::engine::search::{Limits, StopSignal};
use crate::engine::{Engine, Options};
use crate::game::{Canonical, Point, Position, Size, Variant};

/// Tries for one opening before concluding that there are no more.
const MAX_TRIES: usize = 20_000;
const EXHAUSTED: &str = "found no further even opening: allow more stones or a wider margin";
/// A candidate passes searches of these fractions of the nodes, with these multiples of the
/// margin, so that the many lopsided ones are dropped cheaply.
const SIEVES: [(u64, f32); 3] = [(100, 2.5), (10, 1.6), (1, 1.0)];
/// The candidates that one new engine judges. What it remembers then does not depend on the threads.
const BATCH: usize = 16;

pub struct Brief {
    pub variant: Variant,
    pub size: Size,
    pub stones: std::ops::RangeInclusive<usize>,
    /// How far from even the win rate may be.
    pub margin: f32,
    pub nodes: u64,
    pub seed: u64,
}

impl Brief {
    /// One even opening. `options` are for the engine that judges the balance.
    pub fn opening(&self, options: &Options) -> Result<Position> {
        let (mut engine, stop) = (Engine::new(options.clone()), StopSignal::default());
        let mut candidates = self.candidates().take(MAX_TRIES);
        candidates.find(|it| self.is_even(&mut engine, it, &stop)).context(EXHAUSTED)
    }

    /// Passes even openings to `take` until the pool is stopped. They are the same, and in the same
    /// order, on any number of threads.
    pub fn openings(
        &self,
        options: &Options,
        pool: &JobPool,
        mut take: impl FnMut(&[Point]) -> Result<()>,
    ) -> Result<()> {
        let mut candidates = self.candidates().fuse();
        let batches = std::iter::repeat_with(|| Vec::from_iter(candidates.by_ref().take(BATCH)));
        let judge = |(number, mut batch): (usize, Vec<Position>)| {
            let mut engine = Engine::new(options.clone());
            batch.retain(|it| self.is_even(&mut engine, it, &pool.stop));
            Ok((number, batch))
        };
        let (mut early, mut next, mut fruitless) = (BTreeMap::new(), 0, 0);
        pool.run(batches.take_while(|it| !it.is_empty()).enumerate(), judge, |(number, even)| {
            early.insert(number, even);
            while let Some(even) = early.remove(&next) {
                (next, fruitless) = (next + 1, if even.is_empty() { fruitless + BATCH } else { 0 });
                // A stop cuts the searches short, so their verdicts no longer count.
                let mut even = even.iter().take_while(|_| !pool.stop.is_stopped());
                even.try_for_each(|position| take(position.moves()))?;
                ensure!(fruitless < MAX_TRIES || pool.stop.is_stopped(), EXHAUSTED);
            }
            Ok(())
        })?;
        pool.stop.is_stopped().then_some(()).context(EXHAUSTED)
    }

    /// Positions of which none is a rotation or a reflection of another.
    fn candidates(&self) -> impl Iterator<Item = Position> {
        let (mut rng, mut seen) = (Xoshiro256PlusPlus::seed_from_u64(self.seed), HashSet::new());
        std::iter::from_fn(move || {
            let mut tries = (0..MAX_TRIES).filter_map(|_| self.scatter(&mut rng));
            tries.find(|position| seen.insert(Canonical::new(position.moves(), self.size)))
        })
    }

    /// Stones round a first one that may be anywhere, so edges and corners get their share.
    fn scatter(&self, rng: &mut impl Rng) -> Option<Position> {
        let Self { variant, size, ref stones, .. } = *self;
        let starts: Vec<Point> = variant.first_moves(size).collect();
        let first = *starts.choose(rng)?;
        let count = rng.random_range(stones.clone());
        let radius = rng.random_range(2..=4) + count / 8;
        let mut near: Vec<Point> = size.around(first, radius).collect();
        let mut moves = vec![first];
        while moves.len() < count && !near.is_empty() {
            moves.push(near.swap_remove(rng.random_range(0..near.len())));
        }
        Position::from_moves(variant.rule, size, &moves).ok().filter(|_| moves.len() == count)
    }

    fn is_even(&self, engine: &mut Engine, position: &Position, stop: &StopSignal) -> bool {
        SIEVES.into_iter().all(|(divisor, slack)| {
            let limits = Limits::default().nodes(self.nodes / divisor);
            engine.analyze(position, &limits, 1, stop, |_| {}).is_ok_and(|report| {
                report.best().proof.is_none()
                    && (report.best().win_rate - 0.5).abs() <= self.margin * slack
            })
        })
    }
}
