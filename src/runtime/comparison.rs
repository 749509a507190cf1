//! The other side of the wipe, or a task's target: a second runtime, which is handed the first one's frames.

use std::sync::Arc;

use super::{Options, Runtime};
use crate::diagnostic::Diagnostic;
use crate::gpu::Difference;
use crate::playground::{Command, Comparison, Inspection, Playground};
use crate::preset::Settings;
use crate::scene::Scene;

pub(super) struct OtherSide {
    pub runtime: Runtime,
    /// None for a target.
    wanted: Option<Comparison>,
    /// Why its preset could not be used.
    problem: Option<Diagnostic>,
    /// From the first side, with the counts of both sides' pictures that it is of.
    difference: Option<(Difference, [u64; 2])>,
}

impl Runtime {
    pub fn other_side(&self) -> Option<&Self> {
        self.other_side.as_ref().filter(|other| other.wanted.is_some()).map(|other| &other.runtime)
    }

    /// This one, then the wipe's other side; not a task's target.
    pub fn shown_sides(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.other_side())
    }

    /// What the solution of the open task draws. A comparison takes its place.
    pub fn target(&self) -> Option<&Self> {
        self.other_side.as_ref().filter(|other| other.wanted.is_none()).map(|other| &other.runtime)
    }

    /// The scene and the target's. A starter may lack the clock or the camera that its solution reads.
    pub fn steered_scenes(&self) -> impl Iterator<Item = &Arc<Scene>> {
        self.scene().into_iter().chain(self.target().and_then(|target| target.scene()))
    }

    /// Where the picture differs from the target's.
    pub fn difference(&self) -> Option<&wgpu::TextureView> {
        self.target().filter(|_| self.inspection().shown.is_none())?;
        self.other_side.as_ref()?.difference.as_ref()?.0.picture()
    }

    /// Either of those.
    pub(super) fn second_side(&self) -> Option<&Self> {
        self.other_side.as_ref().map(|other| &other.runtime)
    }

    /// Why the other side's picture is not the one asked for.
    pub fn comparison_problem(&self) -> Option<&Diagnostic> {
        let other = self.other_side.as_ref().filter(|other| other.wanted.is_some())?;
        other.problem.as_ref().or_else(|| other.runtime.diagnostics().iter().find(|problem| problem.is_error()))
    }

    /// Makes, drops or changes the other side, as the inspection and the editor call for.
    pub(super) fn follow_comparison(&mut self) {
        let Inspection { comparison, is_timed, .. } = self.playground.inspection();
        let (wanted, task) = (comparison.as_ref(), self.playground.task());
        let scene =
            wanted.map(|wanted| &wanted.scene).or(task.map(|task| &task.place)).filter(|_| self.draws_comparison);
        self.other_side.take_if(|other| scene != Some(other.runtime.place()));
        let Some(scene) = scene else { return };
        let other = self.other_side.get_or_insert_with(|| {
            let (gpu, wake) = (self.player.gpu().clone(), self.outbox.1.clone());
            let runtime = Self { logged: None, ..Self::new(gpu, scene.clone(), &Options::default(), wake) };
            Box::new(OtherSide { runtime, wanted: None, problem: None, difference: None })
        });
        if other.wanted.as_ref() != wanted {
            other.wanted = wanted.cloned();
            other.use_preset();
        }
        if let Some(built) = self.playground.scene().filter(|_| wanted.is_none()) {
            // The other values come with each frame.
            let (values, samples) = (self.playground.inputs().values, self.playground.settings().samples);
            let settings = Settings { values: built.fields.overrides(values), samples, ..Settings::default() };
            if settings != *other.runtime.settings() {
                _ = other.runtime.apply(Command::Adopt(settings));
            }
        }
        let is_timed = &(*is_timed && wanted.is_some());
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
        has_news | self.draw_difference()
    }

    /// Once both sides have a new picture of the same moment. Returns whether they had.
    pub(super) fn draw_difference(&mut self) -> bool {
        let is_settled = self.sides().all(|side| !side.player.is_drawing() && !side.is_catching_up());
        let Some(other) = self.other_side.as_mut().filter(|other| other.wanted.is_none() && is_settled) else {
            return false;
        };
        let (gpu, players) = (self.player.gpu(), [&self.player, &other.runtime.player]);
        let [Some(own), Some(target)] = players.map(|player| player.picture().filter(|_| !gpu.is_lost())) else {
            return false;
        };
        let (difference, drawn) = other.difference.get_or_insert_with(|| (Difference::new(gpu), [0; 2]));
        let is_new = std::mem::replace(drawn, players.map(|player| player.frames())) != *drawn;
        if is_new {
            difference.draw(gpu, [own, target]);
        }
        is_new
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
        if let Some(request) =
            runtime.playground.frame_beside(first, room, self.wanted.is_none(), runtime.started.elapsed())
        {
            runtime.player.start(request, first.timeline());
        }
    }
}
