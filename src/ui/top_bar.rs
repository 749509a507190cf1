//! The bar along the top: what is open on the left, panes and preferences on the right.

use egui::{Align, Layout, Ui};

use super::annotate::Tool;
use super::icons::Icon;
use super::shortcuts::Action;
use super::theme::palette;
use super::{Cx, Workbench, scenes, widgets};

/// Widths of the bar, in points.
const ROOM_FOR_NAME: f32 = 1180.0;
const ROOM_FOR_TABS: f32 = 940.0;

impl Workbench {
    pub(super) fn top_bar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let width = ui.available_width();
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                Action::Help.button(ui, cx, Icon::Help);
                let language = widgets::tab(ui, false, cx.tr("EN", "한"));
                Action::Language.attach(language.accessible_name(Action::Language.name(cx)), cx);
                Action::Theme.button(ui, cx, if ui.visuals().dark_mode { Icon::Moon } else { Icon::Sun });
                Action::Present.toggle(ui, cx, Icon::Present, self.preferences.presenting);
                Action::Pen.toggle(ui, cx, Icon::Pen, self.annotator.tool == Some(Tool::Pen));
                divider(ui);
                self.tools(ui, cx);
                divider(ui);
                pane_toggles(ui, cx, width > ROOM_FOR_TABS);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    self.what_is_open(ui, cx, width > ROOM_FOR_NAME)
                });
            });
        });
    }

    pub(super) fn what_is_open(&mut self, ui: &mut Ui, cx: &mut Cx, is_roomy: bool) {
        ui.shrink_clip_rect(ui.max_rect().expand(4.0));
        widgets::icon(ui, Icon::Logo, palette(ui).accent);
        ui.add_space(6.0);
        if is_roomy {
            ui.label(egui::RichText::new("Sward").size(16.0).color(palette(ui).strong));
            divider(ui);
        }
        self.scenes.show(ui, cx, &self.preferences.recent);
        scenes::entry_menu(ui, cx);
        ui.weak("/");
        self.presets.menu(ui, cx);
    }
}

/// As tabs from right to left, or else in a menu.
fn pane_toggles(ui: &mut Ui, cx: &mut Cx, has_room: bool) {
    let panes = [
        cx.playground.lesson().map(|_| (Action::Lesson, cx.panes.lesson)),
        Some((Action::Editor, cx.panes.editor)),
        Some((Action::Debugger, cx.playground.debugging().is_some())),
        Some((Action::Inspector, cx.panes.inspector)),
        Some((Action::Fields, cx.panes.fields)),
    ];
    let (panes, name) = (panes.into_iter().flatten(), cx.tr("Panes", "패널"));
    let mut toggle = |ui: &mut Ui, (action, is_open): (Action, bool)| {
        let is_unsaved = action == Action::Editor && !cx.playground.overlay().is_empty();
        let text = [action.name(cx), if is_unsaved { " •" } else { "" }].concat();
        action.attach(widgets::tab(ui, is_open, &text).accessible_name(action.name(cx)), cx);
    };
    if has_room {
        panes.rev().for_each(|pane| toggle(ui, pane));
    } else {
        widgets::menu(&widgets::drop_down(ui, name, name)).show(|ui| panes.for_each(|pane| toggle(ui, pane)));
    }
}

fn divider(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(egui::vec2(13.0, 16.0));
    ui.painter().vline(rect.center().x, rect.y_range(), (1.0, palette(ui).control_hovered));
}
