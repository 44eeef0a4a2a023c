//! Everything that decides an event's games, with no default left open. A folder stores one.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files::as_text;
use crate::game::{Point, Size, Variant, parse_moves};
use crate::records::openings;
use crate::stats::Sprt;

/// The version of `event.json`, of the game files beside it, and of a tournament's TOML file.
pub const FORMAT_VERSION: u32 = 1;
/// Keeps a mistyped count from asking for an endless schedule.
const MAX_GAMES: u64 = 10_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub version: u32,
    pub name: String,
    pub format: Layout,
    /// Games for each pairing.
    pub games: u32,
    #[serde(with = "as_text")]
    pub rule: Variant,
    #[serde(with = "as_text")]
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
}

impl Event {
    /// The opening of the `round`th pair of games in each pairing.
    pub fn opening(&self, round: usize) -> Result<Vec<Point>> {
        let text = round.checked_rem(self.openings.len()).map_or("", |index| &self.openings[index]);
        Ok(parse_moves(text)?)
    }

    pub fn check(&self) -> Result<()> {
        ensure!(self.engines.len() >= 2, "an event needs at least two engines");
        ensure!(self.games > 0, "games must be at least 1");
        let total = u64::from(self.games) * self.pairings().len() as u64;
        ensure!(total <= MAX_GAMES, "{total} games are more than the limit of {MAX_GAMES}");
        ensure!(
            !self.swap2 || self.openings.is_empty(),
            "Swap2 starts from the empty board, so it takes no openings"
        );
        if let Some(sprt) = self.sprt {
            ensure!(self.engines.len() == 2, "an SPRT needs exactly two engines");
            sprt.check()?;
        }
        for round in 0..self.openings.len() {
            let opening =
                self.opening(round).and_then(|moves| openings::check(&moves, self.rule, self.size));
            opening.with_context(|| format!("opening {}", round + 1))?;
        }
        Ok(())
    }

    /// Each setting in which `self` departs from `stored`, in words.
    pub fn differences_from(&self, stored: &Self) -> Result<Vec<String>> {
        let mut differences = Vec::new();
        compare("", &serde_json::to_value(stored)?, &serde_json::to_value(self)?, &mut differences);
        Ok(differences)
    }
}

fn compare(
    path: &str,
    old: &serde_json::Value,
    new: &serde_json::Value,
    differences: &mut Vec<String>,
) {
    use serde_json::Value::{Array, Null, Object};
    match (old, new) {
        _ if old == new => {}
        (Object(old), Object(new)) => {
            for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
                let [old, new] = [old, new].map(|fields| fields.get(key).unwrap_or(&Null));
                compare(format!("{path} {key}").trim_start(), old, new, differences);
            }
        }
        (Array(old), Array(new)) if old.len() != new.len() => {
            differences.push(format!("there were {} {path}, now {}", old.len(), new.len()));
        }
        (Array(old), Array(new)) => {
            // The first few items that differ make the point.
            for (number, (old, new)) in
                (1..).zip(old.iter().zip(new)).filter(|(_, (a, b))| a != b).take(3)
            {
                compare(&format!("{} {number}", path.trim_end_matches('s')), old, new, differences);
            }
        }
        _ => {
            let [old, new] =
                [old, new].map(|v| if v.is_null() { "not set".to_owned() } else { v.to_string() });
            differences.push(format!("{path} was {old}, now {new}"));
        }
    }
}
