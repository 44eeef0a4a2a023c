//! The positions that can be reached from one, by moves that the store knows.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, DefaultHasher};

use anyhow::Result;

use super::{Backend, Entry, Page};
use crate::game::{Key, Point};

/// From here on, reading every id once is cheaper than asking for each move of each position.
const MOST_WITHOUT_IDS: usize = 2000;

/// With no random seed, which the brain could not get under Wine 8.
type Ids = HashSet<u64, BuildHasherDefault<DefaultHasher>>;

#[derive(Clone, Copy)]
pub struct Subtree {
    /// A move with no entry is followed if it was played in this many games.
    pub least_games: u64,
    pub plies: usize,
}

/// A position of the walk. One that is met again has no branches, so that it is followed only once.
pub struct Visit<'a> {
    pub depth: usize,
    /// The move that leads to it. The root has none.
    pub point: Option<Point>,
    pub key: &'a Key,
    pub page: &'a Page,
    pub is_repeat: bool,
}

impl Subtree {
    pub const ENTRIES: Self = Self { least_games: u64::MAX, plies: usize::MAX };

    /// Each position comes before those below it, and the best move first.
    pub fn walk(
        self,
        backend: &dyn Backend,
        root: &Key,
        mut visit: impl FnMut(Visit<'_>) -> Result<()>,
    ) -> Result<()> {
        let (mut seen, mut ids) = (Ids::default(), None);
        let mut stack = vec![(0, None, root.clone())];
        while let Some((depth, point, key)) = stack.pop() {
            if ids.is_none() && seen.len() >= MOST_WITHOUT_IDS {
                ids = Some(Ids::from_iter(backend.ids()?));
            }
            let may_have = |id| ids.as_ref().is_none_or(|ids| ids.contains(&id));
            let mut page = Page::read(backend, &key, may_have)?;
            // A position at the horizon is as deep by any other way to it.
            let is_repeat = !seen.insert(key.id());
            page.branches.retain(|it| {
                let is_wanted = it.entry.is_some() || it.games.games() >= self.least_games;
                is_wanted && !is_repeat && depth < self.plies
            });
            visit(Visit { depth, point, key: &key, page: &page, is_repeat })?;
            let next = page.branches.iter().rev();
            stack.extend(next.map(|it| (depth + 1, Some(it.point), key.after(it.point))));
        }
        Ok(())
    }
}

/// Removes the entries after `root` that are `doomed`, with all below them. It looks among the next
/// moves, or if `is_deep` at any depth. What another stored position leads to stays. Returns how many went.
pub fn prune(
    backend: &dyn Backend,
    root: &Key,
    is_deep: bool,
    doomed: &dyn Fn(&Entry) -> bool,
) -> Result<u64> {
    let (mut removed, mut searched) = (0, Ids::default());
    // Each with whether it has gone itself.
    let mut stack = vec![(root.clone(), false)];
    while let Some((key, is_gone)) = stack.pop() {
        for child in key.distinct_moves().into_iter().map(|point| key.after(point)) {
            let Some(entry) = backend.get(&child)? else { continue };
            if !is_gone && !doomed(&entry) {
                stack.extend((is_deep && searched.insert(child.id())).then_some((child, false)));
                continue;
            }
            let others = child.parents().into_iter().filter(|it| it.id() != key.id());
            let others: Vec<_> = others.map(|it| backend.get(&it)).collect::<Result<_>>()?;
            if others.iter().all(Option::is_none) {
                backend.remove(&child)?;
                removed += 1;
                stack.push((child, true));
            }
        }
    }
    Ok(removed)
}
