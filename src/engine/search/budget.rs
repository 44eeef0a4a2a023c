//! Keeping a running search within its limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use super::clock::Allowance;
use super::{Limits, Settings};
use crate::engine::tactics::Meter;
use crate::game::Board;
use crate::sys::platform::{Instant, give_way};

/// Nodes between looks at the limits. No search is stopped before the first look, so even "move
/// now" gets a considered move.
const CHECK_INTERVAL: u64 = 256;
/// The same where only time limits the search. With the net this many take up to half a
/// millisecond, which has to fit in what the clock keeps for each remaining move.
const TIMED_CHECK_INTERVAL: u64 = 32;
/// Solver nodes a second, to within a small factor.
const TYPICAL_SPEED: f64 = 1.5e6;
/// What a search with no limit is taken to last.
const MOST_EXPECTED: u64 = 10_000_000;

/// Tells a search on another thread to move now. Clones share the one signal, and it stays set.
#[derive(Clone, Debug, Default)]
pub struct StopSignal(Arc<AtomicBool>);

impl StopSignal {
    /// Ends every search that was given this signal.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`StopSignal::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// A guard that gives the signal, so that not even a panic leaves a thread searching for ever.
    pub(crate) fn on_drop(&self) -> impl Drop + use<'_> {
        struct Guard<'a>(&'a StopSignal);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                self.0.stop();
            }
        }
        Guard(self)
    }
}

/// The work that a search's helpers have reported.
#[derive(Default)]
struct Helped {
    nodes: AtomicU64,
    playouts: AtomicU64,
}

/// Counts the work of one search on one thread, and says when it has to end.
pub struct Budget {
    started: Instant,
    allowance: Option<Allowance>,
    node_limit: Option<u64>,
    pub max_depth: u32,
    stop: StopSignal,
    /// Moves made by alpha-beta, VCF and simulations, plus one for each playout.
    nodes: u64,
    pub playouts: u64,
    /// Where the part of the search that is now running has to end.
    slice_end: u64,
    check_interval: u64,
    next_check: u64,
    expired: bool,
    helped: Arc<Helped>,
    /// For a helper, the nodes and playouts that it has added to `helped`.
    reported: Option<(u64, u64)>,
}

impl Budget {
    pub fn new(limits: &Limits, board: &Board, settings: &Settings, stop: &StopSignal) -> Self {
        let check_interval =
            if limits.nodes.is_some() { CHECK_INTERVAL } else { TIMED_CHECK_INTERVAL };
        Self {
            started: Instant::now(),
            allowance: Allowance::plan(limits, board, settings),
            node_limit: limits.nodes,
            max_depth: limits.depth.unwrap_or(u32::MAX),
            stop: stop.clone(),
            nodes: 0,
            playouts: 0,
            slice_end: u64::MAX,
            check_interval,
            next_check: check_interval,
            expired: false,
            helped: Arc::default(),
            reported: None,
        }
    }

    /// A budget that lasts until `stop`, and whose work counts towards this one's totals.
    pub fn for_helper(&self, stop: &StopSignal) -> Self {
        Self {
            allowance: None,
            node_limit: None,
            stop: stop.clone(),
            nodes: 0,
            playouts: 0,
            slice_end: u64::MAX,
            next_check: self.check_interval,
            helped: self.helped.clone(),
            reported: Some((0, 0)),
            ..*self
        }
    }

    /// This thread's own, which is what slices and shares are measured in.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The leader's and its helpers'.
    pub fn total_nodes(&self) -> u64 {
        self.nodes + self.helped.nodes.load(Ordering::Relaxed)
    }

    pub fn total_playouts(&self) -> u64 {
        self.playouts + self.helped.playouts.load(Ordering::Relaxed)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    #[inline]
    pub fn spend(&mut self, nodes: u32) {
        self.nodes += u64::from(nodes);
        if self.nodes >= self.next_check {
            self.check();
        }
    }

    /// Whether the running part of the search has to unwind.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.expired || self.nodes >= self.slice_end
    }

    /// Looks at the clock, for work that makes no nodes.
    #[cold]
    pub fn check(&mut self) {
        give_way();
        self.next_check = self.nodes + self.check_interval;
        if let Some(reported) = &mut self.reported {
            let (nodes, playouts) = std::mem::replace(reported, (self.nodes, self.playouts));
            self.helped.nodes.fetch_add(self.nodes - nodes, Ordering::Relaxed);
            self.helped.playouts.fetch_add(self.playouts - playouts, Ordering::Relaxed);
        }
        self.expired = self.stop.is_stopped()
            || self.node_limit.is_some_and(|limit| self.total_nodes() >= limit)
            || self.allowance.is_some_and(|allowance| self.elapsed() >= allowance.deadline);
    }

    /// Holds what follows to at most `nodes` more, until [`Budget::end_slice`].
    pub fn begin_slice(&mut self, nodes: u64) -> Slice {
        let outer = Slice(self.slice_end);
        self.slice_end = self.slice_end.min(self.nodes.saturating_add(nodes));
        outer
    }

    pub fn end_slice(&mut self, outer: Slice) {
        self.slice_end = outer.0;
    }

    /// The share of the effort that is used, where an ordinary move's effort is multiplied
    /// by `stretch` as far as the hard limits allow. It stays 0 when there is no limit.
    pub fn progress(&self, stretch: f32) -> f32 {
        let by_nodes = self.node_limit.map(|limit| self.total_nodes() as f32 / limit.max(1) as f32);
        let by_time = self
            .allowance
            .map(|allowance| self.elapsed().as_secs_f32() / allowance.effort(stretch).max(1e-6));
        match (by_nodes, by_time) {
            // A clock that does not bind must not disturb a search that nodes make reproducible.
            (Some(nodes), Some(time)) if time < 1.0 => nodes,
            (nodes, time) => time.or(nodes).unwrap_or(0.0),
        }
    }

    /// Roughly the nodes of an ordinary move, for sharing them out before the search starts.
    pub fn expected_nodes(&self) -> u64 {
        let by_time = self
            .allowance
            .map(|allowance| (f64::from(allowance.effort(1.0)) * TYPICAL_SPEED) as u64);
        let by_depth = 4_u64.checked_pow(self.max_depth).map(|nodes| nodes.saturating_mul(100));
        let limits = self.node_limit.or(by_time).into_iter().chain(by_depth);
        limits.fold(MOST_EXPECTED, u64::min).min(self.slice_end.saturating_sub(self.nodes))
    }

    /// When the search would be cut off.
    #[cfg(all(test, feature = "cli"))]
    pub fn deadline(&self) -> Option<Duration> {
        self.allowance.map(|allowance| allowance.deadline)
    }

    /// Whether time that this move leaves unused is there for later moves.
    pub fn can_save_time(&self) -> bool {
        self.allowance.is_some_and(|allowance| allowance.target < allowance.deadline)
    }
}

/// The limit that a slice interrupted.
#[must_use]
pub struct Slice(u64);

impl Meter for Budget {
    fn spend(&mut self, nodes: u32) {
        Self::spend(self, nodes);
    }

    fn is_spent(&self) -> bool {
        Self::is_spent(self)
    }
}
