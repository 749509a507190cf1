//! Where each pane goes. Sizes are shares of the window, so that the picture keeps its room under large type.

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::narrow::NARROW;
use super::theme::{self, palette};
use super::{Cx, Workbench, fields, help, open, picture};
use crate::host::IS_DESKTOP;

/// Below this width in points, the editor shares the lesson's column.
const WIDE: f32 = 1700.0;
/// Below this height, the list of presets is left to the top bar.
const TALL: f32 = 620.0;
/// What the panes must leave of the picture's width.
const LEAST_PICTURE: f32 = 240.0;

impl Workbench {
    pub(super) fn lay_out(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let was_typing = ui.ctx().text_edit_focused();
        self.inspector.prepare(ui, cx, self.is_bare);
        self.has_shown_panes |= !self.is_bare;
        if self.has_shown_panes {
            self.before_panes(ui, cx);
        }
        if !self.is_bare && NARROW.contains(&ui.available_width()) {
            self.narrow_panes(ui, cx);
        } else if !self.is_bare {
            Panel::top("top bar").frame(bar(ui)).show(ui, |ui| self.top_bar(ui, cx));
            self.class.bar(ui, cx);
            self.side_panes(ui, cx);
            if cx.panes.inspector {
                let height = ui.available_height();
                let panel = Panel::bottom(self.salt("inspector")).frame(theme::pane(ui)).resizable(true);
                let panel = panel.default_size(height * 0.45).size_range(120.0..=(height - 140.0).max(120.0));
                panel.show(ui, |ui| filled(ui, |ui| self.inspector.show(ui, cx)));
            }
            Panel::bottom("transport").frame(bar(ui)).show(ui, |ui| self.transport.show(ui, cx));
            if !cx.panes.fields && !has_fields_under_lesson(cx) {
                fields::strip::show(ui, cx);
            }
        }
        CentralPanel::no_frame().show(ui, |ui| self.picture_pane(ui, cx));

        if IS_DESKTOP {
            open::take_drops(ui, cx);
            if let Some(path) = self.opener.as_ref().and_then(open::Chooser::poll).flatten() {
                open::open(cx, &path);
            }
            self.copy.show(ui, cx);
        }
        self.screenshots.report(ui, cx);
        self.dialogs(ui, cx);
        self.presets.dialog(ui, cx);
        self.shows_help = self.shows_help && help::show(ui, cx);
        self.act(ui, cx, was_typing);
        self.toasts.show(ui, cx, self.picture);
    }

    /// A pane keeps one size for presenting and another for work.
    fn salt(&self, pane: &'static str) -> (&'static str, bool) {
        (pane, self.preferences.presenting)
    }

    fn side_panes(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let window = ui.available_size();
        let sized = |panel: Panel, ui: &Ui, share: f32, [least, most]: [f32; 2]| {
            let room = (ui.available_width() - LEAST_PICTURE).max(least);
            panel.frame(theme::pane(ui)).default_size((window.x * share).clamp(least, most)).size_range(least..=room)
        };
        if cx.panes.fields {
            let panel = sized(Panel::right(self.salt("fields")), ui, 0.24, [230.0, 340.0]);
            panel.frame(Frame::new().fill(palette(ui).pane)).show(ui, |ui| filled(ui, |ui| self.right_pane(ui, cx)));
        }
        let has_lesson = cx.panes.lesson && cx.playground.lesson().is_some();
        let is_stacked = has_lesson && cx.panes.editor && window.x < WIDE;
        if has_lesson && !is_stacked {
            let panel = sized(
                Panel::left(self.salt("lesson")),
                ui,
                if self.preferences.presenting { 0.4 } else { 0.3 },
                [240.0, 440.0],
            );
            panel.frame(Frame::new()).show(ui, |ui| filled(ui, |ui| self.lesson_column(ui, cx)));
        }
        if cx.panes.editor {
            let panel = sized(Panel::left(self.salt("editor")), ui, 0.42, [300.0, 640.0]).frame(Frame::new());
            panel.show(ui, |ui| filled(ui, |ui| self.editor_column(ui, cx, is_stacked)));
        }
    }

    fn lesson_column(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if has_fields_under_lesson(cx) {
            fields::strip::show(ui, cx);
        }
        CentralPanel::no_frame().frame(theme::pane(ui)).show(ui, |ui| self.lesson.show(ui, cx));
    }

    fn editor_column(&mut self, ui: &mut Ui, cx: &mut Cx, has_lesson: bool) {
        if has_lesson {
            let height = ui.available_height();
            let panel = Panel::top(self.salt("lesson over the editor")).frame(theme::pane(ui)).resizable(true);
            let panel = panel.default_size(height * 0.42).size_range(110.0..=(height - 140.0).max(110.0));
            panel.show(ui, |ui| filled(ui, |ui| self.lesson.show(ui, cx)));
        }
        CentralPanel::no_frame().frame(theme::pane(ui)).show(ui, |ui| self.editor.show(ui, cx));
    }

    pub(super) fn right_pane(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let height = ui.available_height();
        let frame = theme::pane(ui).inner_margin(Margin { left: 14, right: 8, top: 8, bottom: 8 });
        let chips = (height > TALL).then_some(height * 0.2);
        Panel::bottom("presets").frame(frame).show(ui, |ui| self.presets.show(ui, cx, chips));
        let frame = frame.inner_margin(Margin { left: 10, right: 2, top: 12, bottom: 0 });
        CentralPanel::no_frame().frame(frame).show(ui, |ui| self.fields.show(ui, cx));
    }

    fn picture_pane(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let picture;
        (picture, self.room) = picture::show(ui, cx);
        self.picture = picture.rect;
        if self.is_bare {
            self.inspector.over_bare_picture(ui, cx, picture.rect);
        } else {
            self.over_picture(ui, cx, &picture);
        }
        self.notes.show(ui, cx, picture.rect, self.is_bare);
        self.problems.show(ui, cx, picture.rect, self.is_bare);
    }
}

/// The inspector leaves no height for a step's fields under the picture.
fn has_fields_under_lesson(cx: &Cx) -> bool {
    cx.panes.inspector && cx.panes.lesson && !cx.panes.fields && !cx.panes.editor
}

pub(super) fn bar(ui: &Ui) -> Frame {
    Frame::new().fill(palette(ui).bar).inner_margin(Margin::symmetric(10, 7))
}

/// Gives a pane exactly its panel's size, so that its contents can neither stretch nor shrink it.
pub(super) fn filled(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let rect = ui.available_rect_before_wrap();
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)));
    ui.advance_cursor_after_rect(rect);
}
