//! Commands and events in; state and effects out. It has no thread, file, clock or device.
//!
//! A [`crate::runtime::Runtime`] carries out the effects, and draws what [`Playground::next_frame`] asks for. Wherever
//! `now` is passed, it is the time since any fixed moment.

mod after_catalog;
mod animating;
mod annotations;
mod apply;
mod auto_scale;
mod catalog;
mod clock;
mod command;
mod controls;
mod debugging;
mod effect;
mod frames;
mod framing;
mod inspection;
mod replay;
mod sound;
mod state;
mod step;
mod tasks;
mod tweaks;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use self::after_catalog::AfterCatalog;
pub use self::animating::KeyframeEdit;
pub use self::annotations::{Annotate, Annotations, Ink, Spot, Stroke};
pub use self::catalog::Catalog;
pub use self::clock::Clock;
pub use self::command::Command;
pub use self::debugging::Debugging;
pub use self::effect::{Build, BuildRequest, Effect, Event, Outcome};
use self::frames::Frames;
pub use self::framing::Framing;
pub use self::inspection::{AfterPass, Comparison, Inspection, Shown};
use self::sound::Hearing;
pub use self::sound::{SoundRequest, SoundSource};
pub use self::step::{InspectorTab, StepView};
use self::tasks::OpenTask;
use self::tweaks::History;
pub use self::tweaks::Tweaks;
use crate::animation::Animator;
pub use crate::animation::MAX_TIME;
use crate::course::SceneRef;
use crate::course::lesson::Language;
use crate::diagnostic::Diagnostic;
use crate::jobs::Turn;
use crate::params::{Controls, Pointer, Values};
use crate::preset::{Preset, Settings};
use crate::scene::{LoadOptions, Scene};
use crate::sources::Overlay;
use crate::task::{Attempts, Verdict};

/// A build that takes longer is said to be running. An error may be held back for half of this.
const SLOW_BUILD: Duration = Duration::from_millis(300);

pub struct Playground {
    place: SceneRef,
    open: Open,
    overlay: Overlay,
    language: Language,
    walks_short_path: bool,
    /// At the tasks of the open scene's course.
    attempts: Attempts,
    offers_solutions: bool,
    now: Duration,
    clock: Clock,
    hearing: Hearing,
    controls: Controls,
    framing: Framing,
    /// The GPU's time for a moving frame, above which the render scale is lowered; none if it never is.
    frame_budget: Option<Duration>,
    diagnostics: Vec<Diagnostic>,
    /// Counters: see the methods of the same names.
    revision: u64,
    steps_started: u64,
    opening: Turn,
    build: Turn,
    effects: VecDeque<Effect>,
    /// What goes on once the catalog has been read.
    next: Option<AfterCatalog>,
}

/// What belongs to the open scene, and goes when another opens.
#[derive(Default)]
struct Open {
    load: LoadOptions,
    /// The samples and overrides that a build was last asked for with.
    requested: Option<(Option<u32>, Values)>,
    /// Since when a build has been running, and whether that shows yet.
    building: Option<(Duration, bool)>,
    scene: Option<Arc<Scene>>,
    /// Whether there is a program to draw it with.
    is_running: bool,
    inputs: Vec<(PathBuf, Arc<[u8]>)>,
    build_time: Option<Duration>,
    build_error: Option<Diagnostic>,
    catalog: Catalog,
    /// The current preset as it last parsed, what it sets, and what is wrong with it.
    preset: Option<Preset>,
    preset_settings: Settings,
    preset_problems: Vec<Diagnostic>,
    tweaks: Tweaks,
    /// As they were last loaded or sent to be kept.
    kept_tweaks: Tweaks,
    /// The paths that renamed fields had. Their tweaks stay in case they return, but go into no preset.
    former_paths: BTreeSet<String>,
    history: History,
    settings: Settings,
    animator: Animator,
    /// The values at the clock's time, while the animator moves any.
    animated: Option<Values>,
    /// The preset that the step blends from, and for how many seconds, until there are fields to read it with.
    awaited_blend: Option<(Option<String>, f64)>,
    step: Option<usize>,
    /// By which the step is found again when a lesson has been edited.
    step_titles: BTreeMap<Language, String>,
    step_view: StepView,
    task: Option<OpenTask>,
    inspection: Inspection,
    annotations: Annotations,
    debugging: Option<Debugging>,
    frames: Frames,
}

impl Open {
    /// Also those that undo and redo lead to.
    fn all_tweaks(&mut self) -> impl Iterator<Item = &mut Tweaks> {
        self.history.undo.iter_mut().chain(&mut self.history.redo).chain([&mut self.tweaks])
    }
}

impl Playground {
    pub fn new(scene: SceneRef, language: Language, frame_budget: Option<Duration>) -> Self {
        let mut playground = Self {
            place: scene.clone(),
            open: Open::default(),
            overlay: Overlay::new(),
            language,
            walks_short_path: false,
            attempts: Attempts::new(),
            offers_solutions: true,
            now: Duration::ZERO,
            clock: Clock::new(Duration::ZERO),
            hearing: Hearing::default(),
            controls: Controls::default(),
            framing: Framing::default(),
            frame_budget,
            diagnostics: Vec::new(),
            revision: 0,
            steps_started: 0,
            opening: Turn::default(),
            build: Turn::default(),
            effects: VecDeque::new(),
            next: None,
        };
        playground.open_scene(scene);
        playground
    }

    /// What to do next. Take them all after each command and event.
    pub fn take_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front()
    }

    /// When [`Event::Deadline`] is next due.
    pub fn deadline(&self) -> Option<Duration> {
        let slow_build = self.open.building.filter(|(_, shows)| !shows).map(|(since, _)| since + SLOW_BUILD);
        slow_build.into_iter().chain(self.frame_deadline()).min()
    }

    pub fn handle(&mut self, event: Event, now: Duration) {
        self.now = now;
        match event {
            Event::Opened(tweaks) => {
                (self.open.kept_tweaks, self.open.tweaks) = (tweaks.clone(), tweaks);
                self.read_catalog();
            }
            Event::Attempts(attempts) => {
                self.attempts = attempts;
                if self.open.requested.is_some() {
                    self.settle();
                }
            }
            Event::Sound(result) => {
                self.take_sound(result);
                self.publish();
            }
            Event::Judged(verdict) => self.take_verdict(verdict),
            Event::Catalog(catalog) => self.take_catalog(*catalog),
            Event::Building => drop(self.open.building.get_or_insert((now, false))),
            Event::Loaded(_) if self.open.is_running => {}
            Event::Loaded(scene) => {
                self.open.scene = Some(scene);
                self.reread();
            }
            Event::Built(build) => self.take_build(build),
            Event::PresetSaved(name) => self.after_catalog(AfterCatalog::UseSavedPreset(name)),
            Event::PresetRenamed { from, to } => {
                let all = self.open.all_tweaks();
                all.filter(|tweaks| tweaks.preset.as_ref() == Some(&from)).for_each(|t| t.preset = Some(to.clone()));
                self.read_catalog();
            }
            Event::PresetDeleted(name) => {
                if self.preset_name() == Some(&name) {
                    // The picture stays, as unsaved changes.
                    self.open.tweaks = self.settings().clone().into();
                }
                self.read_catalog();
            }
            Event::CourseCopied(course, copy, scene) => {
                let moved =
                    |path: PathBuf| path.strip_prefix(&course.root).map(|rest| copy.root.join(rest)).unwrap_or(path);
                self.overlay =
                    std::mem::take(&mut self.overlay).into_iter().map(|(path, text)| (moved(path), text)).collect();
                self.next = Some(AfterCatalog::Resume(self.open.step, self.clock.time, self.open.tweaks.clone()));
                self.open_scene(scene);
            }
            Event::Drawn(outcome) => self.take_outcome(outcome),
            Event::Counted(count) => self.open.frames.count = count,
            Event::Took(time) => self.take_frame_time(time),
            Event::Stale => self.open.frames.is_stale = true,
            Event::DeviceReplaced => {
                self.opening = self.opening.next();
                self.open.is_running = false;
                self.take_device_loss();
                self.request_build();
            }
            Event::Deadline => {
                if let Some((_, shows)) = self.open.building.as_mut().filter(|(since, _)| now >= *since + SLOW_BUILD) {
                    // It was about text that has changed since.
                    (*shows, self.open.build_error) = (true, None);
                    self.publish();
                }
                self.meet_frame_deadline();
            }
        }
    }

    fn open_scene(&mut self, scene: SceneRef) {
        self.opening = self.opening.next();
        (self.place, self.open) = (scene, Open::default());
        self.controls = Pointer { down: false, ..self.controls.pointer }.into();
        self.clock.seek(self.now, 0.0);
        self.effects.push_back(Effect::Open);
    }

    fn request_build(&mut self) {
        let overrides = self.overrides();
        let (samples, overrides) = self.open.requested.insert((self.open.settings.samples, overrides)).clone();
        self.build = self.build.next();
        let (mut overlay, answer) = (self.overlay.clone(), self.answer().cloned());
        // It is typed text too, whose errors wait for a pause.
        overlay.extend(answer.iter().map(|answer| (answer.file.path.to_path_buf(), answer.file.text.clone())));
        self.effects.push_back(Effect::Build(BuildRequest {
            opening: self.opening.clone(),
            turn: self.build.clone(),
            shader: self.place.shader.clone(),
            overlay,
            load: LoadOptions { answer, ..self.open.load.clone() },
            samples,
            overrides,
        }));
    }

    fn read_catalog(&mut self) {
        self.effects.push_back(Effect::ReadCatalog { at_once: true });
    }

    fn take_build(&mut self, Build { result, took, inputs }: Build) {
        let is_new_code = std::mem::replace(&mut self.open.inputs, inputs) != self.open.inputs;
        (self.open.build_time, self.open.building) = (Some(took), None);
        self.open.build_error = result.as_ref().err().cloned();
        let Ok((scene, overrides)) = result else { return self.publish() };
        let answer = scene.options.answer.clone();
        let before = self.open.scene.replace(scene.clone());
        if let Some(before) = &before {
            let renamed = scene.fields.renamed_since(&before.fields);
            tweaks::follow_renames(self.open.all_tweaks(), &renamed);
            self.open.former_paths.extend(renamed.iter().map(|(old, _)| old.path.clone()));
            self.open.former_paths.retain(|path| scene.fields.get(path).is_none());
        }
        self.reread();
        if is_new_code || answer.is_none() {
            self.check_lessons();
        }
        // What another answer left in a simulation would pass for this one's doing. A new size starts one anew.
        let is_resized = |before: &Scene| before.shader.conventions.screen != scene.shader.conventions.screen;
        if before.is_some_and(|before| before.options.answer != answer || is_resized(&before)) {
            self.open.frames.timeline.revise();
        }
        if !self.open.is_running {
            // Only now can the preset's overrides be told; a first picture without them would be a wrong one.
            self.open.is_running = self.open.requested.as_ref().is_some_and(|(_, wanted)| *wanted == overrides);
            self.clock.seek(self.now, self.clock.time);
        }
        self.take_program(is_new_code);
    }

    /// Works out what follows from the files: the preset against the fields.
    fn reread(&mut self) {
        let open = &mut self.open;
        let stored = open.tweaks.preset.as_ref().and_then(|name| open.catalog.presets.get(name));
        // While its file is broken, the preset goes on as it last was.
        let is_same_file = |last: &Preset, error: &Diagnostic| error.file.as_deref() == Some(&last.file.path);
        open.preset = match stored {
            Some(Err(error)) => open.preset.take().filter(|last| is_same_file(last, error)),
            _ => stored.and_then(|parsed| parsed.clone().ok()),
        };
        (open.preset_settings, open.preset_problems) = match (&open.preset, &open.scene) {
            (Some(preset), Some(scene)) => preset.resolve(scene),
            (Some(preset), None) => (preset.settings_without_values(), Vec::new()),
            (None, _) => Default::default(),
        };
        open.preset_problems.extend(stored.and_then(|parsed| parsed.clone().err()));
        self.start_awaited_blend();
        self.remake_animator();
        self.settle();
    }

    /// Works out what follows from the tweaks.
    fn settle(&mut self) {
        let settings = self.open.tweaks.over(&self.open.preset_settings);
        let before = std::mem::replace(&mut self.open.settings, settings);
        if before != self.open.settings {
            self.remake_animator();
            self.take_settings(&before);
        }
        self.follow_own_sound();
        let (is_other_answer, overrides) = (self.follow_task(), self.overrides());
        let Open { settings, requested, tweaks, kept_tweaks, .. } = &mut self.open;
        let lasting = tweaks.lasting();
        if lasting != *kept_tweaks {
            kept_tweaks.clone_from(&lasting);
            self.effects.push_back(Effect::KeepTweaks(lasting));
        }
        if is_other_answer || *requested != Some((settings.samples, overrides)) {
            self.request_build();
        }
        self.publish();
    }

    fn publish(&mut self) {
        self.follow_replay();
        let open = &self.open;
        let errors = open.build_error.iter().chain(&open.frames.error).cloned().flat_map(Diagnostic::into_all);
        let others = open.scene.iter().flat_map(|scene| &scene.warnings).chain(&open.preset_problems);
        let others = others.chain(open.catalog.lesson_problems(self.language)).chain(&open.catalog.problems);
        let others = others.chain(match self.verdict() {
            Some(Verdict::Error(problem) | Verdict::Unjudged(problem)) => Some(problem),
            _ => None,
        });
        // Only what keeps the picture from following the files is an error here.
        self.diagnostics =
            errors.chain(others.cloned().chain(self.sound_problem()).map(Diagnostic::into_warning)).collect();
        self.revision += 1;
    }
}
