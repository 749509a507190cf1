//! The other side of the wipe: a second runtime, which is handed the first one's frames.

use super::{Options, Runtime};
use crate::diagnostic::Diagnostic;
use crate::playground::{Command, Comparison, Inspection, Playground};

pub(super) struct OtherSide {
    pub runtime: Runtime,
    wanted: Option<Comparison>,
    /// Why its preset could not be used.
    problem: Option<Diagnostic>,
}

impl Runtime {
    pub fn other_side(&self) -> Option<&Self> {
        self.other_side.as_ref().map(|other| &other.runtime)
    }

    /// Why the other side's picture is not the one asked for.
    pub fn comparison_problem(&self) -> Option<&Diagnostic> {
        let other = self.other_side.as_ref()?;
        other.problem.as_ref().or_else(|| other.runtime.diagnostics().iter().find(|problem| problem.is_error()))
    }

    /// Makes, drops or changes the other side, as the inspection and the editor call for.
    pub(super) fn follow_comparison(&mut self) {
        let Inspection { comparison, is_timed, .. } = self.playground.inspection();
        let wanted = comparison.as_ref().filter(|_| self.draws_comparison);
        self.other_side.take_if(|other| wanted.is_none_or(|wanted| wanted.scene != *other.runtime.place()));
        let Some(wanted) = wanted else { return };
        let other = self.other_side.get_or_insert_with(|| {
            let (gpu, wake) = (self.player.gpu().clone(), self.outbox.1.clone());
            let runtime = Self::new(gpu, wanted.scene.clone(), &Options::default(), wake);
            Box::new(OtherSide { runtime: Self { logged: None, ..runtime }, wanted: None, problem: None })
        });
        if other.wanted.as_ref() != Some(wanted) {
            other.wanted = Some(wanted.clone());
            other.use_preset();
        }
        if other.runtime.inspection().is_timed != *is_timed {
            _ = other
                .runtime
                .apply(Command::Inspect(Box::new(Inspection { is_timed: *is_timed, ..Default::default() })));
        }
        other.runtime.playground.read_like(&self.playground);
    }

    /// Returns whether the panels have news.
    pub(super) fn update_other_side(&mut self) -> bool {
        let Some(other) = &mut self.other_side else { return false };
        let has_news = other.runtime.update_on(Some(self.playground.timeline()));
        // The preset's file may have been written or mended.
        if has_news && other.problem.is_some() {
            other.use_preset();
        }
        has_news
    }
}

impl OtherSide {
    fn use_preset(&mut self) {
        let preset = self.wanted.as_ref().and_then(|wanted| wanted.preset.clone());
        self.problem = self.runtime.apply(Command::UsePreset(preset)).err();
    }

    /// Starts the frame that goes with the one that the first side has just started.
    pub fn start(&mut self, first: &Playground, room: [u32; 2]) {
        let runtime = &mut self.runtime;
        if let Some(request) = runtime.playground.frame_beside(first, room, runtime.started.elapsed()) {
            runtime.player.start(request, first.timeline());
        }
    }
}
