//! Thinking on the opponent's time.

use std::thread;

use super::Engine;
use crate::game::Position;
use crate::search::{Budget, Limits, StopSignal, searching_thread};

impl Engine {
    /// Calls `wait`, and with `pondering` on, searches `position` on another thread until it
    /// returns. `position` is the one after our move, if the opponent is thinking about that.
    pub(crate) fn ponder_while<T>(
        &mut self,
        position: Option<&Position>,
        wait: impl FnOnce() -> T,
    ) -> T {
        let position =
            position.filter(|position| self.options.ponders && position.outcome().is_none());
        let Some(mut board) = position.map(|position| position.board().clone()) else {
            return wait();
        };
        let stop = StopSignal::default();
        let mut budget = Budget::new(&Limits::default(), &board, &self.options.search, &stop);
        let (awaited, has_failed) = thread::scope(|scope| {
            let stop = stop.on_drop();
            let pondering = searching_thread().spawn_scoped(scope, || {
                let (searcher, settings) = self.searcher();
                searcher.ponder(&mut board, settings, &mut budget);
            });
            let awaited = wait();
            drop(stop);
            (awaited, pondering.is_ok_and(|thread| thread.join().is_err()))
        });
        log::debug!("pondered {} nodes", budget.total_nodes());
        if has_failed {
            self.clear();
        }
        awaited
    }
}
