//! Growing the store below a position: a tree search whose every playout is a whole analysis.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::{Engine, Query};
use crate::engine::search::{Limits, StopSignal};
use crate::engine::store::{Entry, Estimate, Page, Patience, Store};
use crate::game::{Key, Point, Position};

/// The moves that each analysis adds.
const WIDTH: usize = 4;
/// How far below the best a move of an even game may be, and still be tried for its few nodes.
const CURIOSITY: f32 = 0.2;
/// A position is analysed again, for moves that were passed over, when its nodes have grown so much.
const REGROWTH: u64 = 4;

pub struct Deepening<'a> {
    pub engine: &'a mut Engine,
    pub root: &'a Position,
    /// For each analysis.
    pub nodes: u64,
    /// Each position's nodes when it was last analysed.
    pub analysed: BTreeMap<u64, u64>,
}

impl Deepening<'_> {
    /// Analyses the position that is least sure, and backs its result up. Returns the moves to it, or
    /// `None` once the root is proved.
    pub fn step(&mut self, limits: &Limits, stop: &StopSignal) -> Result<Option<Vec<Point>>> {
        let store = self.engine.store().context("there is no store")?.clone();
        let (mut position, mut path) = (self.root.clone(), Vec::new());
        let mut key =
            Key::of(position.board()).context("a blocked point has no place in a store")?;
        loop {
            let page = store.page(&key)?;
            if page.entry.proved.is_some() {
                return Ok(None);
            }
            let own = page.entry.estimate.as_ref().map_or(0, |it| it.nodes);
            let at_last =
                *self.analysed.entry(key.id()).or_insert(if own < self.nodes { 0 } else { own });
            let next = self.least_sure(&page, own).filter(|_| own < at_last * REGROWTH);
            path.push((key.clone(), own));
            let mut after = position.clone();
            match next.filter(|&point| after.play(point).is_ok() && after.outcome().is_none()) {
                Some(point) => (position, key) = (after, key.after(point)),
                None => break,
            }
        }
        let limits = limits.clone().nodes(self.nodes);
        let report =
            self.engine.study(&position, &limits, &Query::default().lines(WIDTH), stop, |_| {})?;
        store.save(Patience::Patient)?;
        path.last()
            .into_iter()
            .for_each(|(key, own)| _ = self.analysed.insert(key.id(), own + self.nodes));
        path.iter().rev().try_for_each(|(key, own)| back_up(&store, key, own + report.nodes))?;
        let is_proved = path.len() == 1 && report.best().proof.is_some();
        Ok((!is_proved).then(|| position.moves()[self.root.moves().len()..].to_vec()))
    }

    /// The move with the highest upper bound. That is wide where the game is open and the nodes are few.
    fn least_sure(&self, page: &Page, nodes: u64) -> Option<Point> {
        let analyses = |nodes: u64| nodes as f32 / self.nodes as f32;
        let bound = |it: &Estimate| {
            let spread = (it.win_rate * (1.0 - it.win_rate) - it.draw_rate / 4.0).max(0.001);
            let doubt = spread * (analyses(nodes) + 2.0).ln() / (analyses(it.nodes) + 0.5);
            1.0 - it.win_rate + CURIOSITY * doubt.sqrt()
        };
        open_moves(page).max_by(|a, b| bound(a.1).total_cmp(&bound(b.1))).map(|it| it.0)
    }
}

fn open_moves(page: &Page) -> impl Iterator<Item = (Point, &Estimate)> {
    page.branches.iter().filter_map(|branch| {
        let entry = branch.entry.as_ref().filter(|it| it.proved.is_none())?;
        Some((branch.point, entry.estimate.as_ref()?))
    })
}

/// A position is worth its best move, among those with a fair part of the nodes.
fn back_up(store: &Store, key: &Key, nodes: u64) -> Result<()> {
    let page = store.page(key)?;
    let most = open_moves(&page).map(|it| it.1.nodes).max().unwrap_or(0);
    let tried = open_moves(&page).filter(|it| it.1.nodes >= most / 16);
    if let Some((point, best)) = tried.min_by(|a, b| a.1.win_rate.total_cmp(&b.1.win_rate)) {
        let line = [&[point], &best.line[..]].concat();
        let estimate = Estimate { win_rate: 1.0 - best.win_rate, nodes, line, ..*best };
        store.remember([(key.clone(), Entry::from(estimate))]);
    }
    store.save(Patience::Patient)
}
