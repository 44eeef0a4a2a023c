//! Plays the games that a folder lacks, several at a time.

use std::collections::{BTreeMap, HashSet};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::brain::{Brain, Fault};
use super::report::Report;
use super::schedule::pair_of;
use super::versions::Versions;
use super::{Event, Fixture, Folder, Launcher, Standings, Venue};
use crate::arena::jobs::Shard;
use crate::arena::live::GameInProgress;
use crate::engine::search::{StopSignal, searching_thread};
use crate::records::played::PlayedGame;

/// How often the runner looks whether the report is due.
const TICK: Duration = Duration::from_millis(250);

/// How to run an event here. None of this affects its results, so a resumed run may change it.
pub struct Plan {
    pub shard: Shard,
    pub concurrency: usize,
    /// For each engine that has not withdrawn, by its index in the event.
    pub launchers: BTreeMap<usize, Launcher>,
    pub keeps_logs: bool,
    /// Whether to go on if an engine's files change during the run.
    pub allows_rebuilds: bool,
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

type Boards = Mutex<BTreeMap<usize, GameInProgress>>;

/// Keeps the report current as it goes. Returns whether the shard is complete.
pub fn run(folder: &Folder, plan: &Plan, mut observe: impl FnMut(Progress<'_>)) -> Result<bool> {
    let mut report = Report::read(folder)?;
    let finished: HashSet<usize> = folder.finished()?.iter().map(|it| it.number).collect();
    // Both games of a pair go to one machine, so that its speed favours neither engine.
    let is_due = |fixture: &Fixture| {
        plan.shard.includes(pair_of(fixture.number)) && !finished.contains(&fixture.number)
    };
    let schedule = folder.event.schedule();
    let is_decided = report.standings.is_decided();
    let mut remaining = if is_decided { 0 } else { schedule.fixtures().filter(is_due).count() };
    if remaining > 0 && folder.event.rule.opening.usual_rule().is_some() {
        check_opening_rule(&folder.event, plan)?;
    }
    observe(Progress { standings: &report.standings, game: None, remaining });

    let (due, boards) = (Mutex::new(schedule.fixtures().filter(is_due)), Boards::default());
    let versions = Mutex::new(report.standings.versions.clone());
    let next = || due.lock().ok().filter(|_| !plan.interrupt.is_stopped())?.next();
    let (sender, results) = channel();
    std::thread::scope(|scope| {
        for sender in vec![sender; plan.concurrency.min(remaining)] {
            let (next, boards, versions) = (&next, &boards, &versions);
            searching_thread().spawn_scoped(scope, move || {
                for fixture in std::iter::from_fn(next) {
                    let saved = play_and_save(folder, plan, fixture, boards, versions);
                    if saved.is_err() {
                        plan.interrupt.stop();
                    }
                    sender.send(saved).ok();
                }
            })?;
        }
        loop {
            match results.recv_timeout(TICK) {
                Ok(Ok(Some(game))) => {
                    report.add(&game);
                    remaining -= 1;
                    observe(Progress {
                        standings: &report.standings,
                        game: Some(&game),
                        remaining,
                    });
                }
                Ok(Err(error)) => return Err(error),
                Ok(Ok(None)) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if report.standings.is_decided() {
                plan.interrupt.stop();
            }
            report.refresh(|| {
                boards.lock().map(|it| it.values().cloned().collect()).unwrap_or_default()
            });
        }
        Ok(remaining == 0 || report.standings.is_decided())
    })
}

/// A brain that does not know the rule would forfeit every game, which would measure nothing.
fn check_opening_rule(event: &Event, plan: &Plan) -> Result<()> {
    let mut strangers = Vec::new();
    for (&engine, launcher) in &plan.launchers {
        let player = &event.engines[engine];
        let mut brain = Brain::launch(launcher, player, event, &plan.interrupt, None)
            .with_context(|| format!("engine {}", player.name))?;
        if !brain.knows_opening().unwrap_or_else(|fault| !matches!(fault, Fault::Forfeit(..))) {
            strangers.push(player.name.as_str());
        }
        brain.say_end();
        brain.let_go();
    }
    let (rule, names) = (event.rule, strangers.join(", "));
    ensure!(
        strangers.is_empty(),
        "{rule} is not known to {names}: give --rule {} with --openings instead",
        rule.rule
    );
    Ok(())
}

/// `None` if the run was interrupted first.
fn play_and_save(
    folder: &Folder,
    plan: &Plan,
    fixture: Fixture,
    boards: &Boards,
    versions: &Mutex<Versions>,
) -> Result<Option<PlayedGame>> {
    let launchers = fixture.seats.map(|engine| &plan.launchers[&engine]);
    for (launcher, engine) in launchers.iter().zip(fixture.seats).filter(|_| !plan.allows_rebuilds)
    {
        if let Some(file) = launcher.changed_file()? {
            let name = &folder.event.engines[engine].name;
            bail!("{name}'s file {file} has changed: restore it, or go on with --allow-rebuilt");
        }
    }
    let boards = || boards.lock().unwrap_or_else(PoisonError::into_inner);
    let log = plan.keeps_logs.then(|| folder.game_path(fixture.number, "log"));
    let venue = Venue {
        event: &folder.event,
        launchers,
        interrupt: &plan.interrupt,
        log: log.as_deref(),
        on_move: &|game| {
            let mut boards = boards();
            boards.entry(game.number).or_default().catch_up_with(game);
        },
    };
    let game = venue.play(fixture);
    boards().remove(&fixture.number);
    let Some(game) = game? else { return Ok(None) };
    if !plan.allows_rebuilds {
        versions.lock().unwrap_or_else(PoisonError::into_inner).check(&game, &folder.event)?;
    }
    folder.save(&game).map(|()| Some(game))
}
