//! Commands in, state out. The window, the server and a follower all drive this same core.
//!
//! A front end calls [`Playground::apply`] for what the user does, [`Playground::update`] when it is woken, and
//! [`Playground::render`] while [`Playground::needs_frame`].

mod apply;
mod clock;
mod command;
mod frame;
mod idle;
mod inspection;
mod loader;
mod shelf;
mod shown;
mod state;
mod timings;
mod tweaks;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::Duration;

pub use self::clock::{Clock, MAX_TIME};
pub use self::command::Command;
use self::frame::Recovery;
use self::inspection::Inspected;
pub use self::inspection::{Inspection, Rival};
use self::loader::{Build, Loader};
pub use self::shelf::Shelf;
use self::shelf::ShelfReader;
pub use self::shown::Shown;
pub use self::timings::Timings;
use self::tweaks::History;
pub use self::tweaks::Tweaks;
use crate::course::SceneRef;
use crate::course::lesson::Language;
use crate::diagnostic::Diagnostic;
use crate::gpu::{BuildOptions, Gpu, Instance, Program, View};
pub use crate::host::Wake;
use crate::jobs::Turn;
use crate::params::Pointer;
use crate::preset::{CLASS_PRESET, Preset, Settings};
use crate::scene::{LoadOptions, Scene};
use crate::sources::{Overlay, Reader};
use crate::state::Store;
use crate::watch::Watched;

enum Event {
    Built(Build),
    /// The same picture from exact pipelines.
    Optimised {
        replaces: Weak<Program>,
        optimised: Arc<Program>,
    },
    /// The idle work for this scene is done.
    Prepared(Weak<Scene>),
    Retry(u64),
    Shelf(u64, Shelf),
}

#[derive(Clone)]
struct Outbox(Sender<Event>, Wake);

impl Outbox {
    fn wake(&self) -> &Wake {
        &self.1
    }

    fn send(&self, event: Event) {
        _ = self.0.send(event);
        self.1();
    }
}

/// What belongs to the open scene, and goes when another opens.
#[derive(Default)]
struct Open {
    load: LoadOptions,
    /// What the loader was last asked for.
    build: BuildOptions,
    scene: Option<Arc<Scene>>,
    program: Option<Arc<Program>>,
    recovery: Recovery,
    prepared: Weak<Scene>,
    instance: Instance,
    inputs: Vec<(PathBuf, Arc<[u8]>)>,
    build_time: Option<Duration>,
    build_error: Option<Diagnostic>,
    render_error: Option<Diagnostic>,
    lesson_problems: Vec<Diagnostic>,
    shelf: Shelf,
    /// The current preset as it last parsed, what it sets, and what is wrong with it.
    preset: Option<Preset>,
    preset_settings: Settings,
    preset_problems: Vec<Diagnostic>,
    tweaks: Tweaks,
    history: History,
    settings: Settings,
    step: Option<usize>,
    is_catching_up: bool,
    inspected: Inspected,
}

pub struct Playground {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    place: SceneRef,
    open: Open,
    overlay: Overlay,
    language: Language,
    clock: Clock,
    pointer: Pointer,
    view: View,
    picture_size: [u32; 2],
    is_stale: bool,
    diagnostics: Vec<Diagnostic>,
    /// Counters: see the methods of the same names.
    revision: u64,
    frames: u64,
    steps_started: u64,
    opening: u64,
    shelf_reading: u64,
    store: Store<Tweaks>,
    loader: Watched<Loader>,
    request: Turn,
    outbox: Outbox,
    shelf_reader: Watched<ShelfReader>,
    inbox: Receiver<Event>,
    /// It draws the other side of a comparison, and is handed its clock.
    is_rival: bool,
}

impl Playground {
    /// Starts building the scene. Unsaved tweaks are kept under `state_folder`, if there is one.
    pub fn new(gpu: Gpu, scene: SceneRef, state_folder: Option<&Path>, wake: Wake) -> Self {
        Self::with_format(gpu, BuildOptions::default().format, scene, state_folder, wake)
    }

    /// The same, for a picture in another format.
    pub fn with_format(
        gpu: Gpu,
        format: wgpu::TextureFormat,
        scene: SceneRef,
        state_folder: Option<&Path>,
        wake: Wake,
    ) -> Self {
        let (sender, inbox) = mpsc::channel();
        let outbox = Outbox(sender, wake);
        let mut playground = Self {
            gpu,
            format,
            place: scene.clone(),
            open: Open::default(),
            overlay: Overlay::new(),
            language: Language::of_system(),
            clock: Clock::new(),
            pointer: Pointer::default(),
            view: View::default(),
            picture_size: [1, 1],
            is_stale: false,
            diagnostics: Vec::new(),
            revision: 0,
            frames: 0,
            steps_started: 0,
            opening: 0,
            shelf_reading: 0,
            store: Store::new(state_folder),
            loader: Watched::spawn(Loader::new(outbox.clone())),
            shelf_reader: Watched::spawn(ShelfReader(outbox.clone())),
            request: Turn::default(),
            outbox,
            inbox,
            is_rival: false,
        };
        playground.open_scene(scene);
        playground
    }

    /// Takes in finished builds and changed files. Returns whether there were any.
    pub fn update(&mut self) -> bool {
        let events: Vec<_> = self.inbox.try_iter().collect();
        let revision = self.revision;
        for event in events {
            match event {
                Event::Built(build) if build.opening == self.opening => self.take_build(build),
                Event::Shelf(reading, shelf) if reading == self.shelf_reading => self.open.shelf = shelf,
                other => {
                    self.take_idle_event(other);
                    continue;
                }
            }
            self.reread();
        }
        self.update_inspected() || self.revision != revision
    }

    /// These change nothing that a front end shows.
    fn take_idle_event(&mut self, event: Event) {
        match event {
            Event::Optimised { replaces, optimised } => {
                if let Some(program) =
                    self.open.program.as_mut().filter(|program| Arc::as_ptr(program) == replaces.as_ptr())
                {
                    (*program, self.is_stale) = (optimised, true);
                }
            }
            Event::Prepared(scene) => self.open.prepared = scene,
            Event::Retry(opening) if opening == self.opening => self.retry(),
            _ => {}
        }
    }

    /// Carries on with a new device after the old one was lost.
    pub fn replace_gpu(&mut self, gpu: Gpu) {
        self.gpu = gpu;
        self.opening += 1;
        (self.open.program, self.open.recovery, self.open.instance, self.view) = Default::default();
        self.open.inspected = Inspected::default();
        self.request_build();
    }

    fn open_scene(&mut self, scene: SceneRef) {
        self.opening += 1;
        self.open = Open { tweaks: self.store.load(&scene), ..Open::default() };
        self.open.build.format = self.format;
        self.place = scene;
        self.clock.seek(0.0);
        self.read_shelf();
        if self.open.tweaks == Tweaks::default() && self.open.shelf.presets.contains_key(CLASS_PRESET) {
            self.open.tweaks = Tweaks::of_preset(Some(CLASS_PRESET.into()));
            self.reread();
        }
        self.request_build();
    }

    fn request_build(&mut self) {
        self.request = self.request.next();
        self.loader.request(loader::Request {
            turn: self.request.clone(),
            opening: self.opening,
            gpu: self.gpu.clone(),
            shader: self.place.shader.clone(),
            overlay: self.overlay.clone(),
            load: self.open.load.clone(),
            build: self.open.build.clone(),
        });
    }

    /// Reads it at once, so that the next command finds it current, and has it watched from then on.
    fn read_shelf(&mut self) {
        self.shelf_reading += 1;
        self.open.shelf = Shelf::read(&mut Reader::with_overlay(self.overlay.clone()), &self.place);
        self.shelf_reader.request((self.shelf_reading, self.place.clone(), self.overlay.clone()));
        self.reread();
    }

    fn take_build(&mut self, build: Build) {
        self.open.inputs = build.inputs;
        self.open.build_time = Some(build.took);
        self.open.build_error = build.result.as_ref().err().cloned();
        let Ok(program) = build.result else {
            if self.open.program.is_none() {
                // What is showing belongs to another scene.
                self.view = View::default();
            }
            return;
        };
        log::info!("built {} in {:.0?}", self.place.name, build.took);
        self.open.scene = Some(program.scene.clone());
        if self.open.program.is_none() {
            // Only now can the preset's overrides be told; a first picture without them would be a wrong one.
            self.reread();
            if program.options.overrides != self.open.build.overrides {
                return;
            }
            self.clock.seek(self.clock.time);
        }
        let replaced = self.open.program.replace(program);
        self.open.recovery.take_program(replaced.filter(|_| self.open.render_error.is_none()));
        self.is_stale = true;
    }

    /// Works out what follows from the files: the preset against the fields, the lessons against the scene.
    fn reread(&mut self) {
        let open = &mut self.open;
        let stored = open.tweaks.preset.as_ref().and_then(|name| open.shelf.presets.get(name));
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
        let lesson = open.shelf.lesson(self.language).zip(open.scene.as_ref());
        open.lesson_problems = lesson.map(|(lesson, scene)| lesson.check(&self.place, scene)).unwrap_or_default();
        self.settle();
    }

    /// Works out what follows from the tweaks.
    fn settle(&mut self) {
        let settings = self.open.tweaks.over(&self.open.preset_settings);
        let overrides =
            self.open.scene.as_ref().map(|scene| scene.fields.overrides(&settings.values)).unwrap_or_default();
        let build = BuildOptions { samples: settings.samples, overrides, ..self.open.build.clone() };
        self.is_stale |= settings != self.open.settings;
        self.open.settings = settings;
        if build != self.open.build {
            self.open.build = build;
            self.request_build();
        }
        self.store.save(&self.place, &self.open.tweaks);
        self.publish();
    }

    fn publish(&mut self) {
        let open = &self.open;
        let errors = open.build_error.iter().chain(&open.render_error).cloned();
        let others = open.scene.iter().flat_map(|scene| &scene.warnings).chain(&open.preset_problems);
        let others = others.chain(&open.lesson_problems).chain(&open.shelf.problems);
        // Only what keeps the picture from following the files is an error here.
        let diagnostics: Vec<_> = errors.chain(others.cloned().map(Diagnostic::into_warning)).collect();
        for new in diagnostics.iter().filter(|problem| !self.is_rival && !self.diagnostics.contains(problem)) {
            log::log!(if new.is_error() { log::Level::Error } else { log::Level::Warn }, "{new}");
        }
        self.diagnostics = diagnostics;
        self.revision += 1;
    }
}
