//! What a good frame leaves to fall back on, and what is drawn after one that fails.

use std::sync::Arc;

use super::{Drawing, Player};
use crate::diagnostic::Diagnostic;
use crate::gpu::{Program, View};
use crate::params::Values;
use crate::playground::Outcome;

/// What there is to fall back on when a frame fails.
#[derive(Default)]
pub(super) struct Recovery {
    /// The program to return to if the new one fails in its first frame.
    pub program: Option<Arc<Program>>,
    /// Those of the last good picture.
    pub values: Option<Values>,
    /// The values that failed, while the last good ones are drawn in their place.
    pub refused: Option<Values>,
    pub has_failed: bool,
}

impl Player {
    fn is_current(&self, program: &Program) -> bool {
        self.program.as_ref().is_some_and(|current| Arc::ptr_eq(&current.scene, &program.scene))
    }

    pub(super) fn accept(&mut self, Drawing { frame, shown, .. }: &Drawing) {
        if let Some(showing) = self.showing.as_mut().filter(|_| shown.is_some()) {
            showing.drawn.clone_from(shown);
            showing.repaint();
        }
        let has_wanted_values = self.recovery.refused.is_none();
        if self.is_current(&frame.program) {
            (self.recovery.program, self.recovery.has_failed) = (None, !has_wanted_values);
        }
        if self.recovery.values.as_ref() != Some(&frame.request.values) {
            self.recovery.values = Some(frame.request.values.clone());
        }
        self.frames += 1;
        self.outcome = Some(Outcome::Shown { has_arrived: frame.has_arrived, has_wanted_values });
    }

    /// Goes back to the ordinary picture, to the last good program or to the last good values, whichever may be to
    /// blame. If none is, the last good picture stays.
    pub(super) fn recover(&mut self, problem: Diagnostic, program: &Program, is_variable: bool, values: Values) {
        let is_current = self.is_current(program);
        let recovery = &mut self.recovery;
        self.outcome = Some(if let Some(showing) = self.showing.as_mut().filter(|_| is_variable) {
            showing.render_error = Some(problem);
            Outcome::Abandoned
        } else if !is_current || self.gpu.is_lost() {
            Outcome::Abandoned
        } else if let Some(last_good) = recovery.program.take() {
            Outcome::Reverted(problem, self.program.insert(last_good).scene.clone())
        } else if recovery.refused.take().is_none() && recovery.values.as_ref().is_some_and(|good| *good != values) {
            (recovery.refused, recovery.has_failed) = (Some(values), true);
            Outcome::ValuesRefused(problem)
        } else {
            recovery.has_failed = true;
            if recovery.values.is_none() {
                // It is another scene's.
                self.view = View::default();
            }
            Outcome::Failed(problem)
        });
    }
}
