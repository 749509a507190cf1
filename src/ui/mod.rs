//! The interface: panels that read the playground and send it commands.

mod actions;
mod class;
pub mod code;
mod copy;
mod cx;
mod editor;
mod export;
mod fields;
mod guess;
mod help;
pub mod icons;
mod inspector;
mod key_order;
pub mod korean;
mod layout;
mod lesson;
mod markdown;
mod open;
mod picture;
mod preferences;
mod presets;
mod problems;
mod scenes;
mod screenshot;
mod shortcuts;
mod textures;
pub mod theme;
mod toasts;
mod top_bar;
mod transport;
pub mod widgets;

use std::path::{Path, PathBuf};

use egui::emath::GuiRounding;
use egui::{Rect, Ui, ViewportCommand};

pub use self::class::ClassPanel;
pub use self::cx::{Cx, Panes};
use self::inspector::Inspector;
use self::preferences::Preferences;
pub use self::textures::Textures;
pub use self::toasts::Toasts;
use crate::playground::{Command, Playground};

/// Everything in the window.
pub struct Workbench {
    pub panes: Panes,
    /// Shows only the picture and any error.
    pub is_bare: bool,
    preferences: Preferences,
    /// Where the preferences are kept, and what is there.
    stored: Option<(PathBuf, Preferences)>,
    title: String,
    scenes: scenes::SceneMenu,
    fields: fields::FieldsPane,
    presets: presets::Presets,
    transport: transport::Transport,
    problems: problems::Problems,
    copy: copy::CopyDialog,
    export: export::ExportDialog,
    guess: guess::GuessOffer,
    pub screenshots: screenshot::Screenshots,
    opener: Option<open::Chooser>,
    shows_help: bool,
    /// Until then the panes have nothing to keep up, and a bare window skips them.
    has_shown_panes: bool,
    picture: Rect,
    /// The picture's place in pixels.
    area: Rect,
    toasts: Toasts,
    inspector: Inspector,
    lesson: lesson::LessonPane,
    editor: editor::Editor,
    pub class: Box<dyn ClassPanel>,
}

impl Workbench {
    pub fn new(class: impl ClassPanel) -> Self {
        Self {
            panes: Panes { lesson: true, fields: true, ..Panes::default() },
            is_bare: false,
            preferences: Preferences::default(),
            stored: None,
            title: String::new(),
            scenes: Default::default(),
            fields: Default::default(),
            presets: Default::default(),
            transport: Default::default(),
            problems: Default::default(),
            copy: Default::default(),
            export: Default::default(),
            guess: Default::default(),
            screenshots: Default::default(),
            opener: None,
            shows_help: false,
            has_shown_panes: false,
            picture: Rect::ZERO,
            area: Rect::ZERO,
            toasts: Toasts::default(),
            inspector: Inspector::default(),
            lesson: Default::default(),
            editor: Default::default(),
            class: Box::new(class),
        }
    }

    /// After the device was lost. Panels drop what they made on the old one here.
    pub fn replace_gpu(&mut self, playground: &mut Playground, gpu: crate::gpu::Gpu) {
        self.inspector.forget_gpu();
        playground.replace_gpu(gpu);
    }

    /// Runs at every wake, even while the window is hidden. `egui::Context::request_repaint` wakes from any thread.
    /// Returns whether there is something new to show.
    pub fn update(&mut self, playground: &mut Playground) -> bool {
        let (has_news, revision) = (playground.update(), playground.revision());
        self.class.exchange(playground, &mut self.toasts);
        has_news || playground.revision() != revision
    }

    /// Draws the picture if it would differ, after the panels and before they are painted. Returns whether it did.
    pub fn render(&mut self, playground: &mut Playground) -> bool {
        let drew = playground.render(self.area_size(), None);
        if drew {
            self.inspector.picture_was_drawn();
        }
        self.class.exchange(playground, &mut self.toasts);
        drew
    }

    /// Once a frame, before any pane and whether or not it is open.
    fn before_panes(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.editor.before_panes(ui, cx);
        self.lesson.take_keys(ui, cx);
    }

    /// Buttons on the right of the top bar, laid out from right to left.
    fn tools(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.export.button(ui, cx);
        self.class.button(ui, cx, self.stored.as_ref().map(|(folder, _)| folder.as_path()));
    }

    /// What is painted on the picture, which lies at `picture.rect`.
    fn over_picture(&mut self, ui: &mut Ui, cx: &mut Cx, picture: &egui::Response) {
        self.inspector.over_picture(ui, cx, picture);
        self.guess.show(ui, cx, picture.rect);
    }

    /// Dialogs and floating windows.
    fn dialogs(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.export.show(ui, cx);
        self.class.window(ui, cx);
    }
}

impl Workbench {
    /// Shows every panel, then carries out what they asked for.
    pub fn show(&mut self, ui: &mut Ui, playground: &mut Playground, textures: &mut Textures) {
        textures.forget_unused();
        let mut panes = self.panes.clone();
        let (commands, notices, actions) = Default::default();
        let mut cx = Cx { playground, panes: &mut panes, textures, commands, notices, actions };
        self.lay_out(ui, &mut cx);
        let Cx { mut commands, notices, .. } = cx;
        commands.retain(|command| !(matches!(command, Command::Pointer(_)) && self.class.is_following()));
        let shows_change = commands.iter().any(|command| !matches!(command, Command::Pointer(_)));
        if shows_change || !notices.is_empty() || panes != self.panes {
            ui.ctx().request_repaint();
        }
        // Laying out again now keeps the panels from showing one step beside the picture of the next.
        let rearranges = |command: &Command| {
            use Command::{LessonStep, NextStep, PreviousStep, UsePreset};
            matches!(command, LessonStep(_) | NextStep | PreviousStep | UsePreset(_))
        };
        if commands.iter().any(rearranges) || panes != self.panes {
            ui.ctx().request_discard("the panes change");
        }
        self.panes = panes;
        notices.into_iter().for_each(|notice| self.toasts.push(notice));
        commands.into_iter().for_each(|command| self.apply(playground, command));
        self.area = (self.picture * ui.pixels_per_point()).round_to_pixels(1.0);
        self.keep_preferences(ui.ctx(), playground);
        let title = format!("{} – Sward", playground.place().name);
        if title != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Takes up the preferences in this folder, and keeps them there from now on.
    pub fn remember_in(&mut self, folder: &Path, ctx: &egui::Context, playground: &mut Playground) {
        self.preferences = Preferences::load(folder);
        self.preferences.apply(ctx);
        self.panes.fields = self.preferences.shows_fields(playground);
        self.stored = Some((folder.to_owned(), self.preferences.clone()));
        if let Some(language) = self.preferences.language {
            self.apply(playground, Command::Language(language));
        }
    }

    fn keep_preferences(&mut self, ctx: &egui::Context, playground: &Playground) {
        if playground.scene().is_some() && !self.is_bare {
            self.preferences.note_opened(playground.place());
        }
        self.preferences.apply(ctx);
        if let Some((folder, stored)) = self.stored.as_mut().filter(|(_, stored)| *stored != self.preferences) {
            let before = std::mem::replace(stored, self.preferences.clone());
            stored.save(folder, &before).unwrap_or_else(|problem| log::warn!("{}", problem.into_warning()));
        }
    }

    /// A failure or a backup becomes a toast.
    pub fn apply(&mut self, playground: &mut Playground, command: Command) {
        let backed_up = playground.language().pick("The old file is kept as", "이전 파일을 보관했습니다:");
        if let Some(outcome) = playground.apply(command).transpose() {
            self.toasts.push(outcome.map(|backup| format!("{backed_up} {}", backup.display())));
        }
    }

    /// Where the picture goes, in pixels.
    pub fn area(&self) -> Rect {
        self.area
    }

    fn area_size(&self) -> [u32; 2] {
        [self.area.width(), self.area.height()].map(|side| side.round().max(1.0) as u32)
    }
}
