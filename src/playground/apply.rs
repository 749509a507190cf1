//! What each command does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::tweaks::Tweaks;
use super::{Command, Playground};
use crate::course::Course;
use crate::course::lesson::Direction;
use crate::diagnostic::Diagnostic;
use crate::params::{Feed, TICKS_PER_SECOND};
use crate::preset::{check_render_scale, check_samples};
use crate::scene::Scene;
use crate::sources::{self, fold};

impl Playground {
    /// A command that fails changes nothing. One that replaces or deletes a preset may return the backup it left.
    pub fn apply(&mut self, command: Command) -> Result<Option<PathBuf>, Diagnostic> {
        let mut backup = None;
        match command {
            Command::Open(scene) if scene == self.place => {}
            Command::Open(scene) => self.open_scene(scene),
            Command::UseEntry(entry) => {
                self.open.load.entry = Some(entry);
                self.request_build();
            }
            Command::UseImage(path) => {
                self.open.load.image = Some(path);
                self.request_build();
            }
            Command::Overlay(path, text) => {
                let extension = sources::extension(&path);
                match text {
                    Some(text) => self.overlay.insert(path, text),
                    None => self.overlay.remove(&path),
                };
                if matches!(extension.as_str(), "md" | "ron") {
                    self.read_shelf();
                }
                if extension != "md" {
                    self.request_build();
                }
            }
            Command::CopyCourse(folder) => self.copy_course(&folder)?,

            Command::Set(path, numbers) => {
                let values = self.built_scene()?.fields.assign(&path, &numbers)?;
                self.tweak(Some(&path), |tweaks| {
                    tweaks.values.extend(values.into_iter().map(|(path, value)| (path, Some(value))))
                });
            }
            Command::Reset(path) => {
                let scene = self.built_scene()?;
                let fields = &scene.fields.all[scene.fields.find(&path)?.fields.clone()];
                let set: Vec<_> =
                    fields.iter().filter(|field| self.settings().values.contains_key(&field.path)).collect();
                self.tweak(None, |tweaks| tweaks.values.extend(set.iter().map(|field| (field.path.clone(), None))));
            }
            Command::Adopt(settings) => {
                settings.check().map_err(Diagnostic::error)?;
                self.tweak(Some("all settings"), |tweaks| *tweaks = settings.into());
            }
            Command::StartWith(start) => {
                self.store.assume(&self.place, &start);
                self.tweak(None, |tweaks| *tweaks = *start);
            }
            Command::Camera(camera) => {
                self.open.tweaks.camera =
                    camera.map(|camera| camera.checked()).transpose().map_err(Diagnostic::error)?;
            }
            Command::RenderScale(scale) => {
                check_render_scale(scale).map_err(Diagnostic::error)?;
                self.tweak(Some("render scale"), |tweaks| tweaks.render_scale = Some(scale));
            }
            Command::Samples(samples) => {
                check_samples(samples).map_err(Diagnostic::error)?;
                self.tweak(None, |tweaks| tweaks.samples = Some(samples));
            }
            Command::Undo | Command::Redo => {
                self.open.history.step(&mut self.open.tweaks, command == Command::Undo);
                self.reread();
            }

            Command::UsePreset(name) => {
                let name = name.map(|name| self.usable_preset(&name)).transpose()?;
                self.tweak(None, |tweaks| *tweaks = Tweaks::of_preset(name));
            }
            Command::SavePreset(name) => backup = self.save_preset(name.trim())?,
            Command::RenamePreset { from, to } => self.rename_preset(&from, to.trim())?,
            Command::DeletePreset(name) => {
                backup = Some(self.place.presets.delete(&name)?);
                if self.preset_name() == Some(&name) {
                    // The picture stays, as unsaved changes.
                    self.open.tweaks = self.settings().clone().into();
                }
                self.read_shelf();
            }

            Command::Play(playing) => self.clock.play(playing),
            Command::Seek(time) => self.seek(time),
            Command::StepTicks(ticks) => {
                self.clock.play(false);
                self.seek((self.inputs().tick() as f64 + f64::from(ticks)) / TICKS_PER_SECOND);
            }
            Command::Pointer(pointer) if pointer == self.pointer => return Ok(None),
            Command::Pointer(pointer) => {
                self.pointer = pointer;
                self.is_stale |= self.follows_pointer() || self.rival().is_some_and(Self::follows_pointer);
            }

            Command::Inspect(inspection) => {
                self.inspect(*inspection);
                return Ok(None);
            }

            Command::Language(language) => {
                self.language = language;
                self.reread();
            }
            Command::LessonStep(index) => self.start_step(index)?,
            Command::NextStep => self.walk(true)?,
            Command::PreviousStep => self.walk(false)?,
        }
        self.settle();
        Ok(backup)
    }

    pub(super) fn follows_pointer(&self) -> bool {
        self.scene().is_some_and(|scene| scene.is_fed(&self.settings().values, Feed::follows_pointer))
    }

    fn built_scene(&self) -> Result<Arc<Scene>, Diagnostic> {
        self.scene().cloned().ok_or_else(|| Diagnostic::error(format!("`{}` has not built yet", self.place.name)))
    }

    fn tweak(&mut self, dragged: Option<&str>, change: impl FnOnce(&mut Tweaks)) {
        let before = self.open.tweaks.clone();
        change(&mut self.open.tweaks);
        let is_other_preset = before.preset != self.open.tweaks.preset;
        if before != self.open.tweaks {
            self.open.history.record(before, dragged);
        }
        if is_other_preset {
            self.reread();
        }
    }

    fn seek(&mut self, time: f64) {
        self.clock.seek(time);
        self.is_stale = true;
    }

    /// The preset's name as the shelf spells it.
    fn usable_preset(&self, name: &str) -> Result<String, Diagnostic> {
        let presets = &self.shelf().presets;
        match presets.get_key_value(name).or_else(|| presets.iter().find(|(known, _)| fold(known) == fold(name))) {
            Some((name, parsed)) => parsed.as_ref().map(|_| name.clone()).map_err(Clone::clone),
            None => Err(Diagnostic::error(format!("there is no preset `{name}`")).suggest(name, presets.keys())),
        }
    }

    fn save_preset(&mut self, name: &str) -> Result<Option<PathBuf>, Diagnostic> {
        let scene = self.built_scene()?;
        let overwrite = self.preset_name() == Some(name);
        if overwrite {
            // Whatever another window has just saved stays, wherever this one has changed nothing.
            self.read_shelf();
        }
        let backup = self.place.presets.save(name, self.settings(), &scene.fields, overwrite)?;
        self.read_shelf();
        self.open.tweaks = Tweaks::of_preset(Some(self.usable_preset(name)?));
        self.reread();
        Ok(backup)
    }

    fn rename_preset(&mut self, from: &str, to: &str) -> Result<(), Diagnostic> {
        self.place.presets.rename(from, to)?;
        let open = &mut self.open;
        for tweaks in open.history.undo.iter_mut().chain(&mut open.history.redo).chain([&mut open.tweaks]) {
            if tweaks.preset.as_deref() == Some(from) {
                tweaks.preset = Some(to.to_owned());
            }
        }
        self.read_shelf();
        Ok(())
    }

    fn copy_course(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        let course = self.place.course.clone().unwrap_or_else(Course::embedded);
        let copy = course.copy_to(folder)?;
        let moved =
            |path: PathBuf| path.strip_prefix(&course.root).map(|inside| copy.root.join(inside)).unwrap_or(path);
        self.overlay = std::mem::take(&mut self.overlay).into_iter().map(|(path, text)| (moved(path), text)).collect();
        let scene = copy.scene(if self.place.course.is_some() { &self.place.name } else { "starter" });
        let (step, time) = (self.open.step, self.clock.time);
        self.store.save(&scene, &self.open.tweaks);
        self.open_scene(scene);
        self.open.step = step;
        self.seek(time);
        Ok(())
    }

    fn start_step(&mut self, index: usize) -> Result<(), Diagnostic> {
        let step = self.lesson().and_then(|lesson| lesson.steps.get(index)).cloned();
        let step = step.ok_or_else(|| {
            Diagnostic::error(format!("`{}` has no step {}", self.place.name, index.saturating_add(1)))
        })?;
        let (mut preset, mut time) = (None, None);
        for direction in step.directions() {
            match direction {
                // A missing one is among the lesson's problems, and must not stop the class.
                Direction::Preset(name) => preset = self.usable_preset(name).ok(),
                Direction::Time(seconds) => time = Some(*seconds),
                _ => {}
            }
        }
        self.tweak(None, |tweaks| *tweaks = Tweaks::of_preset(preset));
        self.clock.play(time.is_none());
        self.seek(time.unwrap_or(self.clock.time));
        self.open.step = Some(index);
        self.steps_started += 1;
        Ok(())
    }

    /// At either end of the course, nothing happens.
    fn walk(&mut self, forward: bool) -> Result<(), Diagnostic> {
        let steps = self.lesson().map_or(0, |lesson| lesson.steps.len());
        let next = match self.step() {
            Some((index, _)) => index.checked_add_signed(if forward { 1 } else { -1 }),
            None => forward.then_some(0),
        };
        if let Some(index) = next.filter(|&index| index < steps) {
            return self.start_step(index);
        }
        let Some(scene) = (if forward { &self.shelf().next_lesson } else { &self.shelf().previous_lesson }).clone()
        else {
            return Ok(());
        };
        self.open_scene(scene);
        let last = self.lesson().map_or(0, |lesson| lesson.steps.len().saturating_sub(1));
        self.start_step(if forward { 0 } else { last })
    }
}
