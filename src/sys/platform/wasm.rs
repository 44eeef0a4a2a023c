//! Clocks from the embedder, and fibers in place of threads.
//!
//! A busy worker hears no messages, and real threads need headers that a file host does not send. So a
//! search runs on a stack of its own, and is suspended within [`give_way`] when its slice is over.
//! `pages/site/fibers.js` is the other half, which does that through Binaryen's Asyncify.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::rc::Rc;
use std::time::Duration;

type Work = Box<dyn FnOnce()>;

#[link(wasm_import_module = "mizi")]
unsafe extern "C" {
    safe fn unix_ms() -> f64;
    safe fn steady_ms() -> f64;
    /// Has [`run_fiber`] called with `work`, on a stack within this memory.
    fn start_fiber(work: *mut (), memory: *mut MaybeUninit<u8>, bytes: usize);
    /// Runs that call to its end, if it has not ended.
    safe fn finish_fiber(memory: *const MaybeUninit<u8>);
    safe fn pause();
}

/// The time since the Unix epoch.
pub fn now() -> Duration {
    Duration::from_secs_f64(unix_ms() / 1e3)
}

#[derive(Clone, Copy)]
pub struct Instant(f64);

impl Instant {
    pub fn now() -> Self {
        Self(steady_ms())
    }

    pub fn elapsed(self) -> Duration {
        Duration::from_secs_f64((steady_ms() - self.0).max(0.0) / 1e3)
    }
}

/// Other fibers may run meanwhile, so the caller must hold no lock.
#[inline]
pub fn give_way() {
    pause();
}

pub struct JoinHandle<T> {
    memory: Box<[MaybeUninit<u8>]>,
    result: Rc<Cell<Option<T>>>,
}

pub fn spawn<T: 'static>(
    stack_bytes: usize,
    work: impl FnOnce() -> T + 'static,
) -> std::io::Result<JoinHandle<T>> {
    let (mut memory, result) = (Box::new_uninit_slice(stack_bytes), Rc::new(Cell::new(None)));
    let kept = result.clone();
    let work: Work = Box::new(move || kept.set(Some(work())));
    // SAFETY: the handle keeps the memory, untouched, until the fiber has ended.
    unsafe { start_fiber(Box::into_raw(Box::new(work)).cast(), memory.as_mut_ptr(), stack_bytes) };
    Ok(JoinHandle { memory, result })
}

impl<T> JoinHandle<T> {
    pub fn join(self) -> Result<T, ()> {
        finish_fiber(self.memory.as_ptr());
        self.result.take().ok_or(())
    }
}

impl<T> Drop for JoinHandle<T> {
    fn drop(&mut self) {
        finish_fiber(self.memory.as_ptr());
    }
}

/// # Safety
///
/// `work` is one that `start_fiber` was given. A second call with it only resumes the first.
#[unsafe(no_mangle)]
unsafe extern "C" fn run_fiber(work: *mut Work) {
    // SAFETY: `spawn` made it from a box, and a resumption starts past this line.
    let work = unsafe { Box::from_raw(work) };
    work();
}
