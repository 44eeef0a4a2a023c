//! Learning unattended: play, train, gate, promote. A folder holds all that a run has done, and
//! each step goes on from what it finds there.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::dataset::{self, DataSet};
use super::game::SelfPlayGame;
use super::generation::Generation;
use super::selfplay::SelfPlay;
use super::train::{Checkpoint, Report, Start, Training, checkpoint};
use super::{gate, plot};
use crate::engine::Options;
use crate::eval::EvalSource;
use crate::eval::net::{Lineage, Net};
use crate::files::{lock, read_versioned, write_atomically};
use crate::jobs::{JobPool, Shard};
use crate::stats::difference;

const VERSION: u32 = 1;
const HISTORY_FILE: &str = "learn.json";
const START_FILE: &str = "start.net";
pub const BEST_FILE: &str = "best.net";

pub struct Plan {
    /// Its net is where a new folder starts from. After that the folder's best net plays.
    pub selfplay: SelfPlay,
    pub games: u64,
    /// The games of a folder's first generation, which has no earlier ones to train on as well.
    pub first_games: u64,
    /// How many of the latest positions are trained on.
    pub window: u64,
    /// Examples trained on, for each new position.
    pub reuse: f64,
    pub learning_rate: f32,
    pub gate_pairs: u64,
}

/// A step's name, how much of it is done, and how much there is.
pub type Progress<'a> = &'a (dyn Fn(&'static str, u64, u64) + Sync);

#[derive(Serialize, Deserialize)]
struct History {
    version: u32,
    /// The generation of the net that the run started from; none for the hand-scored patterns.
    start: Option<u64>,
    generations: Vec<Generation>,
}

pub struct Run {
    folder: PathBuf,
    history: History,
    _lock: File,
}

impl Run {
    /// Opens the run in `folder`, or starts one there from `eval_source`.
    pub fn open(folder: &Path, eval_source: &EvalSource) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let lock = lock(&folder.join(".lock"), folder)?;
        let path = folder.join(HISTORY_FILE);
        if !path.exists() {
            let net = eval_source.net();
            net.iter()
                .try_for_each(|net| write_atomically(&folder.join(START_FILE), net.encode()))?;
            let start = net.map(|net| net.lineage.generation);
            History { version: VERSION, start, generations: Vec::new() }.write(folder)?;
        }
        let history = read_versioned(&path, VERSION)?;
        Ok(Self { folder: folder.to_owned(), history, _lock: lock })
    }

    pub fn generations(&self) -> &[Generation] {
        &self.history.generations
    }

    /// Makes the next generation, or what is left of it. `None` if the pool was stopped first.
    pub fn advance(
        &mut self,
        plan: &Plan,
        pool: &JobPool,
        progress: Progress<'_>,
        say: &(dyn Fn(String) + Sync),
    ) -> Result<Option<Generation>> {
        let last = self.generations().last().map(|generation| generation.number);
        let number = last.or(self.history.start).unwrap_or(0).saturating_add(1);
        let promoted = self.generations().iter().rfind(|generation| generation.is_promoted);
        let best = self.net_of(promoted.map(|generation| generation.number))?;
        let with = |net: Option<Arc<Net>>| Options {
            eval_source: net.map_or(EvalSource::Patterns, EvalSource::Net),
            ..plan.selfplay.options.clone()
        };
        let seed = plan.selfplay.seed ^ number << 32;
        let champion = SelfPlay { options: with(best), seed, ..plan.selfplay.clone() };

        let games = if last.is_some() { plan.games } else { plan.first_games };
        let (mut played, mut positions, mut work) = (0, 0, Duration::ZERO);
        champion.run(
            &self.path(number, dataset::EXTENSION),
            games,
            Shard::WHOLE,
            pool,
            |game| {
                (played, positions) = (played + 1, positions + game.turns.len() as u64);
                work += Duration::from_millis(game.milliseconds.into());
                progress("playing", played, games);
            },
        )?;

        let path = self.path(number, "net");
        if !path.exists() && !pool.stop.is_stopped() {
            // A net that failed its gate has still learned something, so training goes on from it.
            let earlier = last.map(|last| self.path(last, checkpoint::EXTENSION));
            let start = match earlier.as_ref().filter(|path| path.exists()) {
                Some(path) => Start::Checkpoint(Checkpoint::read(path)?),
                None => self.net_of(last)?.map_or(Start::Random, Start::Net),
            };
            let examples = (positions as f64 * plan.reuse) as u64;
            let training = Training {
                games: &self.window(number, plan.window)?,
                held_out: None,
                lineage: Lineage { generation: number, ..start.lineage().next(positions, work) },
                examples,
                learning_rate: plan.learning_rate,
                seed,
                checkpoint: &self.path(number, checkpoint::EXTENSION),
            };
            let tell = |report: &Report| say(format!("Generation {number}, {report}"));
            let on_report = |report: &Report| {
                tell(report);
                Ok(())
            };
            let report = training.run(
                start,
                pool,
                |done| progress("training", done, examples),
                on_report,
            )?;
            if !pool.stop.is_stopped() {
                write_atomically(&path, report.net.encode())?;
                earlier.iter().for_each(|path| _ = fs::remove_file(path));
                tell(&report);
            }
        }
        if pool.stop.is_stopped() {
            return Ok(None);
        }

        let (net, mut pairs) = (Arc::new(Net::read(&path)?), 0);
        let gate = gate::play(&with(Some(net.clone())), &champion, plan.gate_pairs, pool, || {
            pairs += 1;
            progress("gating", pairs, plan.gate_pairs);
        })?;
        if pool.stop.is_stopped() {
            return Ok(None);
        }
        let generation =
            Generation { number, positions, gate, is_promoted: difference(&gate).estimate > 0.0 };
        if generation.is_promoted {
            write_atomically(&self.folder.join(BEST_FILE), net.encode())?;
        }
        self.history.generations.push(generation.clone());
        self.history.write(&self.folder)?;
        write_atomically(&self.folder.join("strength.svg"), plot::strength(self.generations()))?;
        Ok(Some(generation))
    }

    fn path(&self, generation: u64, extension: &str) -> PathBuf {
        self.folder.join(format!("{generation:04}.{extension}"))
    }

    /// With no `generation`, the net that the run started from, if it had one.
    fn net_of(&self, generation: Option<u64>) -> Result<Option<Arc<Net>>> {
        let start = self.history.start.map(|_| self.folder.join(START_FILE));
        let path = generation.map(|number| self.path(number, "net")).or(start);
        path.map(|path| Net::read(&path).map(Arc::new)).transpose()
    }

    /// The latest games, up to about `positions`. Older data sets may have been deleted.
    fn window(&self, latest: u64, positions: u64) -> Result<Vec<SelfPlayGame>> {
        let earlier = self.generations().iter().rev().map(|generation| generation.number);
        let (mut games, mut held) = (Vec::new(), 0);
        for path in
            [latest].into_iter().chain(earlier).map(|number| self.path(number, dataset::EXTENSION))
        {
            if held < positions && path.exists() {
                let mut more = DataSet::read(&path)?.games;
                // Threads finish their games in any order.
                more.sort_by_key(|game| game.number);
                held += dataset::positions(&more);
                games.extend(more);
            }
        }
        Ok(games)
    }
}

impl History {
    fn write(&self, folder: &Path) -> Result<()> {
        write_atomically(&folder.join(HISTORY_FILE), serde_json::to_string_pretty(self)? + "\n")
    }
}
