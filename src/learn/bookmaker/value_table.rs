//! The states that episodes have reached, and value iteration over them.

use std::collections::{BTreeSet, HashMap};

use super::tabular::{Method, Start, TabularGame};
use crate::engine::book::{Entry, Estimate};

pub type StateId = usize;
pub const ROOT: StateId = 0;

/// By ply, how far below the best a move may be for [`Method::Wide`] to keep trying it. The first
/// is large, since a first move that we would not choose is still one that an opponent may.
const SLACKS: [f64; 7] = [0.12, 0.04, 0.04, 0.04, 0.04, 0.04, 0.04];

#[derive(Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// All that value iteration computes for a state.
#[derive(Clone, Copy, PartialEq)]
pub struct Values {
    /// VI-ULCB's two values, both backed up through the one move that it would play.
    pub played: Interval,
    /// Each bound by a minimax of its own, which is at least as tight.
    pub bounds: Interval,
    /// The minimax of the mean rewards, over the lines that have been played.
    pub measured: Option<f64>,
    /// The visits of the least visited state at the horizon below.
    fewest: u64,
}

impl Values {
    const UNKNOWN: Self = {
        let whole = Interval { low: 0.0, high: 1.0 };
        Self { played: whole, bounds: whole, measured: None, fewest: 0 }
    };
}

struct Node<G: TabularGame> {
    state: G::State,
    ply: usize,
    /// `None` until the game has been asked.
    moves: Option<Vec<(G::Move, StateId)>>,
    parents: Vec<StateId>,
    visits: u64,
    /// The mean reward, at the horizon.
    mean: f64,
    /// For a first move, the episodes that are under way below it.
    running: usize,
    values: Values,
}

pub struct ValueTable<G: TabularGame> {
    nodes: Vec<Node<G>>,
    ids: HashMap<G::State, StateId>,
    /// The bounds at the horizon are this far from the mean, over the root of the visits.
    bonus: f64,
}

impl<G: TabularGame> ValueTable<G> {
    /// A table of all the states that `recall` knows and that can be reached from the start.
    pub fn new(game: &G, bonus: f64, recall: impl Fn(&G::State) -> Option<Entry<G::Move>>) -> Self {
        let mut table = Self { nodes: Vec::new(), ids: HashMap::new(), bonus };
        let (start, ply) = game.start();
        let mut id = table.id_of(start, ply);
        while let Some(node) = table.nodes.get_mut(id) {
            if let Some(Entry { visits, score, moves }) = recall(&node.state) {
                (node.visits, node.mean) = (visits, score.value);
                table.expand(id, moves, game);
            }
            id += 1;
        }
        table
    }

    pub fn visited(&self) -> impl Iterator<Item = (&G::State, Entry<G::Move>)> {
        self.nodes.iter().filter(|node| node.visits > 0).filter_map(|node| {
            let Values { bounds: Interval { low, high }, measured, .. } = node.values;
            let moves = node.moves.as_ref()?.iter().map(|&(played, _)| played).collect();
            let score = Estimate { value: measured?, low, high };
            Some((&node.state, Entry { visits: node.visits, score, moves }))
        })
    }

    pub fn episodes(&self) -> u64 {
        self.nodes[ROOT].visits
    }

    pub(super) fn state(&self, id: StateId) -> &G::State {
        &self.nodes[id].state
    }

    pub(super) fn values(&self, id: StateId) -> Values {
        self.nodes[id].values
    }

    pub(super) fn is_expanded(&self, id: StateId) -> bool {
        self.nodes[id].moves.is_some()
    }

    pub(super) fn is_maximisers(&self, id: StateId) -> bool {
        self.nodes[id].ply.is_multiple_of(2)
    }

    pub(super) fn children(&self, id: StateId) -> impl Iterator<Item = StateId> {
        self.nodes[id].moves.iter().flatten().map(|&(_, child)| child)
    }

    /// Gives a state its moves, unless another thread has done so.
    pub(super) fn expand(&mut self, id: StateId, moves: Vec<G::Move>, game: &G) {
        if self.is_expanded(id) {
            return;
        }
        let link = |played: G::Move| {
            let child = self.id_of(game.after(self.state(id), played), self.nodes[id].ply + 1);
            self.nodes[child].parents.push(id);
            (played, child)
        };
        self.nodes[id].moves = Some(moves.into_iter().map(link).collect());
        self.iterate_from(id);
    }

    fn id_of(&mut self, state: G::State, ply: usize) -> StateId {
        *self.ids.entry(state.clone()).or_insert_with(|| {
            let (parents, values) = (Vec::new(), Values::UNKNOWN);
            self.nodes.push(Node {
                state,
                ply,
                moves: None,
                parents,
                visits: 0,
                mean: 0.0,
                running: 0,
                values,
            });
            self.nodes.len() - 1
        })
    }

    /// Where `method` goes from `id`. `None` at the horizon.
    pub(super) fn policy(&self, id: StateId, method: Method) -> Option<StateId> {
        least(self.children(id), self.reluctance(id, method))
    }

    /// An episode's first move. Episodes that run at once take different ones, or they would all
    /// do the same work.
    pub(super) fn begin(&mut self, method: Method, start: Start) -> Option<StateId> {
        let first = least(self.children(ROOT), |child| {
            let reluctance = match start {
                Start::ByMethod => self.reluctance(ROOT, method)(child),
                Start::LeastVisited => (0.0, self.nodes[child].visits),
            };
            (self.nodes[child].running, reluctance)
        })?;
        self.nodes[first].running += 1;
        Some(first)
    }

    /// A key for the children of `id`, which is least for the one that `method` plays.
    fn reluctance(&self, id: StateId, method: Method) -> impl Fn(StateId) -> (f64, u64) {
        let Node { ply, values: Values { bounds, .. }, .. } = self.nodes[id];
        let hope = move |it: Interval| if self.is_maximisers(id) { it.high } else { -it.low };
        let slack = SLACKS.get(ply).copied().unwrap_or(0.0);
        move |child| {
            let Node { values, visits, .. } = &self.nodes[child];
            match method {
                Method::Ulcb => (-hope(values.played), 0),
                Method::Tight => (-hope(values.bounds), 0),
                Method::Wide => (-hope(values.bounds).min(hope(bounds) - slack), *visits),
                Method::Explore => (values.fewest as f64, *visits),
            }
        }
    }

    /// Ends the episode that went along `path`, from the root.
    pub(super) fn finish(&mut self, path: &[StateId], reward: f64) {
        path.iter().for_each(|&id| self.nodes[id].visits += 1);
        if let Some(&first) = path.get(1) {
            self.nodes[first].running -= 1;
        }
        if let Some(&last) = path.last() {
            let horizon = &mut self.nodes[last];
            horizon.mean += (reward - horizon.mean) / horizon.visits as f64;
            self.iterate_from(last);
        }
    }

    /// Gives the same values as a sweep over the whole table, by following only what changes.
    fn iterate_from(&mut self, id: StateId) {
        let mut stale = BTreeSet::from([(self.nodes[id].ply, id)]);
        while let Some((ply, id)) = stale.pop_last() {
            let values = self.compute(id);
            if std::mem::replace(&mut self.nodes[id].values, values) != values {
                stale.extend(self.nodes[id].parents.iter().map(|&parent| (ply - 1, parent)));
            }
        }
    }

    fn compute(&self, id: StateId) -> Values {
        let Some(chosen) = self.policy(id, Method::Ulcb) else { return self.at_horizon(id) };
        let better = if self.is_maximisers(id) { f64::max } else { f64::min };
        self.children(id).map(|child| self.values(child)).fold(
            self.values(chosen),
            |best, other| Values {
                played: best.played,
                bounds: Interval {
                    low: better(best.bounds.low, other.bounds.low),
                    high: better(best.bounds.high, other.bounds.high),
                },
                measured: best.measured.into_iter().chain(other.measured).reduce(better),
                fewest: best.fewest.min(other.fewest),
            },
        )
    }

    fn at_horizon(&self, id: StateId) -> Values {
        let Node { visits, mean, .. } = self.nodes[id];
        if visits == 0 {
            return Values::UNKNOWN;
        }
        let bonus = self.bonus / (visits as f64).sqrt();
        let bounds = Interval { low: (mean - bonus).max(0.0), high: (mean + bonus).min(1.0) };
        Values { played: bounds, bounds, measured: Some(mean), fewest: visits }
    }
}

/// The first of `ids` with the least key.
pub(super) fn least<Key: PartialOrd>(
    ids: impl Iterator<Item = StateId>,
    key: impl Fn(StateId) -> Key,
) -> Option<StateId> {
    ids.map(|id| (key(id), id))
        .reduce(|best, other| if other.0 < best.0 { other } else { best })
        .map(|(_, id)| id)
}
