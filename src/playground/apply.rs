//! What each command does.

use std::sync::Arc;
use std::time::Duration;

use super::{AfterCatalog, Command, Effect, Playground, Tweaks};
use crate::course::Course;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::params::{TICKS_PER_SECOND, tick_at};
use crate::preset::{check_render_scale, check_samples};
use crate::scene::Scene;
use crate::sources::fold;

impl Playground {
    /// A command that fails changes nothing.
    pub fn apply(&mut self, command: Command, now: Duration) -> Result<(), Diagnostic> {
        self.now = now;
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
            Command::UseSound(source) => self.use_sound(source),
            Command::Overlay(path, text) => {
                let (is_lesson, is_ron) = (FileKind::Lesson.matches(&path), FileKind::Ron.matches(&path));
                match text {
                    Some(text) => self.overlay.insert(path, text),
                    None => self.overlay.remove(&path),
                };
                if is_lesson || is_ron {
                    self.read_catalog();
                }
                if !is_lesson {
                    self.request_build();
                    self.resume_after_loss();
                }
            }
            Command::CopyCourse(folder) => {
                let course = self.place.course.clone().unwrap_or_else(Course::embedded);
                self.effects.push_back(Effect::CopyCourse(course, folder));
            }

            Command::Set(path, numbers) => {
                let values = self.built_scene()?.fields.assign(&path, &numbers)?;
                self.tweak(Some(&path), |tweaks| {
                    tweaks.values.extend(values.iter().map(|(path, value)| (path.clone(), Some(value.clone()))))
                });
                self.overrule_blends(|blend| blend.values.extend(values.clone()));
                self.overrule_replay(|path| values.contains_key(path));
            }
            Command::Reset(path) => {
                let scene = self.built_scene()?;
                let fields = &scene.fields.all[scene.fields.find(&path)?.fields.clone()];
                let set: Vec<_> =
                    fields.iter().filter(|field| self.open.settings.values.contains_key(&field.path)).collect();
                self.tweak(None, |tweaks| tweaks.values.extend(set.iter().map(|field| (field.path.clone(), None))));
                self.overrule_blends(|blend| fields.iter().for_each(|field| drop(blend.values.remove(&field.path))));
                self.overrule_replay(|path| fields.iter().any(|field| field.path == path));
            }
            Command::Adopt(settings) => {
                settings.check().map_err(Diagnostic::error)?;
                self.tweak(Some("all settings"), |tweaks| *tweaks = settings.into());
                self.overrule_replay(|_| true);
            }
            Command::StartWith(start) => {
                self.open.kept_tweaks = start.lasting();
                self.effects.push_back(Effect::AssumeTweaks(start.lasting()));
                self.tweak(None, |tweaks| *tweaks = *start);
            }
            Command::Camera(camera) => {
                self.open.tweaks.camera =
                    camera.map(|camera| camera.checked()).transpose().map_err(Diagnostic::error)?;
                self.overrule_blends(|blend| blend.camera = camera);
            }
            Command::RenderScale(scale) => {
                scale.into_iter().try_for_each(check_render_scale).map_err(Diagnostic::error)?;
                self.tweak(Some("render scale"), |tweaks| tweaks.render_scale = scale);
            }
            Command::Samples(samples) => {
                check_samples(samples).map_err(Diagnostic::error)?;
                self.tweak(None, |tweaks| tweaks.samples = Some(samples));
            }
            Command::Keyframe(edit) => self.edit_keyframes(edit)?,
            Command::Undo | Command::Redo => {
                self.open.history.step(&mut self.open.tweaks, command == Command::Undo);
                self.reread();
            }

            Command::UsePreset(name) => {
                let name = name.map(|name| self.usable_preset(&name)).transpose()?;
                let is_other = name != self.open.tweaks.preset;
                self.tweak(None, |tweaks| *tweaks = Tweaks::of_preset(name));
                self.overrule_replay(|_| true);
                // Its keyframes may be long past.
                if is_other && self.clock.playing && !self.keyframes().tracks.is_empty() {
                    self.seek(0.0);
                }
            }
            Command::Blend { preset, seconds } => self.blend_into(preset, seconds)?,
            Command::SavePreset(name) => {
                self.built_scene()?;
                match name.trim().to_owned() {
                    // Whatever another window has just saved stays, wherever this one has changed nothing.
                    name if self.preset_name() == Some(&name) => self.after_catalog(AfterCatalog::SavePreset(name)),
                    name => self.save_preset(name, false),
                }
            }
            Command::RenamePreset { from, to } => {
                self.effects.push_back(Effect::RenamePreset { from, to: to.trim().to_owned() })
            }
            Command::DeletePreset(name) => self.effects.push_back(Effect::DeletePreset(name)),

            Command::Play(playing) => {
                self.clock.play(now, playing);
                if playing {
                    self.resume_after_loss();
                }
            }
            Command::Seek(time) => self.seek(time),
            Command::Restart => self.restart(),
            Command::Scrub(time) => self.scrub(time),
            Command::StepTicks(ticks) => {
                self.clock.play(now, false);
                self.scrub((tick_at(self.clock.time) as f64 + f64::from(ticks)) / TICKS_PER_SECOND);
            }
            Command::Pointer(pointer) if pointer == self.controls.pointer => return Ok(()),
            Command::Pointer(pointer) => self.control(self.controls.with_pointer(pointer)),
            Command::Wheel(notches) => self.control(self.controls.with_wheel_turned(notches)),
            Command::Keys(keys) => self.control(self.controls.with_keys(keys)),
            Command::Controls(controls) if *controls == self.controls => return Ok(()),
            Command::Controls(controls) => self.control(*controls),
            Command::ForgetRecording => self.forget_recording(),

            Command::Frame(framing) => {
                self.framing = framing.checked()?;
                self.refit();
            }
            Command::Refit => self.refit(),
            Command::DrawSharp => self.draw_sharp(),

            Command::Inspect(inspection) => {
                self.open.inspection = *inspection;
                self.follow_scale();
                return Ok(());
            }
            Command::Annotate(change) => {
                self.open.annotations.apply(change);
                self.revision += 1;
                return Ok(());
            }
            Command::Trace(None) => self.open.debugging = None,
            Command::Trace(target) => self.open.debugging.get_or_insert_default().target = target,
            Command::Debug(debugging) => self.open.debugging = debugging,

            Command::Language(language) => self.language = language,
            Command::LessonStep(index) => self.start_step(index)?,
            Command::LeaveLesson => self.leave_lesson(),
            Command::NextStep => self.walk(true)?,
            Command::PreviousStep => self.walk(false)?,
            Command::ShortPath(is_short) => self.walks_short_path = is_short,

            Command::Answer(id, text) => {
                self.change_attempt(id, |attempt| attempt.text = Some(text));
                self.resume_after_loss();
            }
            Command::NextHint => {
                if let Some((task, (_, step))) = self.task().zip(self.step()) {
                    let most = step.hints.len();
                    self.change_attempt(task.id.clone(), |attempt| {
                        attempt.hints = most.min(attempt.hints.saturating_add(1))
                    });
                }
            }
            Command::OfferSolutions(offers) => self.offers_solutions = offers,
        }
        // A scene that has just been opened settles when its tweaks and presets have been read.
        if self.open.requested.is_some() {
            self.settle();
        }
        Ok(())
    }

    pub(super) fn built_scene(&self) -> Result<Arc<Scene>, Diagnostic> {
        self.scene().cloned().ok_or_else(|| Diagnostic::error(format!("`{}` has not built yet", self.place.name)))
    }

    pub(super) fn tweak(&mut self, dragged: Option<&str>, change: impl FnOnce(&mut Tweaks)) {
        let before = self.open.tweaks.clone();
        change(&mut self.open.tweaks);
        let is_other_preset = before.preset != self.open.tweaks.preset;
        if before != self.open.tweaks {
            self.open.history.record(before, dragged, self.now);
        }
        if is_other_preset {
            self.open.awaited_blend = None;
            self.reread();
        }
    }

    /// The preset's name as the catalog spells it.
    pub fn usable_preset(&self, name: &str) -> Result<String, Diagnostic> {
        let presets = &self.catalog().presets;
        match presets.get_key_value(name).or_else(|| presets.iter().find(|(known, _)| fold(known) == fold(name))) {
            Some((name, parsed)) => parsed.as_ref().map(|_| name.clone()).map_err(Clone::clone),
            None => Err(Diagnostic::error(format!("there is no preset `{name}`")).suggest(name, presets.keys())),
        }
    }

    pub(super) fn save_preset(&mut self, name: String, overwrite: bool) {
        let (mut settings, scene) = (self.settings().clone(), self.scene().cloned());
        settings.values.retain(|path, _| !self.open.former_paths.contains(path));
        self.effects.extend(scene.map(|scene| Effect::SavePreset { name, settings, scene, overwrite }));
    }
}
