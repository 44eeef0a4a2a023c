//! Where a search runs. Any place has to give it a large stack, and let Python hear of Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use mizi::StopSignal;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// How often Python gets to hear of a signal.
pub const GLANCE: Duration = Duration::from_millis(20);
/// Under a tenth of a second's worth, so a signal can wait for the end.
const BRIEF_NODES: u64 = 10_000;

#[derive(Clone, Copy)]
pub enum Length {
    /// It stays on the caller's thread, since moving to another core would add a tenth to its time.
    Brief,
    /// It gets a thread of its own, while the caller's watches for signals.
    Long,
}

impl Length {
    pub fn of(nodes: Option<u64>) -> Self {
        if nodes.is_some_and(|nodes| nodes <= BRIEF_NODES) { Self::Brief } else { Self::Long }
    }

    /// `search` has to heed `stop`, and the caller must not hold the GIL.
    pub fn run<T: Send>(self, stop: &StopSignal, search: impl FnOnce() -> T + Send) -> PyResult<T> {
        let found = match self {
            Self::Brief => {
                catch_unwind(AssertUnwindSafe(|| stacker::grow(mizi::STACK_BYTES, search)))
            }
            Self::Long => watch(stop, search)?,
        };
        found.map_err(|_| PyRuntimeError::new_err("the search failed"))
    }
}

fn watch<T: Send>(
    stop: &StopSignal,
    search: impl FnOnce() -> T + Send,
) -> PyResult<thread::Result<T>> {
    thread::scope(|scope| {
        let (ending, ended) = channel::<()>();
        let searching = mizi::searching_thread().spawn_scoped(scope, move || {
            let _ending = ending;
            search()
        })?;
        let mut signal = Ok(());
        while signal.is_ok() && ended.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
            signal = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
        }
        stop.stop();
        let found = searching.join();
        signal.map(|()| found)
    })
}
