//! Work that must not hold up the window, and how to tell that its result is no longer wanted.

mod compiler;
mod latest;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

pub use self::compiler::{catch, catch_panic, on_compiler_stack, parallel_map};
pub use self::latest::{Latest, Pending};
pub use crate::host::Priority;
use crate::host::host;

/// A result to come. Work that panics never gives one: see [`catch`].
pub struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    /// Calls `wake` when the result is there.
    pub fn spawn(
        priority: Priority,
        work: impl FnOnce() -> T + Send + 'static,
        wake: impl FnOnce() + Send + 'static,
    ) -> Self {
        Self::from_callback(|done| after(Duration::ZERO, priority, || done(work())), wake)
    }

    /// For whatever reports its result through a callback, which `start` is given.
    pub fn from_callback(start: impl FnOnce(Box<dyn FnOnce(T) + Send>), wake: impl FnOnce() + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        start(Box::new(move |value| {
            _ = sender.send(value);
            wake();
        }));
        Self(result)
    }

    /// The result, once.
    pub fn poll(&self) -> Option<T> {
        self.0.try_recv().ok()
    }

    /// Blocks, so it is for another job, or for a window that is closing.
    pub fn wait(&self, timeout: Duration) -> Option<T> {
        self.poll().or_else(|| self.0.recv_timeout(timeout).ok())
    }
}

/// Work without a result, such as a wake-up.
pub fn after(delay: Duration, priority: Priority, work: impl FnOnce() + Send + 'static) {
    host().spawn(delay, priority, Box::new(work));
}

/// Blocks, so it is only for a job.
pub fn sleep(duration: Duration) {
    host().sleep(duration);
}

/// One in a series, current until the next is taken. It goes with a request and comes back with the result.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    number: u64,
    latest: Arc<AtomicU64>,
}

impl Turn {
    pub fn next(&self) -> Self {
        Self { number: self.latest.fetch_add(1, Ordering::Relaxed) + 1, latest: self.latest.clone() }
    }

    pub fn is_current(&self) -> bool {
        self.latest.load(Ordering::Relaxed) == self.number
    }
}
