//! The fields pane. Rows are all one height, so only those in view cost anything.

mod colour;
mod control;
mod direction;
pub mod midi;
mod number;
mod row;
mod rows;
pub mod strip;

use std::sync::{Arc, Weak};

use egui::{Align, Layout, ScrollArea, TextEdit, Ui};

pub use self::rows::short_path;
use self::rows::{Outline, Row};
use super::Cx;
use super::icons::Icon;
use super::shortcuts::Action;
use super::theme::palette;
use crate::course::lesson::Direction;
use crate::scene::Scene;

const ROW_HEIGHT: f32 = 28.0;
const SCROLL_BAR: f32 = 6.0;

#[derive(Default)]
pub struct FieldsPane {
    outline: Outline,
    rows: Vec<Row>,
    /// What `rows` was listed from.
    listed: (Weak<Scene>, Outline),
    pub wants_search: bool,
}

impl FieldsPane {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.header(ui, cx);
        let Some(scene) = cx.playground.scene() else { return };
        super::guess::list(ui, cx, scene);
        let front = step_fields(cx);
        let mut scroll = ScrollArea::vertical().id_salt(("fields", &cx.playground.place().shader)).auto_shrink(false);
        if front != self.outline.front || self.outline.search != self.listed.1.search {
            scroll = scroll.vertical_scroll_offset(0.0);
        }
        self.outline.front = front;
        self.outline.language = cx.playground.language();
        if self.listed.0.as_ptr() != Arc::as_ptr(scene) || self.listed.1 != self.outline {
            self.rows = self.outline.rows(&scene.fields);
            self.listed = (Arc::downgrade(scene), self.outline.clone());
        }
        if self.rows.is_empty() {
            ui.weak(match scene.fields.all.is_empty() {
                true => cx.tr(
                    "Declare a var<uniform> or an override, and its controls appear here.",
                    "var<uniform>이나 override를 선언하면 여기에 컨트롤이 나타납니다.",
                ),
                false => cx.tr("No field matches.", "일치하는 필드가 없습니다."),
            });
            return;
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        scroll.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, shown| {
            for row in &self.rows[shown] {
                let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width() - SCROLL_BAR, ROW_HEIGHT));
                if row::show(ui, cx, &scene.fields, row, rect) {
                    self.outline.toggle(row);
                    ui.ctx().request_repaint();
                }
            }
        });
    }

    fn header(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 0.0), Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.add_space(SCROLL_BAR);
            ui.add_enabled_ui(cx.playground.can_redo(), |ui| Action::Redo.button(ui, cx, Icon::Redo));
            ui.add_enabled_ui(cx.playground.can_undo(), |ui| Action::Undo.button(ui, cx, Icon::Undo));
            ui.add_space(4.0);
            let name = cx.tr("Search fields", "필드 검색");
            let margin = egui::Margin { left: 28, right: 6, top: 3, bottom: 3 };
            let frame =
                egui::Frame::new().fill(palette(ui).well).corner_radius(super::theme::RADIUS).inner_margin(margin);
            let search = TextEdit::singleline(&mut self.outline.search).hint_text(name).frame(frame);
            let search = ui.add(search.desired_width(ui.available_width()).align(egui::Align2::LEFT_CENTER));
            let icon =
                egui::Rect::from_center_size(search.rect.left_center() + egui::vec2(14.0, 0.0), [14.0; 2].into());
            Icon::Search.paint(
                ui.painter(),
                icon,
                if search.has_focus() { palette(ui).accent } else { palette(ui).weak },
            );
            if std::mem::take(&mut self.wants_search) {
                search.request_focus();
            }
            if search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                self.outline.search.clear();
            }
            search.accessible_name(name);
        });
        ui.add_space(2.0);
    }
}

/// The paths that the current lesson step names.
fn step_fields(cx: &Cx) -> Vec<String> {
    let directions = cx.playground.step().into_iter().flat_map(|(_, step)| step.directions());
    directions
        .filter_map(|direction| if let Direction::Field(path) = direction { Some(path.clone()) } else { None })
        .collect()
}
