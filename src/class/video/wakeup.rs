//! Wakes a thread that makes pictures.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

/// A notice that comes before the wait is kept for it.
#[derive(Default)]
pub struct Wakeup {
    is_pending: Mutex<bool>,
    signal: Condvar,
}

impl Wakeup {
    pub fn notify(&self) {
        *self.is_pending.lock() = true;
        self.signal.notify_one();
    }

    pub fn wait(&self, longest: Duration) {
        let mut is_pending = self.is_pending.lock();
        if !*is_pending {
            self.signal.wait_for(&mut is_pending, longest);
        }
        *is_pending = false;
    }
}
