//! Which rules and boards the games are played on, and their openings.

use anyhow::Result;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::generator::Brief;
use crate::engine::Options;
use crate::game::{Position, Rule, Size, Variant};
use crate::sys::recipe::Rerun;

/// Out of a hundred games, by rule.
const RULES: [(Rule, u32); 5] = [
    (Rule::Freestyle, 54),
    (Rule::Standard, 13),
    (Rule::Renju, 22),
    (Rule::Caro, 8),
    (Rule::CaroExact, 3),
];
/// Openings are judged cheaply and loosely, since some imbalance is worth learning from.
const OPENING_NODES: u64 = 400;
const OPENING_MARGIN: f32 = 0.2;
/// Gomocup's openings have up to twenty stones, so this share of ours has over nine.
const CROWDED: f64 = 0.15;

/// What is left open varies from game to game, mostly among Gomocup's leagues.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RuleMix {
    pub variant: Option<Variant>,
    pub size: Option<Size>,
}

impl RuleMix {
    pub fn settled(variant: Option<Variant>, size: Option<Size>, rerun: &mut Rerun) -> Self {
        Self { variant: rerun.optional("rule", variant), size: rerun.optional("size", size) }
    }

    /// A random position that the engine with `options` finds roughly even.
    pub fn opening(self, options: &Options, rng: &mut impl Rng) -> Result<Position> {
        let rule = RULES.choose_weighted(rng, |&(_, share)| share)?.0;
        let variant = self.variant.unwrap_or(rule.into());
        let size = match (self.size, rng.random_range(0..100)) {
            (Some(size), _) => size,
            (None, 0..4) => Size::new(rng.random_range(8..=22), rng.random_range(8..=22))?,
            (None, 4..50) if variant == Rule::Freestyle.into() => Size::square(20)?,
            (None, _) => Size::default(),
        };
        let (nodes, margin, seed) = (OPENING_NODES, OPENING_MARGIN, rng.random());
        let is_crowded = rng.random_bool(CROWDED) && size.area() >= Size::default().area();
        let stones = if is_crowded { 10..=20 } else { 1..=9 };
        Brief { variant, size, stones, margin, nodes, seed }.opening(options)
    }
}

impl std::fmt::Display for RuleMix {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let rule = self.variant.map_or("mixed".to_owned(), |variant| variant.to_string());
        let size = self.size.map_or("mixed".to_owned(), |size| size.to_string());
        write!(f, "rule {rule}, size {size}")
    }
}
