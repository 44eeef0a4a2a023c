//! Searching on several threads. The caller's thread leads, and alone decides when to stop and what
//! to play. Helpers only add to the tree and the tables that they share with it.

use std::thread;

use super::alphabeta::History;
use super::{Budget, StopSignal};
use crate::eval::Evaluator;
use crate::game::Board;

/// A search to the end of a large board could outgrow a usual stack, above all Windows' 1 MB.
const STACK_BYTES: usize = 16 << 20;
/// A shorter search is over before a thread has started.
const LEAST_SHARED_NODES: u64 = 1000;

/// A builder for any thread that is going to search.
pub fn searching_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// What one thread keeps to itself from move to move.
pub struct Worker {
    pub evaluator: Evaluator,
    pub history: Box<History>,
}

impl Worker {
    pub fn new(evaluator: Evaluator) -> Self {
        Self { evaluator, history: Box::default() }
    }
}

/// A worker with its own copy of the root. Its budget is spent when the leader has finished.
pub struct Helper<'a> {
    /// From 1.
    pub number: u64,
    pub worker: &'a mut Worker,
    pub board: Board,
    pub budget: Budget,
}

pub struct Team<'a> {
    helpers: Vec<Helper<'a>>,
    dismissal: StopSignal,
}

impl<'a> Team<'a> {
    pub fn new(workers: &'a mut [Worker], board: &Board, budget: &Budget) -> Self {
        let dismissal = StopSignal::default();
        let helper = |(number, worker)| Helper {
            number,
            worker,
            board: board.clone(),
            budget: budget.for_helper(&dismissal),
        };
        let is_worthwhile = budget.expected_nodes() >= LEAST_SHARED_NODES;
        let helpers = (1..).zip(workers).filter(|_| is_worthwhile).map(helper).collect();
        Self { helpers, dismissal }
    }

    /// Runs `help` on each helper's thread for as long as `lead` runs on this one.
    pub fn run<T>(self, help: impl Fn(&mut Helper<'a>) + Sync, lead: impl FnOnce() -> T) -> T {
        thread::scope(|scope| {
            let _dismissal = self.dismissal.on_drop();
            for mut helper in self.helpers {
                let help = &help;
                let spawned = searching_thread().spawn_scoped(scope, move || {
                    help(&mut helper);
                    helper.budget.check();
                });
                if let Err(error) = spawned {
                    log::warn!("searching with a thread fewer: {error}");
                }
            }
            lead()
        })
    }
}
