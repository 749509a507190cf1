//! The wall: plain data in, orders out. It is the same in the teacher's window and on the remote.

use std::time::Duration;

use egui::{Align, CentralPanel, Frame, Id, Layout, Panel, RichText, Ui};

use super::hand_ins::HandInList;
use super::tiles::{self, Tiles};
use crate::protocol::Order;
use crate::task::Status;
use crate::ui::icons::Icon;
use crate::ui::layout::bar;
use crate::ui::theme::palette;
use crate::ui::{Cx, widgets};
use crate::wall::View;

/// Thumbnails arrive all the time, and wake nobody.
const REFRESH: Duration = Duration::from_millis(200);
/// The width in points that the bar needs for its tabs and its filters.
const ONE_ROW: f32 = 620.0;

/// It exists for as long as the wall is open.
#[derive(Default)]
pub struct WallPanel {
    /// In place of the tiles.
    list: Option<HandInList>,
    only: Option<Status>,
    tiles: Tiles,
}

impl WallPanel {
    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, cx: &mut Cx, view: &View, folder: Option<&str>, orders: &mut Vec<Order>) -> bool {
        let (mut is_closed, is_wide) = (false, ui.ctx().content_rect().width() >= ONE_ROW);
        let is_escaped = super::cover(ui, Id::unique("wall"), |ui| {
            Panel::top("wall bar").frame(bar(ui)).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        let close = widgets::icon_button(ui, Icon::Close, cx.tr("Close the wall", "현황판 닫기"));
                        is_closed = close.clicked();
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                            self.tabs(ui, cx, view);
                            if is_wide {
                                ui.add_space(24.0);
                                self.filters(ui, cx, view);
                            }
                        });
                    });
                });
                if !is_wide && self.list.is_none() {
                    ui.horizontal_wrapped(|ui| self.filters(ui, cx, view));
                }
            });
            Panel::bottom("wall switches").frame(bar(ui)).show(ui, |ui| switches(ui, cx, view, orders));
            CentralPanel::no_frame().frame(Frame::new().inner_margin(8)).show(ui, |ui| match &mut self.list {
                Some(list) => list.show(ui, cx, &view.hand_ins, folder, orders),
                None => self.tiles.show(ui, cx, view, self.only, orders),
            });
        });
        ui.ctx().request_repaint_after(REFRESH);
        !is_closed && !is_escaped
    }

    fn tabs(&mut self, ui: &mut Ui, cx: &Cx, view: &View) {
        let present = view.overview.tiles.iter().filter(|tile| tile.is_connected).count();
        if counted_tab(ui, self.list.is_none(), cx.tr("Students", "학생"), present) {
            self.list = None;
        }
        let waiting = view.hand_ins.iter().filter(|hand_in| !hand_in.is_dismissed).count();
        if counted_tab(ui, self.list.is_some(), cx.tr("Handed in", "제출물"), waiting) {
            self.list = Some(HandInList::default());
        }
    }

    fn filters(&mut self, ui: &mut Ui, cx: &Cx, view: &View) {
        for status in [Status::Passed, Status::Working, Status::Stuck].into_iter().filter(|_| self.list.is_none()) {
            let count = view.overview.tiles.iter().filter(|tile| tile.report.status == status).count();
            let (word, is_on) = (tiles::word(cx, status), self.only == Some(status));
            let text = RichText::new(format!("{word} {count}")).color(tiles::colour(ui, status));
            let button = ui.add(egui::Button::selectable(is_on, text));
            if button.on_hover_text(cx.tr("Shows only these", "이 학생들만 봅니다")).clicked() {
                self.only = (!is_on).then_some(status);
            }
        }
    }
}

fn counted_tab(ui: &mut Ui, is_on: bool, name: &str, count: usize) -> bool {
    widgets::tab(ui, is_on, &format!("{name} {count}")).clicked()
}

fn switches(ui: &mut Ui, cx: &Cx, view: &View, orders: &mut Vec<Order>) {
    let (solutions, name) = (view.overview.sends_solutions, view.overview.shows_name);
    ui.horizontal_wrapped(|ui| {
        for (is_on, label, order) in [
            (solutions, cx.tr("Send solutions", "풀이 보내기"), Order::Solutions(!solutions)),
            (name, cx.tr("Project names", "보여 줄 때 이름 공개"), Order::ShowName(!name)),
        ] {
            let switch = widgets::switch(ui, is_on, label);
            if switch.union(ui.add(egui::Label::new(label).sense(egui::Sense::click()))).clicked() {
                orders.push(order);
            }
            ui.add_space(8.0);
        }
        if let Some(problem) = &view.overview.problem {
            ui.colored_label(palette(ui).warning, cx.say(problem));
        }
    });
}
