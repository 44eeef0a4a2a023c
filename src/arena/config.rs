//! An event as a person describes it, in a TOML file or in flags, and the defaults that complete it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use serde::Deserialize;

use super::event::{FORMAT_VERSION, Player};
use super::{Event, Layout, host};
use crate::arena::stats::Sprt;
use crate::game::{Size, Variant, format_moves};
use crate::records::openings;
use crate::sys::files::as_text::{self, Scalar};
use crate::sys::files::{BACKSLASH_ADVICE, parse_toml, read_text};

/// The version of a tournament file.
const FILE_VERSION: u32 = 1;
const DEFAULT_GAMES: u32 = 20;
const DEFAULT_SPRT_GAMES: u32 = 2000;
const DEFAULT_TURN_TIME: Duration = Duration::from_secs(2);
const DEFAULT_MATCH_TIME: Duration = Duration::from_secs(10);
/// Under a node limit alone, the time after which a silent brain counts as hung.
const HANG_TIME: Duration = Duration::from_secs(60);
/// Gomocup's.
const DEFAULT_TOLERANCE: Duration = Duration::from_secs(1);
const DEFAULT_MEMORY: ByteSize = ByteSize::mib(350);
const DEFAULT_START_TIME: Duration = Duration::from_secs(10);
/// Brains read times as 32-bit numbers of milliseconds.
const MAX_TIME: Duration = Duration::from_millis(i32::MAX as u64);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub version: Option<u32>,
    pub name: Option<String>,
    pub format: Layout,
    pub games: Option<u32>,
    #[serde(deserialize_with = "as_text::deserialize")]
    pub rule: Variant,
    #[serde(deserialize_with = "as_text::deserialize")]
    pub size: Size,
    pub openings: Option<PathBuf>,
    pub seed: Option<u64>,
    pub swap2: bool,
    pub suspend: bool,
    pub adjudicate: bool,
    pub draw_after: Option<usize>,
    #[serde(with = "humantime_serde")]
    pub tolerance: Option<Duration>,
    #[serde(with = "humantime_serde")]
    pub start_time: Option<Duration>,
    pub concurrency: Option<usize>,
    #[serde(skip)]
    pub sprt: Option<Sprt>,
    /// What holds for every engine that does not say otherwise.
    pub each: EngineConfig,
    #[serde(rename = "engine")]
    pub engines: Vec<EngineConfig>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EngineConfig {
    pub name: Option<String>,
    pub command: Option<String>,
    pub dir: Option<PathBuf>,
    pub withdrawn: bool,
    pub options: BTreeMap<String, Scalar>,
    #[serde(with = "humantime_serde")]
    pub turn_time: Option<Duration>,
    #[serde(with = "humantime_serde")]
    pub match_time: Option<Duration>,
    #[serde(with = "humantime_serde")]
    pub increment: Option<Duration>,
    pub memory: Option<Memory>,
    pub nodes: Option<u64>,
}

/// A limit in bytes. Its text form is such as `350MiB`, or 0 for none.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Scalar")]
pub struct Memory(pub u64);

impl FromStr for Memory {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().parse::<u64>() {
            // No program runs in so few bytes, so they must be some other unit.
            Ok(number @ 1..1_000_000) => Err(format!("give the memory a unit, as in {number}MiB")),
            _ => Ok(Self(text.parse::<ByteSize>()?.as_u64())),
        }
    }
}

impl TryFrom<Scalar> for Memory {
    type Error = String;

    fn try_from(value: Scalar) -> Result<Self, String> {
        value.into_text().parse()
    }
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let mut config: Self = parse_toml(&text).with_context(|| path.display().to_string())?;
        let version = config.version.unwrap_or(FILE_VERSION);
        ensure!(
            version <= FILE_VERSION,
            "{} is of version {version}, which needs a newer Mizi",
            path.display()
        );
        config.name.get_or_insert_with(|| {
            path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        });
        Ok(config)
    }

    /// Fills in the defaults, and reads the openings from their path relative to `base`.
    pub fn resolve(&self, base: &Path) -> Result<Event> {
        let mut engines: Vec<Player> = Vec::new();
        for (number, config) in (1..).zip(&self.engines) {
            let mut player =
                config.resolve(&self.each).with_context(|| format!("engine {number}"))?;
            while engines.iter().any(|other| other.name == player.name) {
                player.name = format!("{} ({number})", player.name);
            }
            engines.push(player);
        }
        let read_openings = |path| openings::read(&base.join(path), self.rule, self.size);
        let openings = self.openings.as_ref().map(read_openings).transpose()?.unwrap_or_default();
        let names: Vec<&str> = engines.iter().map(|player| player.name.as_str()).collect();
        let event = Event {
            version: FORMAT_VERSION,
            name: self.name.clone().unwrap_or_else(|| names.join(" vs ")),
            format: self.format,
            games: self.games.unwrap_or(if self.sprt.is_some() {
                DEFAULT_SPRT_GAMES
            } else {
                DEFAULT_GAMES
            }),
            rule: self.rule,
            size: self.size,
            swap2: self.swap2,
            draw_after: self.draw_after.unwrap_or(self.rule.draw_limit(self.size)),
            tolerance: self.tolerance.unwrap_or(DEFAULT_TOLERANCE).min(MAX_TIME),
            start_time: self.start_time.unwrap_or(DEFAULT_START_TIME).min(MAX_TIME),
            sprt: self.sprt,
            engines,
            openings: openings.iter().map(|moves| format_moves(moves, "")).collect(),
            seed: self.seed,
            suspend: self.suspend,
            adjudicate: self.adjudicate,
            alternates_colors: true,
            earlier_stages: Vec::new(),
            amendments: Vec::new(),
        };
        event.check()?;
        Ok(event)
    }
}

impl EngineConfig {
    fn resolve(&self, each: &Self) -> Result<Player> {
        let command = self.command.clone().or(each.command.clone());
        ensure!(
            !command.iter().any(|it| it.contains(char::is_control)),
            "the command has a control character. {BACKSLASH_ADVICE}"
        );
        let pairs = each.options.iter().chain(&self.options);
        let options: BTreeMap<_, _> =
            pairs.map(|(key, value)| (key.clone(), value.clone().into_text())).collect();
        for (key, value) in &options {
            let is_one_line = !key.is_empty()
                && !key.contains(char::is_whitespace)
                && !value.contains(['\r', '\n']);
            ensure!(is_one_line, "option {key:?} does not fit an INFO line");
        }
        let nodes = self.nodes.or(each.nodes).filter(|&nodes| nodes > 0);
        let match_time = self.match_time.or(each.match_time);
        let (turn_time, match_time) =
            match (self.turn_time.or(each.turn_time), match_time.filter(|t| !t.is_zero())) {
                (Some(turn), limit) => (turn, limit),
                (None, Some(limit)) => (limit, Some(limit)),
                (None, None) if nodes.is_some() => (HANG_TIME, None),
                (None, None) => {
                    (DEFAULT_TURN_TIME, match_time.is_none().then_some(DEFAULT_MATCH_TIME))
                }
            };
        let name = self.name.clone().or(each.name.clone());
        Ok(Player {
            name: name
                .unwrap_or_else(|| command.as_deref().map_or("Mizi".to_owned(), host::name_of)),
            command,
            options,
            turn_time: turn_time.min(MAX_TIME),
            match_time: match_time.map(|time| time.min(MAX_TIME)),
            increment: self.increment.or(each.increment).unwrap_or_default().min(MAX_TIME),
            memory: self.memory.or(each.memory).map_or(DEFAULT_MEMORY.as_u64(), |memory| memory.0),
            nodes,
            dir: self.dir.clone().or(each.dir.clone()),
            withdrawn: self.withdrawn,
            build: BTreeMap::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shipped_tournament_resolves() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("manager-configs/mizi");
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let files = paths.filter(|path| path.extension().is_some_and(|kind| kind == "toml"));
        let events = files.map(|path| Config::read(&path).unwrap().resolve(&folder).unwrap());
        assert_eq!(events.filter(|event| event.engines.len() >= 2).count(), 8);
    }
}
