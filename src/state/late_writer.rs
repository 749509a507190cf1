//! Writes files off the UI thread, a moment after a change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::diagnostic::Diagnostic;
use crate::jobs::{self, Priority};

/// A drag is written once, and a crash loses no more than this.
const WRITE_DELAY: Duration = Duration::from_millis(500);

type Write = Box<dyn FnOnce(&Path) -> Result<(), Diagnostic> + Send>;

/// Dropping it writes what is still waiting.
pub struct LateWriter(Arc<Queue>);

struct Queue {
    consequence: &'static str,
    waiting: Mutex<HashMap<PathBuf, Write>>,
    /// Keeps an earlier write from ending after a later one.
    writing: Mutex<()>,
}

impl LateWriter {
    /// A failure is logged with its `consequence`.
    pub fn new(consequence: &'static str) -> Self {
        Self(Arc::new(Queue { consequence, waiting: Mutex::default(), writing: Mutex::default() }))
    }

    /// It takes the place of any write of that file which is still waiting.
    pub fn write(&self, file: PathBuf, write: impl FnOnce(&Path) -> Result<(), Diagnostic> + Send + 'static) {
        let mut waiting = self.0.waiting.lock();
        if waiting.is_empty() {
            let queue = self.0.clone();
            jobs::after(WRITE_DELAY, Priority::Normal, move || queue.flush());
        }
        waiting.insert(file, Box::new(write));
    }

    pub fn flush(&self) {
        self.0.flush();
    }
}

impl Queue {
    fn flush(&self) {
        let _writing = self.writing.lock();
        let waiting = std::mem::take(&mut *self.waiting.lock());
        for problem in waiting.into_iter().filter_map(|(file, write)| write(&file).err()) {
            log::warn!("{}", problem.hint(self.consequence).into_warning());
        }
    }
}

impl Drop for LateWriter {
    fn drop(&mut self) {
        self.0.flush();
    }
}
