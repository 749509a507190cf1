//! What the teacher shows, and making a playground show the same.

use std::path::Path;

use serde::Deserialize;

use crate::animation::Animation;
use crate::course::SceneRef;
use crate::params::Controls;
use crate::playground::{Annotate, Annotations, Command, Debugging, Tweaks};
use crate::preset::Settings;
use crate::protocol::{ClockState, Files, Pen, SceneState, StepState, View};
use crate::runtime::Runtime;

/// How far the clock may stray from the teacher's, in seconds.
const CLOCK_SLACK: f64 = 0.1;
/// Going back replays a simulation, so one may run further ahead.
const SIMULATION_SLACK: f64 = 0.5;

/// The sections of the state that a follower reads.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Teacher {
    pub scene: SceneState,
    pub files: Files,
    pub remote_files: Files,
    pub clock: ClockState,
    pub size: Option<[u32; 2]>,
    pen: Pen,
    view: View,
    pub debugging: Option<Debugging>,
    preset: Option<String>,
    settings: Settings,
    animation: Animation,
    pointer: Option<Controls>,
    step: Option<StepState>,
}

#[derive(Default)]
pub struct Copier {
    /// The step and the clock that the playground was last given, and its count of frames then.
    given: Option<(Option<StepState>, ClockState, u64)>,
    /// Given only when it changes, so that the student may look into something else meanwhile.
    view: Option<(View, Option<Debugging>)>,
    /// Whether the playground holds the teacher's strokes or pointer.
    has_marks: bool,
    holds_keys: bool,
    /// Asking again would start its build again.
    asked_entry: Option<String>,
}

impl Copier {
    /// `now` is in the server's seconds. What the playground refuses must not stop the rest.
    pub fn copy(&mut self, teacher: &Teacher, shader: &Path, now: f64, runtime: &mut Runtime) {
        if runtime.place().shader != shader {
            _ = runtime.apply(Command::Open(SceneRef::of_file(shader)));
            *self = Self::default();
        }
        let index = teacher.step.map(|step| step.index);
        let is_new_step = self.given.is_none_or(|(step, ..)| step != teacher.step);
        let has_started = (is_new_step || runtime.step().map(|(index, _)| index) != index)
            && runtime.apply(index.map_or(Command::LeaveLesson, Command::LessonStep)).is_ok();
        let blended_at = runtime.animation().blended_at();
        let was_still = !runtime.is_animated();
        teacher.give_settings(runtime);
        // The clock of a still scene is left to stray.
        let starts_moving = was_still && (runtime.is_animated() || runtime.animation().blended_at() != blended_at);
        if has_started {
            self.view = None;
        }
        self.copy_marks(teacher, runtime);

        let choices = runtime.scene().map(|scene| scene.entry_choices.as_slice()).unwrap_or_default();
        let is_other = |entry: &String| choices.iter().skip(1).any(|choice| choice == entry);
        if let Some(entry) = teacher.scene.entry.clone().filter(is_other)
            && self.asked_entry.replace(entry.clone()).is_none_or(|asked| asked != entry)
        {
            _ = runtime.apply(Command::UseEntry(entry));
        }
        _ = teacher.pointer.map(|controls| runtime.apply(Command::Controls(Box::new(controls))));
        self.holds_keys = teacher.pointer.is_some_and(|controls| !controls.keys.is_empty());

        // A running clock can be read only just after a picture.
        let is_due =
            |(_, clock, frames)| clock != teacher.clock || (frames != runtime.frames() && !runtime.is_catching_up());
        if has_started
            || starts_moving
            || runtime.clock().playing != teacher.clock.playing
            || self.given.is_none_or(is_due)
        {
            set_clock(runtime, teacher.clock.playing, teacher.clock.time_at(now));
        }
        self.given = Some((teacher.step, teacher.clock, runtime.frames()));
    }

    /// For a student who has broken away: the teacher's strokes go, and the keys that the teacher held are let go.
    pub fn clear_marks(&mut self, runtime: &mut Runtime) {
        if std::mem::take(&mut self.holds_keys) {
            _ = runtime.apply(Command::Keys(Default::default()));
        }
        if std::mem::take(&mut self.has_marks) {
            _ = runtime.apply(Command::Annotate(Annotate::Replace(Annotations::default())));
        }
    }

    fn copy_marks(&mut self, teacher: &Teacher, runtime: &mut Runtime) {
        if self.view.as_ref().is_none_or(|(view, debugging)| (view, debugging) != (&teacher.view, &teacher.debugging)) {
            _ = runtime.apply(teacher.view.command(runtime));
            if runtime.debugging() != teacher.debugging.as_ref() {
                _ = runtime.apply(Command::Debug(teacher.debugging.clone()));
            }
            // The files of the wipe's other side may still be on their way.
            let is_whole = View::of(runtime.inspection()) == teacher.view;
            self.view = is_whole.then(|| (teacher.view.clone(), teacher.debugging.clone()));
        }
        let annotations = Annotations::from(&teacher.pen);
        self.has_marks = annotations != Annotations::default();
        if *runtime.annotations() != annotations {
            _ = runtime.apply(Command::Annotate(Annotate::Replace(annotations)));
        }
    }
}

impl Teacher {
    /// Over the teacher's preset, so that its name shows; and whole, so that its file need not have arrived.
    fn give_settings(&self, runtime: &mut Runtime) {
        let settings = Settings { animation: self.animation.clone(), ..self.settings.clone() };
        let is_same = (runtime.preset_name(), runtime.settings()) == (self.preset.as_deref(), &settings);
        if is_same || settings.check().is_err() {
            return;
        }
        let tweaks = Tweaks { preset: self.preset.clone(), ..Tweaks::replacing(runtime.preset_settings(), settings) };
        if *runtime.tweaks() != tweaks {
            _ = runtime.apply(Command::StartWith(Box::new(tweaks)));
        }
    }
}

fn set_clock(runtime: &mut Runtime, playing: bool, time: f64) {
    if runtime.clock().playing != playing {
        _ = runtime.apply(Command::Play(playing));
    }
    let allowed = match runtime.scene() {
        _ if !playing => 0.0..=0.0,
        // Where nothing moves, a seek would only ask for another picture.
        Some(_) if !runtime.is_animated() && !runtime.animation().moves_after(time) => return,
        Some(scene) if scene.plan.has_ticks() || scene.has_feedback() => -CLOCK_SLACK..=SIMULATION_SLACK,
        _ => -CLOCK_SLACK..=CLOCK_SLACK,
    };
    if !allowed.contains(&(runtime.clock().time - time)) {
        _ = runtime.apply(Command::Seek(time));
    }
}
