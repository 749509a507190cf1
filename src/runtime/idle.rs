//! Compiles what nobody is waiting for: exact pipelines to replace stand-ins, and stand-ins for the next edit.

use std::sync::Arc;
use std::time::Duration;

use super::{Message, Outbox};
use crate::diagnostic::Diagnostic;
use crate::gpu::{Gpu, Program};
use crate::jobs::{self, Priority, Turn};

/// The new picture goes first, and a number that is being dragged starts nothing.
const PAUSE: Duration = Duration::from_millis(120);

pub struct Task {
    pub gpu: Gpu,
    pub program: Arc<Program>,
    pub turn: Turn,
}

impl Task {
    pub fn start(self, outbox: Outbox) {
        let run = move || self.run(&outbox).unwrap_or_else(|problem| log::warn!("{}", problem.into_warning()));
        jobs::after(PAUSE, Priority::Idle, run);
    }

    fn run(&self, outbox: &Outbox) -> Result<(), Diagnostic> {
        let is_wanted = || self.turn.is_current();
        if !is_wanted() {
            return Ok(());
        }
        if self.program.has_stand_ins()
            && let Some(optimised) = self.program.optimise(&self.gpu, &is_wanted)?
        {
            outbox.send(Message::Optimised { replaces: Arc::downgrade(&self.program), optimised });
        }
        // Without a stand-in, say for want of one more binding, the next edit simply compiles.
        if let Err(problem) = self.program.prepare_for_edits(&self.gpu, &is_wanted) {
            log::debug!("no stand-in: {problem}");
        }
        if is_wanted() {
            outbox.send(Message::Prepared(Arc::downgrade(&self.program.scene)));
        }
        Ok(())
    }
}
