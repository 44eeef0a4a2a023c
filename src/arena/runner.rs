//! Plays the games that a folder lacks, several at a time.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::channel;

use anyhow::{Context, Result, ensure};

use super::game::PlayedGame;
use super::schedule::{Fixture, pair_of};
use super::{Event, Folder, Standings, process, referee};
use crate::jobs::Shard;
use crate::search::StopSignal;

/// How to run an event here. None of this affects its results, so a resumed run may change it.
pub struct Plan<'a> {
    pub shard: Shard,
    pub concurrency: usize,
    /// Where the engines run, and what their paths are relative to.
    pub base: &'a Path,
    /// Abandons the games in progress. The runner sets it too, on an error or a verdict.
    pub interrupt: StopSignal,
}

pub struct Progress<'a> {
    pub standings: &'a Standings<'a>,
    /// The game that has just finished; `None` at the start.
    pub game: Option<&'a PlayedGame>,
    /// Games of this shard that are yet to finish.
    pub remaining: usize,
}

/// Fails if an engine's program cannot be found.
pub fn check_commands(event: &Event, base: &Path) -> Result<()> {
    event.engines.iter().try_for_each(|player| {
        let launcher = process::launcher(player.command.as_deref(), base);
        launcher.map(drop).with_context(|| format!("engine {}", player.name))
    })
}

/// Returns whether the shard is complete.
pub fn run(
    folder: &Folder,
    plan: &Plan<'_>,
    mut observe: impl FnMut(Progress<'_>),
) -> Result<bool> {
    let event = &folder.event;
    ensure!(
        event.sprt.is_none() || plan.shard.count == 1,
        "an SPRT needs every result as it comes, so it cannot be sharded"
    );
    let _lock = folder.lock(plan.shard)?;
    let finished = folder.games()?;
    let mut standings = Standings::new(event, &finished);
    let finished: HashSet<usize> = finished.into_iter().map(|game| game.number).collect();
    // Both games of a pair go to one machine, so that its speed favours neither engine.
    let is_due = |fixture: &Fixture| {
        plan.shard.includes(pair_of(fixture.number)) && !finished.contains(&fixture.number)
    };
    let mut remaining =
        if standings.is_decided() { 0 } else { event.schedule().filter(is_due).count() };
    observe(Progress { standings: &standings, game: None, remaining });

    let due = Mutex::new(event.schedule().filter(is_due));
    let next = || due.lock().ok().filter(|_| !plan.interrupt.is_stopped())?.next();
    let (sender, results) = channel();
    std::thread::scope(|scope| {
        for sender in vec![sender; plan.concurrency.min(remaining)] {
            scope.spawn(move || {
                for fixture in std::iter::from_fn(next) {
                    let game = referee::play(event, fixture, plan.base, &plan.interrupt);
                    let saved = game.and_then(|game| {
                        game.map(|game| folder.save(&game).map(|()| game)).transpose()
                    });
                    if saved.is_err() {
                        plan.interrupt.stop();
                    }
                    sender.send(saved).ok();
                }
            });
        }
        for result in results {
            let Some(game) = result? else { continue };
            standings.add(&game);
            remaining -= 1;
            observe(Progress { standings: &standings, game: Some(&game), remaining });
            if standings.is_decided() {
                plan.interrupt.stop();
            }
        }
        Ok(remaining == 0 || standings.is_decided())
    })
}
