//! Runs a [`Playground`]: carries out its effects through the host, and draws its frames with a [`Player`].
//!
//! The window, the server and a follower all drive one. A front end calls [`Runtime::apply`] for what the user does and
//! [`Runtime::update`] when it is woken. While [`Runtime::needs_frame`], it calls [`Runtime::render`] too; and while
//! [`Runtime::is_busy`], both, about every millisecond.

mod ahead;
mod comparison;
mod effects;
mod idle;
mod loader;
mod sound;
mod tasks;
mod typed;

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::Duration;

use web_time::Instant;

use self::comparison::OtherSide;
use self::effects::CatalogReader;
use self::loader::Loader;
use self::tasks::Judging;
pub use self::typed::Typed;
use self::typed::Typing;
use crate::course::SceneRef;
use crate::course::lesson::Language;
use crate::diagnostic::Diagnostic;
use crate::gpu::{BuildOptions, Effort, Gpu, Pace, Program, needs_webgpu};
use crate::host::Wake;
use crate::jobs::{self, Priority, Turn};
use crate::player::{POLL_INTERVAL, Player};
use crate::playground::{Build, Catalog, Command, Event, Playground, Tweaks};
use crate::scene::Scene;
use crate::sound::Sound;
use crate::state::Store;
use crate::task::Attempts;
use crate::timeline::Timeline;
use crate::watch::Watched;

#[derive(Clone)]
pub struct Options {
    /// Where unsaved tweaks are kept.
    pub state_folder: Option<PathBuf>,
    /// Of the picture.
    pub format: wgpu::TextureFormat,
    /// Whether a moving picture that misses its frame rate is drawn smaller.
    pub scales: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { state_folder: None, format: BuildOptions::default().format, scales: false }
    }
}

/// From the jobs.
enum Message {
    Building,
    Built(loader::Build),
    /// The same picture from exact pipelines.
    Optimised {
        replaces: Weak<Program>,
        optimised: Arc<Program>,
    },
    /// The idle work for this scene is done.
    Prepared(Weak<Scene>),
    Catalog(Turn, Catalog),
    Sound(Turn, Result<Sound, Diagnostic>),
}

#[derive(Clone)]
struct Outbox(Sender<Message>, Wake);

impl Outbox {
    fn send(&self, message: Message) {
        _ = self.0.send(message);
        self.1();
    }
}

/// It reads as its playground.
pub struct Runtime {
    playground: Playground,
    player: Player,
    other_side: Option<Box<OtherSide>>,
    /// Whether a comparison or a task's target is drawn, an answer judged and a trace made. Only a window shows these.
    pub draws_comparison: bool,
    format: wgpu::TextureFormat,
    started: Instant,
    store: Store<Tweaks>,
    attempts: Store<Attempts>,
    attempts_read: Duration,
    judging: Option<Judging>,
    loader: Watched<Loader>,
    typing: Typing,
    catalog_reader: Watched<CatalogReader>,
    /// Of the reading that was last asked for, until it has come.
    catalog_turn: (Turn, bool),
    prepared: Weak<Scene>,
    /// The sound whose integrated spectrum has been worked out ahead.
    summed: Sound,
    outbox: Outbox,
    inbox: Receiver<Message>,
    /// When a wake-up is due.
    alarm: Option<Duration>,
    /// Those that have been logged; none if none are.
    logged: Option<Vec<Diagnostic>>,
    has_inspector_news: bool,
    effort: Effort,
}

impl Deref for Runtime {
    type Target = Playground;

    fn deref(&self) -> &Playground {
        &self.playground
    }
}

impl Runtime {
    /// Starts building the scene. `wake` is called from any thread when [`Self::update`] has something to do.
    pub fn new(gpu: Gpu, scene: SceneRef, options: &Options, wake: Wake) -> Self {
        let (sender, inbox) = mpsc::channel();
        let outbox = Outbox(sender, wake);
        // A software adapter draws the interface too, and never reaches the display's rate.
        let budget = Duration::from_millis(if gpu.is_software() { 50 } else { 22 });
        let typing = Typing::default();
        let mut runtime = Self {
            playground: Playground::new(scene, Language::of_system(), options.scales.then_some(budget)),
            player: Player::new(gpu, Pace::Live),
            other_side: None,
            draws_comparison: true,
            format: options.format,
            started: Instant::now(),
            store: Store::new(options.state_folder.as_deref()),
            attempts: Store::of_answers(options.state_folder.as_deref()),
            attempts_read: Duration::ZERO,
            judging: None,
            loader: Watched::spawn(Loader::new(outbox.clone(), typing.ahead.clone())),
            typing,
            catalog_reader: Watched::spawn(CatalogReader(outbox.clone())),
            catalog_turn: Default::default(),
            prepared: Weak::new(),
            summed: Sound::default(),
            outbox,
            inbox,
            alarm: None,
            logged: Some(Vec::new()),
            has_inspector_news: false,
            effort: Effort::default(),
        };
        runtime.settle();
        runtime
    }

    /// A command that fails changes nothing. One that replaces or deletes a preset may return the backup it left.
    pub fn apply(&mut self, command: Command) -> Result<Option<PathBuf>, Diagnostic> {
        self.playground.apply(command, self.now())?;
        let backup = self.perform_effects();
        self.settle();
        backup
    }

    /// Takes in finished builds, changed files and finished slices. Returns whether the panels have news.
    pub fn update(&mut self) -> bool {
        self.update_on(None) | self.update_other_side()
    }

    fn update_on(&mut self, timeline: Option<&Timeline>) -> bool {
        let revision = self.revision();
        self.poll_player(timeline);
        while let Ok(message) = self.inbox.try_recv() {
            self.take_message(message);
        }
        if self.deadline().is_some_and(|deadline| deadline <= self.now()) {
            self.handle(Event::Deadline);
        }
        self.follow_attempts();
        self.judge_answer();
        self.sum_sound_ahead();
        self.settle();
        std::mem::take(&mut self.has_inspector_news) || self.revision() != revision
    }

    /// Gives the GPU the next slice of the picture for so many pixels, starting a new frame if it would differ.
    pub fn render(&mut self, room: [u32; 2]) {
        self.playground.set_room(room, self.now());
        self.settle();
        if self.is_busy() {
            self.submit();
        } else if self.needs_frame() {
            let longest_step = self.second_side().map_or(f64::INFINITY, |other| other.longest_step());
            let request = self.playground.next_frame(self.now(), longest_step);
            self.player.start(request, self.playground.timeline());
            self.other_side.iter_mut().for_each(|other| other.start(&self.playground, room));
        }
        self.update_frames();
    }

    /// Blocks while the frame is nearly done, for at most `limit`, so that it can be shown in the same breath.
    pub fn finish_frame(&mut self, limit: Duration) {
        let started = Instant::now();
        // A GPU goes on by itself while the window is painted. A software adapter is waited for then in any case.
        let is_awaited = |side: &Self| side.player.is_drawing() || (side.player.is_busy() && side.gpu().is_software());
        while self.sides().any(is_awaited) && self.is_light() && started.elapsed() < limit {
            self.submit();
            self.gpu().wait_at_most(POLL_INTERVAL);
            self.update_frames();
        }
    }

    /// Carries on with a new device after the old one was lost.
    pub fn replace_gpu(&mut self, gpu: Gpu) {
        self.player.replace_gpu(gpu);
        (self.other_side, self.judging) = (None, None);
        self.handle(Event::DeviceReplaced);
        self.settle();
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn handle(&mut self, event: Event) {
        self.playground.handle(event, self.now());
    }

    fn take_message(&mut self, message: Message) {
        match message {
            Message::Building => self.handle(Event::Building),
            Message::Built(build) if !self.admit(&build) => {}
            Message::Built(loader::Build { opening, result, took, inputs, .. }) if opening.is_current() => {
                let built = result.clone().map(|program| (program.scene.clone(), program.options.overrides.clone()));
                if let Some(scene) = result.as_ref().err().and_then(|problem| self.scene_that_needs_webgpu(problem)) {
                    self.handle(Event::Loaded(scene));
                }
                self.handle(Event::Built(Build { result: built, took, inputs }));
                match result {
                    Ok(program) if self.is_running() => {
                        log::info!("built {} in {took:.0?}", self.place().name);
                        let task = |program: &Program| Some(program.scene.options.answer.as_ref()?.file.path.clone());
                        // Neither the solution's program nor what it left in a texture may stand in for an answer.
                        if self.player.program().is_some_and(|last| task(last) != task(&program)) {
                            self.player.close_scene();
                        }
                        self.player.use_program(program);
                    }
                    // What is showing belongs to another scene.
                    Err(_) if !self.is_running() => self.player.clear_picture(),
                    _ => {}
                }
            }
            Message::Optimised { replaces, optimised }
                if self.player.program().is_some_and(|program| Arc::as_ptr(program) == replaces.as_ptr()) =>
            {
                self.player.use_program(optimised);
                self.handle(Event::Stale);
            }
            Message::Sound(turn, result) if turn.is_current() => self.handle(Event::Sound(result)),
            Message::Prepared(scene) => self.prepared = scene,
            Message::Catalog(turn, catalog) if turn.is_current() => {
                self.catalog_turn.1 = false;
                self.handle(Event::Catalog(catalog.into()));
            }
            _ => {}
        }
        self.settle();
    }

    /// The one that was last loaded, if that is all that is wrong with it.
    fn scene_that_needs_webgpu(&self, problem: &Diagnostic) -> Option<Arc<Scene>> {
        let scene = self.typing.ahead.last_scene.lock().clone().filter(|_| self.gpu().is_webgl())?;
        (needs_webgpu(&scene).as_ref() == Some(problem)).then_some(scene)
    }

    fn submit(&mut self) {
        let timeline = self.playground.timeline();
        self.player.submit(timeline);
        self.other_side.iter_mut().for_each(|other| other.runtime.player.submit(timeline));
    }

    fn update_frames(&mut self) {
        self.poll_player(None);
        self.other_side.iter_mut().for_each(|other| other.runtime.poll_player(Some(self.playground.timeline())));
        if self.draw_difference() {
            self.has_inspector_news = true;
            (self.outbox.1)();
        }
        self.settle();
    }

    /// The other side of a comparison plays the `timeline` of the first.
    fn poll_player(&mut self, timeline: Option<&Timeline>) {
        if let Some(outcome) = self.player.poll(timeline.unwrap_or(self.playground.timeline())) {
            self.handle(Event::Drawn(outcome));
        }
        if let Some(effort) = self.player.take_effort() {
            log::trace!("picture: {effort:?}");
            self.effort = effort;
            self.handle(Event::Counted(self.player.last_request().and_then(|drawn| drawn.frame)));
            // A target is drawn at the same scale, and may cost far more than a starter.
            let target = self.target().and_then(|target| target.effort.gpu).unwrap_or_default();
            effort.gpu.into_iter().for_each(|time| self.handle(Event::Took(time + target)));
        }
    }

    /// Does what the playground's state calls for.
    fn settle(&mut self) {
        // Only a command's effects can fail.
        _ = self.perform_effects();
        self.follow_comparison();
        let (has_news, is_stale) = self.player.inspect(self.playground.inspection(), &self.outbox.1);
        self.player
            .trace_while(self.draws_comparison && self.playground.debugging().is_some(), self.playground.traced());
        self.player.keep_after_pass(self.playground.inspection().after_pass.as_ref());
        let (is_moving, timeline) = (self.playground.wants_frame(), self.playground.timeline());
        self.has_inspector_news |= has_news | self.player.advance_observers(is_moving, timeline, &self.outbox.1);
        if is_stale {
            self.handle(Event::Stale);
        }
        let now = self.now();
        self.alarm.take_if(|alarm| *alarm <= now);
        if let Some(deadline) = self.deadline().filter(|deadline| self.alarm.is_none_or(|alarm| *deadline < alarm)) {
            let wake = self.outbox.1.clone();
            self.alarm = Some(deadline);
            jobs::after(deadline.saturating_sub(now), Priority::Normal, move || wake());
        }
        let diagnostics = self.playground.diagnostics();
        if let Some(logged) = self.logged.as_mut().filter(|logged| *logged != diagnostics) {
            for new in diagnostics.iter().filter(|problem| !logged.contains(problem)) {
                log::log!(if new.is_error() { log::Level::Error } else { log::Level::Warn }, "{new}");
            }
            *logged = diagnostics.to_vec();
        }
    }

    pub fn player(&self) -> &Player {
        &self.player
    }

    pub fn gpu(&self) -> &Gpu {
        self.player.gpu()
    }

    pub fn picture(&self) -> Option<&wgpu::TextureView> {
        self.player.picture()
    }

    /// Goes up with every picture.
    pub fn frames(&self) -> u64 {
        self.player.frames()
    }

    /// What the last frame took.
    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// Where what is unsaved is kept, if anywhere.
    pub fn state_folder(&self) -> Option<&Path> {
        self.store.folder.as_deref()
    }

    fn sides(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.second_side())
    }

    /// Whether a frame is under way or still on the GPU, so that another cannot start.
    pub fn is_busy(&self) -> bool {
        self.sides().any(|side| side.player.is_busy())
    }

    /// Whether the frame that is under way, or else the last, is expected to take no more than one further slice.
    pub fn is_light(&self) -> bool {
        self.sides().all(|side| side.player.is_light())
    }

    /// Whether another picture is to come, the room staying the same.
    pub fn needs_frame(&self) -> bool {
        let other_wants = || self.second_side().is_some_and(|other| other.wants_frame_beside(self));
        self.wants_frame() || other_wants() || self.sides().any(|side| side.player.is_drawing())
    }

    /// Whether the lessons have been checked against the scene as it last built.
    pub fn is_checked(&self) -> bool {
        !self.catalog_turn.1
    }

    /// Whether the running program is the optimised one, and an edit of its numbers would show without a compile.
    pub fn is_prepared(&self) -> bool {
        let program = self.player.program();
        program.is_some_and(|program| !program.has_stand_ins() && Arc::as_ptr(&program.scene) == self.prepared.as_ptr())
    }
}
