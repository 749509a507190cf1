//! What an export shares with whoever watches it.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use crate::diagnostic::Diagnostic;

/// How long to wait for a cancelled export to tidy up. A GPU that is stuck in a shader would never let it end.
pub const GRACE: Duration = Duration::from_secs(3);

#[derive(Debug, Default)]
pub struct Progress {
    drawn: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    /// How many pictures are done.
    pub fn drawn(&self) -> u32 {
        self.drawn.load(Ordering::Relaxed)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub(super) fn advance(&self) {
        self.drawn.fetch_add(1, Ordering::Relaxed);
    }

    pub(super) fn check(&self) -> Result<(), Diagnostic> {
        if self.is_cancelled() { Err(Diagnostic::error("cancelled; nothing was written")) } else { Ok(()) }
    }
}
