//! What the window needs of a class. Whoever makes the window supplies one that teaches, or one that follows.

use std::any::Any;
use std::path::Path;

use egui::Ui;

use super::{Cx, Toasts};
use crate::playground::{Command, Playground};
use crate::runtime::Runtime;

pub trait ClassPanel: Any {
    /// After every update and picture.
    fn exchange(&mut self, runtime: &mut Runtime, toasts: &mut Toasts);

    /// Whether the picture is wanted even while the window is hidden.
    fn has_audience(&self) -> bool {
        false
    }

    /// Whether this is a student's screen or a remote.
    fn is_follower(&self) -> bool {
        false
    }

    /// Is told what the user asks for. Returns what is to be done on this screen.
    fn take_command(&mut self, command: Command, _: &Playground) -> Option<Command> {
        Some(command)
    }

    /// Whether the teacher's video stands in the picture's place.
    fn shows_video(&self) -> bool {
        false
    }

    /// Some while [`Self::window`] fills the window in place of the panes: where the video goes.
    fn cover(&self) -> Option<egui::Rect> {
        None
    }

    /// The width over the height that the picture has to have.
    fn shape(&self) -> Option<f32> {
        None
    }

    /// For the top bar. The links' codes are kept in `state_folder`.
    fn button(&mut self, _ui: &mut Ui, _cx: &mut Cx, _state_folder: Option<&Path>) {}

    /// Under the top bar.
    fn bar(&mut self, _ui: &mut Ui, _cx: &mut Cx) {}

    fn window(&mut self, _ui: &mut Ui, _cx: &mut Cx) {}
}
