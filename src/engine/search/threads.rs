//! Searching on several threads. The caller's thread leads, and alone decides when to stop and what
//! to play. Helpers only add to the tree and the tables that they share with it.

use std::thread;

use super::context::{SearchContext, Shared, Worker};
use super::{Budget, StopSignal};
use crate::game::Board;

/// The stack that a search needs. One to the end of a large board could outgrow a usual stack,
/// above all Windows' 1 MB.
pub const STACK_BYTES: usize = 16 << 20;
/// A shorter search is over before a thread has started.
const LEAST_SHARED_NODES: u64 = 1000;

/// A builder for any thread that is going to search, which needs a large stack.
pub fn searching_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// A worker with its own copy of the root. Its budget is spent when the leader has finished.
struct Helper<'a> {
    worker: &'a mut Worker,
    board: Board,
    budget: Budget,
}

pub struct SearchThreads<'a> {
    helpers: Vec<Helper<'a>>,
    shared: Shared<'a>,
    stop: StopSignal,
}

impl<'a> SearchThreads<'a> {
    pub fn new<'s: 'a>(workers: &'a mut [Worker], leader: &SearchContext<'s>) -> Self {
        let stop = StopSignal::default();
        let helper = |worker| Helper {
            worker,
            board: leader.board.clone(),
            budget: leader.budget.for_helper(&stop),
        };
        let is_worthwhile = leader.budget.expected_nodes() >= LEAST_SHARED_NODES;
        let helpers = workers.iter_mut().filter(|_| is_worthwhile).map(helper).collect();
        Self { helpers, shared: leader.shared, stop }
    }

    /// Runs `help` on each helper's thread, with its number from 1, for as long as `lead` runs on
    /// this one.
    pub fn run<T>(
        self,
        help: impl Fn(SearchContext<'_>, u64) + Sync,
        lead: impl FnOnce() -> T,
    ) -> T {
        thread::scope(|scope| {
            let (_stop, help, shared) = (self.stop.on_drop(), &help, self.shared);
            for (number, Helper { worker, mut board, mut budget }) in (1..).zip(self.helpers) {
                let spawned = searching_thread().spawn_scoped(scope, move || {
                    help(worker.context(&mut board, &mut budget, shared), number);
                    budget.check();
                });
                if let Err(error) = spawned {
                    log::warn!("searching with a thread fewer: {error}");
                }
            }
            lead()
        })
    }
}
