//! What the proofs after a position's moves prove of it, and of the positions before it.

use anyhow::Result;

use super::{Backend, Entry, Proved};
use crate::engine::tactics::{Proof, Replies};
use crate::game::{Bitboard, Board, Key, Point, Threat};

/// Adds `entry` to what is known of `key`, and passes a proof on to each stored position before it.
pub fn merge(backend: &dyn Backend, key: &Key, entry: Entry) -> Result<()> {
    let mut proved = Vec::from_iter(entry.proved.is_some().then(|| key.clone()));
    add(backend, key, entry)?;
    while let Some(child) = proved.pop() {
        for parent in child.parents() {
            if backend.get(&parent)?.is_none() {
                continue;
            }
            let board = parent.position().board().clone();
            if let Some(found) = by_moves(backend, &board, &parent, board.empty_points())?
                && add(backend, &parent, found.into())?
            {
                proved.push(parent);
            }
        }
    }
    Ok(())
}

/// Returns whether that changed anything.
fn add(backend: &dyn Backend, key: &Key, entry: Entry) -> Result<bool> {
    let before = backend.get(key)?;
    let mut after = before.clone().unwrap_or_default();
    after.merge(entry);
    let is_changed = before.as_ref() != Some(&after);
    if is_changed { backend.put(key, &after).map(|()| true) } else { Ok(false) }
}

/// A stored win that starts with one of `allowed`, or a stored loss. Its line is never empty.
pub fn proved_at(
    backend: &dyn Backend,
    board: &Board,
    allowed: &Bitboard,
) -> Result<Option<Proved>> {
    let Some(key) = Key::of(board) else { return Ok(None) };
    let own = backend.get(&key)?.and_then(|it| it.proved);
    let loss = own.filter(|it| !it.proof.is_win() && !it.line.is_empty());
    Ok(if loss.is_some() { loss } else { by_moves(backend, board, &key, allowed)? })
}

/// The quickest win by one of `allowed`, or the longest loss if every defence is refuted.
fn by_moves(
    backend: &dyn Backend,
    board: &Board,
    key: &Key,
    allowed: &Bitboard,
) -> Result<Option<Proved>> {
    // A five needs no store, and what is stored after one is of a setup, where it ends nothing.
    if board.counts(board.side()).of(Threat::Five) > 0 {
        return Ok(None);
    }
    let Replies { pressure, points } = Replies::complete(board);
    let mut found: Vec<(Point, Proved)> = Vec::new();
    for point in points.iter() {
        found.extend(backend.get(&key.after(point))?.and_then(|it| Some((point, it.proved?))));
    }
    let is_lost = found.len() == points.len() && found.iter().all(|it| it.1.proof.is_win());
    let wins = found.iter().filter(|it| !it.1.proof.is_win() && allowed.contains(it.0));
    let longest = || found.iter().max_by_key(|it| it.1.proof.plies()).filter(|_| is_lost);
    Ok(wins.min_by_key(|it| it.1.proof.plies()).or_else(longest).map(|(point, rest)| {
        let proof = match rest.proof.before() {
            Proof::Loss(plies) => Proof::Loss(plies.max(pressure.plies_to_loss())),
            win => win,
        };
        Proved { proof, line: [&[*point], &rest.line[..]].concat() }
    }))
}
