//! What every panel is given.

use std::path::PathBuf;

use super::Textures;
use super::shortcuts::Action;
use super::teacher_note::Screen;
use crate::diagnostic::Diagnostic;
use crate::midi::Knobs;
use crate::playground::{Command, Playground};
use crate::runtime::Runtime;

/// Panels read the playground and ask for changes, which are made once all of them have been shown.
pub struct Cx<'a> {
    pub playground: &'a Playground,
    /// For what is on the GPU.
    pub runtime: &'a Runtime,
    pub panes: &'a mut Panes,
    pub(super) screen: Screen,
    pub(super) knobs: Knobs,
    pub(super) textures: &'a mut Textures,
    pub(super) commands: Vec<Command>,
    pub(super) notices: Vec<Result<String, Diagnostic>>,
    pub(super) actions: Vec<Action>,
}

/// Which panes are open, and what one asks of another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panes {
    pub lesson: bool,
    pub fields: bool,
    pub editor: bool,
    pub inspector: bool,
    /// None leaves it to whether there are keyframes, and room for them.
    pub wants_keyframes: Option<bool>,
    pub shows_keyframes: bool,
    /// A file, line and column, both from 1, for the editor to take and go to.
    pub reveal: Option<(PathBuf, usize, usize)>,
    /// Set it to offer a copy of the built-in course on disk.
    pub offer_copy: bool,
    /// Set it to offer the answers as a file.
    pub offer_homework: bool,
    /// Set it to have the editor save all unsaved text.
    pub save_all: bool,
}

impl Cx<'_> {
    /// A failure, or a backup that the command leaves, becomes a toast.
    pub fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn tr(&self, english: &'static str, korean: &'static str) -> &'static str {
        self.playground.language().pick(english, korean)
    }

    /// Shows a toast.
    pub fn notify(&mut self, notice: Result<String, Diagnostic>) {
        self.notices.push(notice);
    }

    /// For painting a filterable colour texture. Ask on every frame that shows it.
    pub fn texture(&mut self, view: &wgpu::TextureView) -> egui::TextureId {
        self.textures.id(view, wgpu::FilterMode::Linear)
    }

    /// The same, with square texels when it is enlarged.
    pub fn sharp_texture(&mut self, view: &wgpu::TextureView) -> egui::TextureId {
        self.textures.id(view, wgpu::FilterMode::Nearest)
    }

    /// Opens the editor at a place in a file.
    pub fn reveal(&mut self, file: PathBuf, line: usize, column: usize) {
        self.panes.editor = true;
        self.panes.reveal = Some((file, line, column));
    }
}
