//! The bars and panes around the picture.

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::arrangement::{Arrangement, COMPACT, Column, Pane};
use super::narrow::NARROW;
use super::theme::{self, palette};
use super::{Cx, Workbench, fields, help, keyframes, open, picture};
use crate::host::IS_DESKTOP;

/// Below this height, the list of presets is left to the top bar.
const TALL: f32 = 620.0;
/// What the panes must leave of the picture's width.
const LEAST_PICTURE: f32 = 240.0;

impl Workbench {
    pub(super) fn lay_out(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let was_typing = ui.ctx().text_edit_focused();
        self.keyboard.follow(ui, cx);
        self.inspector.prepare(ui, cx, self.is_bare);
        let is_narrow = NARROW.contains(&ui.available_width());
        self.debugger.close_if_over(cx);
        self.has_shown_panes |= !self.is_bare;
        if self.has_shown_panes {
            self.before_panes(ui, cx);
        }
        self.debugger.prepare(cx, is_narrow);
        let cover = self.class.cover();
        let has_panes = !self.is_bare && cover.is_none();
        if has_panes && is_narrow {
            self.narrow_panes(ui, cx);
        } else if has_panes {
            Panel::top("top bar").frame(bar(ui)).show(ui, |ui| self.top_bar(ui, cx));
            self.class.bar(ui, cx);
            let places = Arrangement::new(cx, ui.available_size(), self.preferences.presenting);
            self.panes_around(ui, cx, &places);
            Panel::bottom("transport")
                .frame(bar(ui))
                .show(ui, |ui| self.transport.show(ui, cx, self.keyboard.is_flying()));
            self.keyframes.show(ui, cx);
            if places.has_strip {
                fields::strip::show(ui, cx);
            }
        }
        match cover {
            Some(video) => self.picture = video,
            None => _ = CentralPanel::no_frame().show(ui, |ui| self.picture_pane(ui, cx)),
        }
        self.debugger.finish(cx);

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
        self.toasts.show(ui, cx, self.problems.uncovered(self.picture));
    }

    /// A pane keeps one size for work. On a projector or in a compact window, it takes its share anew at each size.
    fn salt(&self, ui: &Ui, pane: &'static str) -> (&'static str, Option<[u32; 2]>) {
        let window = ui.ctx().content_rect().size();
        let is_tight = self.preferences.presenting || window.x < COMPACT;
        (pane, is_tight.then(|| [window.x, window.y].map(|side| side as u32)))
    }

    fn panes_around(&mut self, ui: &mut Ui, cx: &mut Cx, places: &Arrangement) {
        for Column { panes, share, widths: [least, most] } in &places.columns {
            let room = (ui.available_width() - LEAST_PICTURE).max(*least);
            let panel = match panes[..] {
                [Pane::Fields] => Panel::right(self.salt(ui, "fields")),
                _ if panes.contains(&Pane::Editor) => Panel::left(self.salt(ui, "editor")),
                _ => Panel::left(self.salt(ui, "lesson")),
            };
            let width = (ui.ctx().content_rect().width() * share).clamp(*least, *most);
            let panel = panel.frame(Frame::new()).default_size(width).size_range(*least..=room);
            panel.show(ui, |ui| filled(ui, |ui| self.stack(ui, cx, panes, places)));
        }
        if let [others @ .., last] = &places.row[..] {
            let panel = band(Panel::bottom(self.salt(ui, "row")), ui, places.row_share);
            panel.show(ui, |ui| {
                filled(ui, |ui| {
                    if !others.is_empty() {
                        let panel = Panel::left("row start").frame(Frame::new()).resizable(false);
                        let panel =
                            panel.exact_size(ui.available_width() * if *last == Pane::Editor { 0.45 } else { 0.55 });
                        panel.show(ui, |ui| filled(ui, |ui| self.stack(ui, cx, others, places)));
                    }
                    self.pane(ui, cx, *last);
                })
            });
        }
        if cx.panes.inspector {
            let panel = band(Panel::bottom(self.salt(ui, "inspector")), ui, 0.45);
            panel.show(ui, |ui| filled(ui, |ui| self.pane(ui, cx, Pane::Inspector)));
        }
        if cx.playground.debugging().is_some() && !places.has_debugger_under_editor {
            let panel = band(Panel::bottom(self.salt(ui, "debugger")), ui, 0.48);
            panel.show(ui, |ui| filled(ui, |ui| self.pane(ui, cx, Pane::Debugger)));
        }
    }

    /// From the top down.
    fn stack(&mut self, ui: &mut Ui, cx: &mut Cx, panes: &[Pane], places: &Arrangement) {
        let [others @ .., last] = panes else { return };
        if places.has_debugger_under_editor && panes.contains(&Pane::Editor) {
            let panel = band(Panel::bottom(self.salt(ui, "stacked debugger")), ui, 0.3);
            panel.show(ui, |ui| filled(ui, |ui| self.pane(ui, cx, Pane::Debugger)));
        }
        for (pane, name) in others.iter().zip(["stack top", "stack middle"]) {
            let panel = band(Panel::top((self.salt(ui, name), cx.playground.task().is_some())), ui, places.stack_share);
            panel.show(ui, |ui| filled(ui, |ui| self.pane(ui, cx, *pane)));
        }
        if *last == Pane::Lesson && places.has_strip_under_lesson {
            fields::strip::show(ui, cx);
        }
        self.pane(ui, cx, *last);
    }

    /// In all the room that is left.
    pub(super) fn pane(&mut self, ui: &mut Ui, cx: &mut Cx, pane: Pane) {
        let frame = if pane == Pane::Fields { Frame::new().fill(palette(ui).pane) } else { theme::pane(ui) };
        CentralPanel::no_frame().frame(frame).show(ui, |ui| match pane {
            Pane::Lesson => self.lesson.show(ui, cx),
            Pane::Editor => self.editor.show(ui, cx, &mut self.debugger.values),
            Pane::Debugger => self.debugger.show(ui, cx),
            Pane::Inspector => self.inspector.show(ui, cx),
            Pane::Fields => self.fields_pane(ui, cx),
        });
    }

    fn fields_pane(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let height = ui.available_height();
        let frame = theme::pane(ui).inner_margin(Margin { left: 14, right: 8, top: 8, bottom: 8 });
        let chips = (height > TALL).then_some(height * 0.2);
        Panel::bottom("presets").frame(frame).show(ui, |ui| self.presets.show(ui, cx, chips));
        let frame = frame.inner_margin(Margin { left: 10, right: 2, top: 12, bottom: 0 });
        CentralPanel::no_frame().frame(frame).show(ui, |ui| self.fields.show(ui, cx));
    }

    fn picture_pane(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if !self.is_bare {
            self.task.around_picture(ui, cx);
        }
        let is_picking = !self.is_bare && self.debugger.holds_pointer(cx);
        let room = ui.available_rect_before_wrap();
        let room = egui::UiBuilder::new().max_rect(self.class.shape().map_or(room, |shape| picture::fit(shape, room)));
        let picture;
        let (is_under_pen, flight) = (self.annotator.tool.is_some(), self.keyboard.flight(ui));
        (picture, self.room) = picture::show(&mut ui.new_child(room), cx, is_under_pen, is_picking, flight);
        if !is_picking {
            self.keyboard.take_press(ui, cx, &picture, self.is_bare);
        }
        self.picture = picture.rect;
        // A wipe or a value under the pointer would be of a picture that is not being drawn.
        if self.is_bare {
            self.inspector.over_bare_picture(ui, cx, picture.rect);
        } else if !self.class.shows_video() {
            self.over_picture(ui, cx, &picture);
        }
        self.annotator.show(ui, cx, picture.rect);
        if !self.is_bare {
            self.keyboard.show(ui, cx, picture.rect);
        }
        // That this device cannot draw the scene is for the class's bar to say.
        if self.class.shows_video() && cx.playground.scene().is_some() && !cx.playground.is_running() {
            return;
        }
        self.notes.show(ui, cx, picture.rect, self.is_bare);
        if !self.is_bare {
            keyframes::held_notice(ui, cx, picture.rect);
        }
        self.problems.show(ui, cx, picture.rect, self.is_bare);
    }
}

/// A top or bottom panel that starts with this share of the height, and can be dragged.
fn band(panel: Panel, ui: &Ui, share: f32) -> Panel {
    let height = ui.available_height();
    let panel = panel.frame(Frame::new()).resizable(true).default_size(height * share);
    panel.size_range(110.0..=(height - 140.0).max(110.0))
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
