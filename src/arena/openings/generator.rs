//! Making openings: random clusters of stones, kept if the engine finds them even.

use std::collections::HashSet;

use anyhow::{Result, bail};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::engine::search::Limits;
use crate::engine::{Engine, Options};
use crate::game::{Canonical, Point, Position, Size, Variant};

/// Tries for one opening before concluding that there are no more.
const MAX_TRIES: usize = 20_000;
/// A candidate passes searches of these fractions of the nodes, with these multiples of the
/// margin, so that the many lopsided ones are dropped cheaply.
const SIEVES: [(u64, f32); 3] = [(100, 2.5), (10, 1.6), (1, 1.0)];

pub struct Brief {
    pub variant: Variant,
    pub size: Size,
    pub stones: std::ops::RangeInclusive<usize>,
    /// How far from even the win rate may be.
    pub margin: f32,
    pub nodes: u64,
    pub seed: u64,
}

pub struct Generator {
    brief: Brief,
    engine: Engine,
    rng: Xoshiro256PlusPlus,
    seen: HashSet<Canonical>,
}

impl Generator {
    /// `options` are for the engine that judges the balance.
    pub fn new(brief: Brief, options: Options) -> Self {
        let rng = Xoshiro256PlusPlus::seed_from_u64(brief.seed);
        Self { brief, engine: Engine::new(options), rng, seen: HashSet::new() }
    }

    /// An even opening that is no rotation or reflection of an earlier one.
    pub fn generate(&mut self) -> Result<Vec<Point>> {
        for _ in 0..MAX_TRIES {
            if let Some(position) = self.scatter()
                && self.seen.insert(Canonical::new(position.moves(), self.brief.size))
                && self.is_even(&position)
            {
                return Ok(position.moves().to_vec());
            }
        }
        bail!(
            "found no further even opening in {MAX_TRIES} tries: allow more stones or a wider margin"
        )
    }

    /// Stones round a first one that may be anywhere, so edges and corners get their share.
    fn scatter(&mut self) -> Option<Position> {
        let Brief { variant, size, ref stones, .. } = self.brief;
        let starts: Vec<Point> = variant.first_moves(size).collect();
        let first = *starts.choose(&mut self.rng)?;
        let count = self.rng.random_range(stones.clone());
        let radius = self.rng.random_range(2..=4) + count / 8;
        let mut near: Vec<Point> = size.around(first, radius).collect();
        let mut moves = vec![first];
        while moves.len() < count && !near.is_empty() {
            moves.push(near.swap_remove(self.rng.random_range(0..near.len())));
        }
        Position::from_moves(variant.rule, size, &moves).ok().filter(|_| moves.len() == count)
    }

    fn is_even(&mut self, position: &Position) -> bool {
        SIEVES.into_iter().all(|(divisor, slack)| {
            let report =
                self.engine.search(position, &Limits::default().nodes(self.brief.nodes / divisor));
            report.is_ok_and(|report| {
                report.best().proof.is_none()
                    && (report.best().win_rate - 0.5).abs() <= self.brief.margin * slack
            })
        })
    }
}
