//! What each action does.

use egui::{Key, Ui, ViewportCommand};

use super::annotate::Tool;
use super::debugger::Debugger;
use super::keyboard::Holder;
use super::shortcuts::Action;
use super::{Cx, Workbench, open, presets};
use crate::course::lesson::Language;
use crate::playground::{Annotate, Command};

impl Workbench {
    /// Comes after the panels, which may consume a key that they have a better use for.
    pub(super) fn act(&mut self, ui: &Ui, cx: &mut Cx, was_typing: bool) {
        let has_dialog = ui.memory(|memory| memory.top_modal_layer().is_some());
        let pressed = Action::pressed(ui, was_typing || ui.ctx().text_edit_focused());
        // With the editor open, Ctrl+S means its text.
        let applies = |action: &Action| match action {
            Action::SavePreset => !has_dialog && !cx.panes.editor,
            Action::Help | Action::FullScreen | Action::Language | Action::Theme => true,
            _ => !has_dialog,
        };
        let mut actions: Vec<_> = pressed.into_iter().filter(applies).collect();
        actions.append(&mut cx.actions);
        for action in actions {
            self.perform(ui, cx, action);
            ui.ctx().request_repaint();
        }
        let is_busy = was_typing || has_dialog || egui::Popup::is_any_open(ui.ctx());
        if !is_busy && is_full_screen(ui) && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.perform(ui, cx, Action::FullScreen);
        }
    }

    fn perform(&mut self, ui: &Ui, cx: &mut Cx, action: Action) {
        let preferences = &mut self.preferences;
        match action {
            Action::PlayOrPause => cx.send(Command::Play(!cx.playground.clock().playing)),
            Action::StepBack => cx.send(Command::StepTicks(-1)),
            Action::StepForward => cx.send(Command::StepTicks(1)),
            Action::Restart => cx.send(Command::Restart),
            Action::ResetCamera => cx.send(Command::Camera(None)),
            Action::Fly => self.keyboard.toggle(ui, cx, Holder::Camera, self.is_bare),
            Action::GiveKeys => self.keyboard.toggle(ui, cx, Holder::Shader, self.is_bare),
            Action::Screenshot => self.screenshots.take(ui, cx),
            Action::Export => self.export.open(cx, self.screenshots.folder()),
            Action::Undo => cx.send(Command::Undo),
            Action::Redo => cx.send(Command::Redo),
            Action::Search => (cx.panes.fields, self.fields.wants_search, self.is_bare) = (true, true, false),
            Action::SavePreset => self.presets.save(cx),
            Action::SavePresetAs => self.presets.save_as(),
            Action::PreviousPreset => presets::step(cx, false),
            Action::NextPreset => presets::step(cx, true),
            Action::OpenFile => self.opener = Some(open::choose_file(ui)),
            Action::OpenFolder => self.opener = Some(open::choose(ui, crate::host::Dialog::Folder)),
            Action::Lesson => self.toggle_pane(&mut cx.panes.lesson),
            Action::Editor => self.toggle_pane(&mut cx.panes.editor),
            Action::Debugger if std::mem::take(&mut self.is_bare) && cx.playground.debugging().is_some() => {}
            Action::Debugger => Debugger::toggle(cx),
            Action::Step(how) => self.debugger.step(cx, how),
            Action::Inspector => self.toggle_pane(&mut cx.panes.inspector),
            Action::Fields => self.toggle_pane(&mut cx.panes.fields),
            Action::Bare => {
                self.is_bare ^= true;
                if self.is_bare {
                    cx.notify(Ok(cx.tr("Press B to bring the panes back.", "B를 누르면 패널이 돌아옵니다.").into()));
                }
            }
            Action::Present => {
                preferences.presenting ^= true;
                cx.panes.fields = preferences.shows_fields(cx.playground);
            }
            Action::Pen => self.annotator.toggle(Tool::Pen),
            Action::Pointer => self.annotator.toggle(Tool::Pointer),
            Action::Erase => cx.send(Command::Annotate(Annotate::Clear)),
            Action::FullScreen => ui.ctx().send_viewport_cmd(ViewportCommand::Fullscreen(!is_full_screen(ui))),
            Action::Theme => preferences.dark = Some(!ui.visuals().dark_mode),
            Action::Language => {
                let other = cx.playground.language().pick(Language::Korean, Language::English);
                preferences.language = Some(other);
                cx.send(Command::Language(other));
            }
            Action::Larger => preferences.zoom_by(1),
            Action::Smaller => preferences.zoom_by(-1),
            Action::UsualSize => preferences.zoom_steps = 0,
            Action::Help => self.shows_help ^= true,
        }
    }

    /// Asking for a pane in a bare window brings the interface, with that pane.
    fn toggle_pane(&mut self, is_open: &mut bool) {
        *is_open = std::mem::take(&mut self.is_bare) || !*is_open;
    }
}

pub fn is_full_screen(ui: &Ui) -> bool {
    ui.input(|input| input.viewport().fullscreen == Some(true))
}
