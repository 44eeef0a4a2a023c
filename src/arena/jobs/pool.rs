//! Spreading independent jobs over threads.

use std::num::NonZeroUsize;
use std::sync::{Mutex, mpsc};

use anyhow::Result;

use crate::engine::search::{StopSignal, searching_thread};

/// The threads that a long job may use, and the signal that calls it off.
#[derive(Clone)]
pub struct JobPool {
    pub threads: NonZeroUsize,
    pub stop: StopSignal,
}

impl JobPool {
    /// Runs `work` on each job, and passes the results to `collect` as they come, on this thread.
    /// The first error ends it. After a stop, the jobs that have begun are still collected.
    pub fn run<J, R: Send>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(J) -> Result<R> + Sync,
        mut collect: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        let jobs = Mutex::new(jobs);
        let next = || jobs.lock().ok()?.next().filter(|_| !self.stop.is_stopped());
        std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for sender in vec![sender; self.threads.get()] {
                let (next, work) = (&next, &work);
                searching_thread().spawn_scoped(scope, move || {
                    std::iter::from_fn(next).try_for_each(|job| sender.send(work(job))).ok();
                })?;
            }
            results.into_iter().try_for_each(|result| collect(result?))
        })
    }
}
