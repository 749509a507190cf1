//! The list of hand-ins. While it is open no row moves, so a second tap can only meet the row of the first.

use std::collections::HashMap;

use egui::{Align, Button, Label, Layout, RichText, ScrollArea, Ui, UiBuilder, vec2};
use indexmap::IndexSet;

use crate::protocol::Order;
use crate::protocol::wall::HandIn;
use crate::ui::icons::Icon;
use crate::ui::theme::{RADIUS, palette};
use crate::ui::{Cx, widgets};

const ROW_HEIGHT: f32 = 48.0;
const WIDTH: f32 = 720.0;

#[derive(Default)]
pub struct HandInList {
    /// The newest first as of the opening, and then those that have come since.
    rows: IndexSet<u64>,
    includes_dismissed: bool,
}

impl HandInList {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, all: &[HandIn], folder: Option<&str>, orders: &mut Vec<Order>) {
        let listed = all.iter().rev().filter(|hand_in| self.includes_dismissed || !hand_in.is_dismissed);
        self.rows.extend(listed.map(|hand_in| hand_in.id));
        let by_id: HashMap<_, _> = all.iter().map(|hand_in| (hand_in.id, hand_in)).collect();
        let room = ui.available_rect_before_wrap();
        let column = room.shrink2(vec2(((room.width() - WIDTH) / 2.0).max(0.0), 0.0));
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(column).layout(Layout::bottom_up(Align::Min)));
        if let Some(folder) = folder {
            ui.allocate_ui_with_layout(vec2(column.width(), 28.0), Layout::right_to_left(Align::Center), |ui| {
                if ui.button(cx.tr("Copy the folder’s path", "폴더 경로 복사")).clicked() {
                    ui.ctx().copy_text(folder.to_owned());
                    cx.notify(Ok(cx.tr("The path is copied.", "경로를 복사했습니다.").into()));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(RichText::new(folder).weak()).truncate());
                });
            });
        }
        if let hidden @ 1.. = all.len().saturating_sub(self.rows.len()) {
            let text = format!("{} ({hidden})", cx.tr("List the dismissed too", "치운 제출물도 보기"));
            self.includes_dismissed |= widgets::tab(ui, false, &text).clicked();
        }
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            if self.rows.is_empty() {
                let text = cx.tr("What students hand in appears here.", "학생이 제출하면 여기에 나타납니다.");
                ui.centered_and_justified(|ui| ui.weak(text));
                return;
            }
            ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, visible| {
                for hand_in in visible.filter_map(|index| by_id.get(&self.rows[index])) {
                    orders.extend(row(ui, cx, hand_in));
                }
            });
        });
    }
}

fn row(ui: &mut Ui, cx: &mut Cx, hand_in: &HandIn) -> Option<Order> {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    ui.painter().rect_filled(rect, RADIUS, if hand_in.is_dismissed { palette(ui).bar } else { palette(ui).card });
    let inside = UiBuilder::new().id_salt(hand_in.id).max_rect(rect.shrink2(vec2(10.0, 4.0)));
    let ui = &mut ui.new_child(inside.layout(Layout::right_to_left(Align::Center)));
    let (id, mut order) = (hand_in.id, None);
    let named = |verb| format!("{verb}: {}", hand_in.name);
    let button = |ui: &mut Ui, verb| ui.add(Button::new(verb)).accessible_name(named(verb));
    // They keep their places, so that Undo lies where none of them was.
    ui.add_enabled_ui(!hand_in.is_dismissed, |ui| {
        if widgets::icon_button(ui, Icon::Close, &named(cx.tr("Dismiss", "치우기"))).clicked() {
            order = Some(Order::Dismiss(id));
        }
        let hint = cx.tr("Saves its values as a preset", "값을 프리셋으로 저장합니다");
        if button(ui, cx.tr("Keep", "보관")).on_hover_text(hint).clicked() {
            order = Some(Order::Keep(id));
        }
        if button(ui, cx.tr("Show", "보여 주기")).clicked() {
            order = Some(Order::Show(id));
        }
    });
    if hand_in.is_dismissed && widgets::icon_toggle(ui, Icon::Undo, &named(cx.tr("Undo", "되돌리기")), true).clicked()
    {
        order = Some(Order::Restore(id));
    }
    ui.with_layout(Layout::top_down(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.add_space(2.0);
        let name = RichText::new(&hand_in.name);
        let name = if hand_in.is_dismissed { name.weak().strikethrough() } else { name.color(palette(ui).strong) };
        ui.add(Label::new(name).truncate());
        ui.add(Label::new(RichText::new(super::place(cx, &hand_in.scene, hand_in.step)).small().weak()).truncate());
    });
    order
}
