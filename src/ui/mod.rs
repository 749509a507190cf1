//! The interface: panels that read the playground and send it commands.

mod actions;
mod annotate;
mod arrangement;
mod class;
pub mod code;
mod copy;
mod cx;
mod debugger;
mod drawings;
mod editor;
mod export;
mod fields;
mod figure;
mod following;
mod guess;
mod help;
pub mod icons;
mod inspector;
mod key_capture;
mod key_order;
mod keyboard;
mod keyframes;
pub mod korean;
mod layout;
mod lesson;
mod markdown;
mod narrow;
mod open;
mod picture;
mod preferences;
mod presets;
mod problems;
mod quality;
mod scenes;
mod screenshot;
mod shortcuts;
mod sound;
pub mod task;
mod teacher_note;
mod textures;
pub mod theme;
mod toasts;
mod top_bar;
mod touch;
mod transport;
mod turns;
pub mod wall;
pub mod widgets;

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::emath::GuiRounding;
use egui::{Rect, Ui, ViewportCommand};

pub use self::class::ClassPanel;
pub use self::cx::{Cx, Panes};
pub use self::following::Following;
use self::inspector::Inspector;
use self::preferences::Preferences;
use self::teacher_note::Screen;
pub use self::textures::Textures;
pub use self::toasts::Toasts;
use crate::host::IS_DESKTOP;
use crate::midi::Knobs;
use crate::playground::{Command, SoundSource};
use crate::runtime::Runtime;

/// Everything in the window.
pub struct Workbench {
    pub panes: Panes,
    /// Shows only the picture and any error.
    pub is_bare: bool,
    /// Whether this is the teacher's remote, which the class does not see, so that it shows the teacher's notes.
    pub is_remote: bool,
    preferences: Preferences,
    /// Where the preferences are kept, and what is there.
    stored: Option<(PathBuf, Preferences)>,
    title: String,
    scenes: scenes::SceneMenu,
    fields: fields::FieldsPane,
    presets: presets::Presets,
    transport: transport::Transport,
    keyframes: keyframes::KeyframePane,
    problems: problems::Problems,
    copy: copy::CopyDialog,
    export: export::ExportDialog,
    guess: guess::GuessOffer,
    pub screenshots: screenshot::Screenshots,
    narrow: narrow::Narrow,
    opener: Option<open::Chooser>,
    shows_help: bool,
    /// Until then the panes have nothing to keep up, and a bare window skips them.
    has_shown_panes: bool,
    picture: Rect,
    /// The picture's place in pixels.
    area: Rect,
    /// The pixels that it could fill.
    room: [u32; 2],
    frames_seen: u64,
    notes: picture::Notes,
    annotator: annotate::Annotator,
    keyboard: keyboard::Keyboard,
    toasts: Toasts,
    inspector: Inspector,
    debugger: debugger::Debugger,
    lesson: lesson::LessonPane,
    editor: editor::Editor,
    task: task::TaskView,
    pub homework: task::Homework,
    pub knobs: Knobs,
    pub class: Box<dyn ClassPanel>,
}

impl Workbench {
    pub fn new(class: impl ClassPanel) -> Self {
        Self {
            panes: Panes { lesson: true, fields: true, ..Panes::default() },
            is_bare: false,
            is_remote: false,
            preferences: Preferences::default(),
            stored: None,
            title: String::new(),
            scenes: Default::default(),
            fields: Default::default(),
            presets: Default::default(),
            transport: Default::default(),
            keyframes: Default::default(),
            problems: Default::default(),
            copy: Default::default(),
            export: Default::default(),
            guess: Default::default(),
            screenshots: Default::default(),
            narrow: Default::default(),
            opener: None,
            shows_help: false,
            has_shown_panes: false,
            picture: Rect::ZERO,
            area: Rect::ZERO,
            room: [1, 1],
            frames_seen: 0,
            notes: Default::default(),
            annotator: Default::default(),
            keyboard: Default::default(),
            toasts: Toasts::default(),
            inspector: Inspector::default(),
            debugger: Default::default(),
            lesson: Default::default(),
            editor: Default::default(),
            task: Default::default(),
            homework: Default::default(),
            knobs: Knobs::default(),
            class: Box::new(class),
        }
    }

    /// After the device was lost. Panels drop what they made on the old one here.
    pub fn replace_gpu(&mut self, runtime: &mut Runtime, gpu: crate::gpu::Gpu) {
        self.inspector.forget_gpu();
        runtime.replace_gpu(gpu);
    }

    /// Runs at every wake, even while the window is hidden. `egui::Context::request_repaint` wakes from any thread.
    /// Returns whether the panels have something new to show.
    pub fn update(&mut self, runtime: &mut Runtime) -> bool {
        let (has_news, revision) = (runtime.update(), runtime.revision());
        self.knobs.follow(runtime.place(), runtime.scene(), runtime.state_folder(), || runtime.waker());
        for (slot, position) in self.knobs.take_moves() {
            if let Some(command) = fields::midi::command(runtime, slot, position) {
                self.apply(runtime, command);
            }
        }
        self.pass_on(runtime);
        has_news || runtime.revision() != revision
    }

    /// Goes on with the picture, and waits for at most `patience` if it is nearly done.
    pub fn render(&mut self, runtime: &mut Runtime, patience: Duration) {
        self.transport.sound.follow_microphone(runtime, &mut self.toasts);
        runtime.render(self.room);
        runtime.finish_frame(patience);
        self.pass_on(runtime);
    }

    fn pass_on(&mut self, runtime: &mut Runtime) {
        if std::mem::replace(&mut self.frames_seen, runtime.frames()) != runtime.frames() {
            self.inspector.picture_was_drawn();
        }
        self.class.exchange(runtime, &mut self.toasts);
        // A room full of laptops, or a picture in somebody's page, must not start playing by itself.
        let starts_muted = self.class.is_follower() || (self.is_bare && !IS_DESKTOP);
        self.transport.sound.follow_microphone(runtime, &mut self.toasts);
        self.transport.sound.follow_clock(runtime, starts_muted, &mut self.toasts);
    }

    /// Once a frame, before any pane and whether or not it is open.
    fn before_panes(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.task.follow(ui, cx);
        self.editor.before_panes(ui, cx);
        self.lesson.take_keys(ui, cx);
    }

    /// Buttons on the right of the top bar, laid out from right to left.
    fn tools(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if IS_DESKTOP {
            self.export.button(ui, cx);
        }
        self.class.button(ui, cx, self.stored.as_ref().map(|(folder, _)| folder.as_path()));
    }

    /// What is painted on the picture, which lies at `picture.rect`.
    fn over_picture(&mut self, ui: &mut Ui, cx: &mut Cx, picture: &egui::Response) {
        self.task.over_picture(ui, cx, picture.rect);
        self.debugger.over_picture(ui, cx, picture);
        self.inspector.over_picture(ui, cx, picture);
        self.guess.show(ui, cx, picture.rect);
    }

    /// Dialogs and floating windows.
    fn dialogs(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if IS_DESKTOP {
            self.export.show(ui, cx);
        }
        self.homework.show(ui, cx);
        self.class.window(ui, cx);
    }

    /// Shows every panel, then carries out what they asked for.
    pub fn show(&mut self, ui: &mut Ui, runtime: &mut Runtime, textures: &mut Textures) {
        textures.forget_unused();
        let mut panes = self.panes.clone();
        let (commands, notices, actions) = Default::default();
        let screen = match (self.preferences.presenting, self.is_remote) {
            (true, _) => Screen::Projector,
            (false, true) => Screen::Remote,
            (false, false) => Screen::Window,
        };
        let knobs = std::mem::take(&mut self.knobs);
        let mut cx =
            Cx { playground: runtime, runtime, panes: &mut panes, knobs, screen, textures, commands, notices, actions };
        self.lay_out(ui, &mut cx);
        let Cx { commands, notices, knobs, .. } = cx;
        self.knobs = knobs;
        self.knobs.learning.take_if(|_| !egui::Popup::is_any_open(ui.ctx()));
        let shows_change = commands.iter().any(|command| !matches!(command, Command::Pointer(_)));
        if shows_change || !notices.is_empty() || panes != self.panes {
            ui.ctx().request_repaint();
        }
        // Laying out again now keeps the panels from showing one step beside the picture of the next.
        let rearranges = |command: &Command| {
            use Command::{Blend, LessonStep, NextStep, PreviousStep, UsePreset};
            matches!(command, LessonStep(_) | NextStep | PreviousStep | UsePreset(_) | Blend { .. })
        };
        if commands.iter().any(rearranges) || panes != self.panes {
            ui.ctx().request_discard("the panes change");
        }
        self.panes = panes;
        notices.into_iter().for_each(|notice| self.toasts.push(notice));
        commands.into_iter().for_each(|command| self.apply(runtime, command));
        self.area = (self.picture * ui.pixels_per_point()).round_to_pixels(1.0);
        self.keep_preferences(ui.ctx(), runtime);
        let title = format!("{} – Sward", runtime.place().name);
        if title != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Takes up the preferences in this folder, and keeps them there from now on.
    pub fn remember_in(&mut self, folder: &Path, ctx: &egui::Context, runtime: &mut Runtime) {
        self.preferences = Preferences::load(folder);
        self.preferences.apply(ctx);
        self.panes.fields = self.preferences.shows_fields(runtime);
        self.stored = Some((folder.to_owned(), self.preferences.clone()));
        _ = runtime.apply(Command::Frame(self.preferences.framing));
        if let Some(language) = self.preferences.language {
            self.apply(runtime, Command::Language(language));
        }
    }

    fn keep_preferences(&mut self, ctx: &egui::Context, runtime: &Runtime) {
        if runtime.scene().is_some() && !self.is_bare {
            self.preferences.note_opened(runtime.place());
        }
        self.preferences.framing = runtime.chosen_framing();
        self.preferences.apply(ctx);
        if let Some((folder, stored)) = self.stored.as_mut().filter(|(_, stored)| *stored != self.preferences) {
            let before = std::mem::replace(stored, self.preferences.clone());
            stored.save(folder, &before).unwrap_or_else(|problem| log::warn!("{}", problem.into_warning()));
        }
    }

    /// A failure or a backup becomes a toast.
    pub fn apply(&mut self, runtime: &mut Runtime, command: Command) {
        let Some(command) = self.class.take_command(command, runtime) else { return };
        let backed_up = runtime.language().pick("The old file is kept as", "이전 파일을 보관했습니다:");
        if let Some(outcome) = runtime.apply(command).transpose() {
            self.toasts.push(outcome.map(|backup| format!("{backed_up} {}", backup.display())));
        }
    }

    /// Opens the microphone. Returns the command with which the playground hears it.
    pub fn listen(&mut self) -> Command {
        self.transport.sound.listen(None);
        Command::UseSound(SoundSource::Live)
    }

    /// Shows a toast.
    pub fn notify(&mut self, notice: Result<String, crate::diagnostic::Diagnostic>) {
        self.toasts.push(notice);
    }

    /// Where the picture goes, in pixels.
    pub fn area(&self) -> Rect {
        self.area
    }
}
