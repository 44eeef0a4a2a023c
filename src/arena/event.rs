//! Everything that decides an event's games, with no default left open. A folder stores one.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::arena::stats::Sprt;
use crate::game::{Point, Size, Symmetry, Variant, parse_moves};
use crate::records::openings;
use crate::sys::files::checksum;

/// The version of `event.json`. Version 1 lacks every field that has a default here.
pub const FORMAT_VERSION: u32 = 2;
/// Keeps a mistyped count from asking for an endless schedule.
const MAX_GAMES: u64 = 10_000_000;
const MAX_ENGINES: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub version: u32,
    pub name: String,
    pub format: Layout,
    /// Games for each pairing.
    pub games: u32,
    pub rule: Variant,
    pub size: Size,
    /// Whether the brains make the opening and choose their colours, by Swap2.
    #[serde(default)]
    pub swap2: bool,
    /// A game with this many stones is a draw.
    pub draw_after: usize,
    #[serde(with = "humantime_serde")]
    pub tolerance: Duration,
    #[serde(with = "humantime_serde")]
    pub start_time: Duration,
    pub sprt: Option<Sprt>,
    pub engines: Vec<Player>,
    /// In pos notation. With none, games start from the empty board.
    pub openings: Vec<String>,
    /// Shuffles and mirrors the openings.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: Option<u64>,
    /// Whether a brain is suspended while it waits for its turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suspend: bool,
    /// Whether a game ends as soon as its result is proved.
    #[serde(default, skip_serializing_if = "is_default")]
    pub adjudicate: bool,
    /// Otherwise, as in version 1, the engine that is listed first has Black first in each pair.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alternates_colors: bool,
    /// What the event was before each amendment that enlarged it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub earlier_stages: Vec<Stage>,
    /// In words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub amendments: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub engines: usize,
    pub rounds: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// Everyone plays everyone.
    #[default]
    RoundRobin,
    /// The first engine plays each of the others.
    Gauntlet,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    /// `None` is Mizi's own brain, wherever this program is installed.
    pub command: Option<String>,
    /// Sent as `INFO key value`.
    pub options: BTreeMap<String, String>,
    #[serde(with = "humantime_serde")]
    pub turn_time: Duration,
    #[serde(with = "humantime_serde")]
    pub match_time: Option<Duration>,
    #[serde(with = "humantime_serde")]
    pub increment: Duration,
    /// In bytes; 0 is no limit.
    pub memory: u64,
    pub nodes: Option<u64>,
    /// Where the brain runs, if not in the usual place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dir: Option<PathBuf>,
    /// Its games stay in the folder, but do not count.
    #[serde(default, skip_serializing_if = "is_default")]
    pub withdrawn: bool,
    /// The checksums of its files, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub build: BTreeMap<String, String>,
}

impl Event {
    /// The openings' indices in the order of play.
    pub fn opening_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.openings.len()).collect();
        self.seed.into_iter().for_each(|seed| order.sort_by_cached_key(|&index| lot(seed, index)));
        order
    }

    /// The opening of the `round`th pair of games in each pairing. With a seed, it is another
    /// mirror image each time that the list comes round.
    pub fn opening(&self, round: usize) -> Result<Vec<Point>> {
        let Some(place) = round.checked_rem(self.openings.len()) else { return Ok(Vec::new()) };
        let Some(seed) = self.seed else { return Ok(parse_moves(&self.openings[place])?) };
        let index = self.opening_order()[place];
        let images: Vec<Symmetry> = Symmetry::all(self.size).collect();
        let turn = lot(!seed, index) as usize % images.len() + round / self.openings.len();
        let mirror = |point| images[turn % images.len()].apply(point, self.size);
        Ok(parse_moves(&self.openings[index])?.into_iter().map(mirror).collect())
    }

    /// The indices of the engines that have not withdrawn.
    pub fn field(&self) -> Vec<usize> {
        (0..self.engines.len()).filter(|&engine| !self.engines[engine].withdrawn).collect()
    }

    pub fn check(&self) -> Result<()> {
        ensure!(self.field().len() >= 2, "an event needs at least two engines");
        ensure!(self.engines.len() <= MAX_ENGINES, "an event has at most {MAX_ENGINES} engines");
        let stages = [&self.earlier_stages[..], &[self.stage()]].concat();
        let grows = |a: &Stage, b: &Stage| a.engines <= b.engines && a.rounds <= b.rounds;
        let is_sound = stages.is_sorted_by(grows) && self.stage().rounds <= u32::MAX as usize;
        ensure!(is_sound, "the stages are damaged");
        ensure!(self.games > 0, "games must be at least 1");
        let total = u64::from(self.games) * self.pairings().len() as u64;
        ensure!(total <= MAX_GAMES, "{total} games are more than the limit of {MAX_GAMES}");
        ensure!(
            !self.swap2 || self.openings.is_empty(),
            "Swap2 starts from the empty board, so it takes no openings"
        );
        self.rule.check_swap2(self.swap2)?;
        let has_own_start = self.rule.opening.usual_rule().is_some();
        ensure!(
            !has_own_start || self.openings.is_empty(),
            "{} starts from the empty board, so it takes no openings",
            self.rule
        );
        if let Some(sprt) = self.sprt {
            ensure!(self.engines.len() == 2, "an SPRT needs exactly two engines");
            sprt.check()?;
        }
        for (number, text) in (1..).zip(&self.openings) {
            let check = || openings::check(&parse_moves(text)?, self.rule, self.size);
            check().with_context(|| format!("opening {number}"))?;
        }
        Ok(())
    }
}

/// A random number that no change of a library can alter, since folders depend on it.
fn lot(seed: u64, index: usize) -> u64 {
    checksum([seed, index as u64, seed, 0].map(u64::to_le_bytes).as_flattened())
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
