//! What a front end can read of the playground.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Annotations, Catalog, Clock, Debugging, Framing, Inspection, Playground, StepView};
use crate::course::SceneRef;
use crate::course::lesson::{Language, Lesson, Step};
use crate::course::media::Media;
use crate::diagnostic::Diagnostic;
use crate::params::{Camera, Inputs, Pointer};
use crate::preset::Settings;
use crate::scene::Scene;
use crate::sources::Overlay;
use crate::timeline::Timeline;
use crate::trace::Target;

impl Playground {
    /// Where the open scene's files are.
    pub fn place(&self) -> &SceneRef {
        &self.place
    }

    /// The open scene as it last built.
    pub fn scene(&self) -> Option<&Arc<Scene>> {
        self.open.scene.as_ref()
    }

    /// Whether there is a program to draw it with.
    pub fn is_running(&self) -> bool {
        self.open.is_running
    }

    /// Whether the first build of the open scene has yet to end.
    pub fn is_opening(&self) -> bool {
        !self.open.is_running && self.open.build_error.is_none()
    }

    /// Whether a build has been running for long enough to say so.
    pub fn is_building(&self) -> bool {
        self.open.building.is_some_and(|(_, shows)| shows)
    }

    /// Whether the picture is still behind the clock after a jump.
    pub fn is_catching_up(&self) -> bool {
        self.open.frames.is_catching_up
    }

    /// The stored files that the last build read, whether or not it succeeded. Overlaid ones are not among them.
    pub fn build_inputs(&self) -> &[(PathBuf, Arc<[u8]>)] {
        &self.open.inputs
    }

    pub fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    pub fn build_time(&self) -> Option<Duration> {
        self.open.build_time
    }

    /// Errors first.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn catalog(&self) -> &Catalog {
        &self.open.catalog
    }

    pub fn preset_name(&self) -> Option<&str> {
        self.open.tweaks.preset.as_deref()
    }

    /// The preset and the user's changes together. In a replay, the values are those of the clock's time. What
    /// keyframes and blends make of them is in [`Self::inputs`].
    pub fn settings(&self) -> &Settings {
        self.open.frames.replayed.as_ref().unwrap_or(&self.open.settings)
    }

    /// What an export starts from: the latest settings, and what led up to them as going back would show it.
    pub fn recording(&self) -> (Settings, Timeline) {
        let mut timeline = self.timeline().clone();
        timeline.hold_unplayed_values(&self.open.settings.values);
        (self.open.settings.clone(), timeline)
    }

    /// What the current preset alone sets.
    pub fn preset_settings(&self) -> &Settings {
        &self.open.preset_settings
    }

    pub fn tweaks(&self) -> &super::Tweaks {
        &self.open.tweaks
    }

    pub fn is_modified(&self) -> bool {
        let (Settings { values, camera, render_scale, samples, animation }, preset) =
            (self.settings(), &self.open.preset_settings);
        (values, camera, render_scale, samples)
            != (&preset.values, &preset.camera, &preset.render_scale, &preset.samples)
            || animation.keyframes != preset.animation.keyframes
    }

    pub fn can_undo(&self) -> bool {
        !self.open.history.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.open.history.redo.is_empty()
    }

    /// At the clock's time.
    pub fn camera(&self) -> Camera {
        let set = self.open.animator.camera(self.clock.time).or(self.open.settings.camera);
        set.or(self.scene().map(|scene| scene.plan.camera)).unwrap_or_default()
    }

    /// Of the picture on show: the one that is set, or else the one that was chosen to keep up the frame rate.
    pub fn render_scale(&self) -> f32 {
        self.open.settings.render_scale.or(self.open.frames.shown_scale).unwrap_or(1.0)
    }

    /// Whether the picture on show was drawn no smaller than was asked for.
    pub fn is_sharp(&self) -> bool {
        self.open.frames.shown_scale.is_none_or(|scale| scale == 1.0)
    }

    /// Whether it is sharp and of the clock's time, and so fit to be saved.
    pub fn is_final(&self) -> bool {
        self.is_sharp() && !self.is_catching_up()
    }

    /// As the user chose it.
    pub fn chosen_framing(&self) -> Framing {
        self.framing
    }

    /// That, or the size that is held for the sake of the scene's state.
    pub fn framing(&self) -> Framing {
        self.open.frames.held_size.map_or(self.framing, Framing::Size)
    }

    /// Of the picture, in pixels, before any render scale.
    pub fn unscaled_size(&self) -> [u32; 2] {
        self.framing().size(self.open.frames.room)
    }

    pub fn timeline(&self) -> &Timeline {
        &self.open.frames.timeline
    }

    /// Whether the clock is within what was recorded, so that the pointer and the values are those of then.
    pub fn is_replaying(&self) -> bool {
        self.timeline().is_past(self.clock.time)
    }

    pub fn inspection(&self) -> &Inspection {
        &self.open.inspection
    }

    pub fn traced(&self) -> Option<&Target> {
        self.debugging()?.target.as_ref()
    }

    /// None while the debugger is closed.
    pub fn debugging(&self) -> Option<&Debugging> {
        self.open.debugging.as_ref()
    }

    /// What the teacher has drawn since the step started, and points at.
    pub fn annotations(&self) -> &Annotations {
        &self.open.annotations
    }

    /// Of the step that was last started.
    pub fn step_view(&self) -> &StepView {
        &self.open.step_view
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    pub fn pointer(&self) -> Pointer {
        self.controls.pointer
    }

    /// What the picture is drawn from.
    pub fn inputs(&self) -> Inputs<'_> {
        let last = self.open.frames.last.as_ref().map(|(request, _)| request);
        Inputs {
            values: self.open.animated.as_ref().unwrap_or(&self.settings().values),
            sound: self.sound(),
            frame: self.open.frames.count,
            camera: self.camera(),
            time: self.clock.time,
            delta_time: self.clock.delta,
            size: last.map_or([1, 1], |request| request.size),
            controls: last.filter(|_| self.is_replaying()).map_or(self.controls, |request| request.controls),
        }
    }

    pub fn language(&self) -> Language {
        self.language
    }

    /// In the other language while it is at a step that only that one has.
    pub fn lesson(&self) -> Option<&Lesson> {
        self.open.step.and_then(|index| self.lesson_with_step(index)).or(self.open.catalog.lesson(self.language))
    }

    /// The lesson's images and formulas.
    pub fn media(&self) -> Option<&Media> {
        self.open.catalog.media(self.language)
    }

    /// The current step with its index; none before the lesson has been started.
    pub fn step(&self) -> Option<(usize, &Step)> {
        let steps = &self.lesson()?.steps;
        let index = self.open.step?.min(steps.len().checked_sub(1)?);
        Some((index, &steps[index]))
    }

    /// Goes up with every change but the passing of time.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Goes up whenever a lesson step starts, or starts again.
    pub fn steps_started(&self) -> u64 {
        self.steps_started
    }
}
