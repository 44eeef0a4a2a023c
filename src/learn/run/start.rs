//! Where a run goes on from: its checkpoint, or else the best that its folder still has.

use std::path::Path;

use anyhow::{Context, Result};

use super::folder::{BEST, CHECKPOINT, Folder, HISTORY, LATEST, START, generation_of};
use super::history::{History, VERSION};
use crate::engine::eval::EvalSource;
use crate::engine::eval::net::{Net, Shape};
use crate::learn::dataset;
use crate::learn::train::{Checkpoint, checkpoint};
use crate::sys::files::{FolderClaim, read_bytes};

/// Takes the folder, and returns its history, or a new one for a run from `source`.
pub fn claim(
    folder: &Folder,
    source: &EvalSource,
    is_forced: bool,
) -> Result<(FolderClaim, History)> {
    let net = source.net().map(|net| net.weights.clone().encode(net.lineage));
    // Data sets are only read, and a start that was cut off may have got as far as its net.
    let is_data = |path: &Path| path.extension().is_some_and(|it| it == dataset::EXTENSION);
    let is_net = |path: &Path| net.is_some() && read_bytes(path, Net::MAX_BYTES).ok() == net;
    let may_hold = |it: &Path| is_forced || is_data(it) || (it.ends_with(START) && is_net(it));
    let claim = FolderClaim::new(&folder.0, [1, 1], HISTORY, may_hold)?.begun();
    if let Some(history) = folder.history()? {
        return Ok((claim, History { version: VERSION, ..history }));
    }
    net.iter().try_for_each(|net| claim.file(START).write(net, Net::MAX_BYTES))?;
    let start = source.net().map(|net| net.lineage.generation);
    let history =
        History { version: VERSION, start, selfplay: None, origin: None, generations: Vec::new() };
    claim.file(HISTORY).write_json(&history).map(|()| (claim, history))
}

/// `shape` is for a run from nothing.
pub fn state(folder: &Folder, history: &History, shape: Shape) -> Result<Checkpoint> {
    let path = folder.path(CHECKPOINT);
    let mut state = match path.exists() {
        true => Checkpoint::read(&path)?,
        false => without_checkpoint(folder, history, shape)?,
    };
    state.window.folder.clone_from(&folder.0);
    if !path.exists() {
        let is_learned =
            |name: &_| generation_of(name).is_some_and(|it| it <= state.lineage.generation);
        for name in folder.data_sets()?.iter().filter(|name| is_learned(name)) {
            // The net has these behind it already, so one that is damaged is not worth a word.
            state.window.read(name, |_| true).ok();
        }
    }
    Ok(state)
}

fn without_checkpoint(folder: &Folder, history: &History, shape: Shape) -> Result<Checkpoint> {
    if let Some(net) = folder.net(LATEST)? {
        return Ok(Checkpoint::new(Some(&net), shape));
    }
    // Version 1 numbered these files, and wrote them before it recorded their generation.
    let last = history.generations.last().map(|generation| generation.number);
    let next = last.or(history.start).unwrap_or(0).saturating_add(1);
    for number in [Some(next), last].into_iter().flatten() {
        let path = folder.path(&format!("{number:04}.{}", checkpoint::EXTENSION));
        if path.exists() {
            return Checkpoint::read(&path);
        }
        if let Some(net) = folder.net(&format!("{number:04}.net"))? {
            return Ok(Checkpoint::new(Some(&net), shape));
        }
    }
    let is_from_nothing = history.start.is_none() && last.is_none();
    let net = match last {
        Some(_) => folder.net(BEST)?,
        None => folder.net(START)?,
    };
    (net.is_some() || is_from_nothing)
        .then(|| Checkpoint::new(net.as_deref(), shape))
        .with_context(|| format!("the run in {} has lost its nets", folder.0.display()))
}
