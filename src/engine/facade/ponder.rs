//! Thinking on the opponent's time.

use std::thread;

use super::Engine;
use crate::engine::options::TOP_LEVEL;
use crate::engine::search::{Budget, Limits, StopSignal, searching_thread};
use crate::game::Position;

impl Engine {
    /// Calls `wait`, and with `pondering` on, searches `position` on another thread until it
    /// returns. `position` is the one after our move, if the opponent is thinking about that.
    pub(crate) fn ponder_while<T>(
        &mut self,
        position: Option<&Position>,
        wait: impl FnOnce() -> T,
    ) -> T {
        let Some(position) = position.filter(|_| self.options.ponders) else { return wait() };
        let stop = StopSignal::default();
        thread::scope(|scope| {
            let _stop = stop.on_drop();
            let ponder = || self.guarded(|engine| engine.ponder(position, &stop));
            searching_thread().spawn_scoped(scope, ponder).ok();
            wait()
        })
    }

    /// Searches the opponent's choice in `position` until `stop`, or until it is all known.
    pub(crate) fn ponder(&mut self, position: &Position, stop: &StopSignal) {
        // A lower level would gain the strength that it is meant to lack.
        if position.outcome().is_some() || self.options.level < TOP_LEVEL {
            return;
        }
        let mut board = position.board().clone();
        let mut budget = Budget::new(&Limits::default(), &board, &self.options.search, stop);
        let (searcher, settings) = self.searcher();
        searcher.ponder(&mut board, settings, &mut budget);
        log::debug!("pondered {} nodes", budget.total_nodes());
    }
}
