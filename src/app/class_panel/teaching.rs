//! "Start class": the link and its QR code, the network, who follows, and what they hand in.

use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;

use egui::{Align, Align2, Layout, RichText, Ui, vec2};

use super::qr;
use crate::class::network::Interface;
use crate::class::{Class, Options, Order};
use crate::runtime::Runtime;
use crate::ui::icons::Icon;
use crate::ui::theme::palette;
use crate::ui::{ClassPanel, Cx, Toasts, widgets};

const WIDTH: f32 = 340.0;

#[derive(Default)]
pub struct Teaching {
    pub class: Option<Class>,
    options: Options,
    interfaces: Vec<Interface>,
    is_open: bool,
    /// Whether the QR code fills the window, for the back of the room.
    is_enlarged: bool,
    shows_remote: bool,
    /// They wait for the next exchange, which can change the playground.
    orders: Vec<Order>,
}

impl ClassPanel for Teaching {
    fn has_audience(&self) -> bool {
        self.class.as_ref().is_some_and(Class::has_audience)
    }

    fn exchange(&mut self, runtime: &mut Runtime, toasts: &mut Toasts) {
        let Some(class) = &mut self.class else { return };
        for order in self.orders.drain(..) {
            let kept = runtime.language().pick("Kept as the preset", "프리셋으로 보관했습니다:");
            if let Some(outcome) = class.carry_out(order, runtime).transpose() {
                toasts.push(outcome.map(|name| format!("{kept} “{name}”")));
            }
        }
        class.exchange(runtime);
    }

    fn button(&mut self, ui: &mut Ui, cx: &mut Cx, state_folder: Option<&Path>) {
        let Some(class) = &self.class else {
            if widgets::tab(ui, false, cx.tr("Start class", "수업 시작")).clicked() {
                let options = Options { state_folder: state_folder.map(Path::to_owned), ..Options::default() };
                (self.is_open, self.interfaces) = (true, Interface::all());
                self.start(ui, cx, options);
            }
            return;
        };
        let mut text = format!("{} · {}", cx.tr("Class", "학생"), class.attendance().followers);
        if let waiting @ 1.. = class.hand_ins().len() {
            text += &format!(" (+{waiting})");
        }
        if widgets::tab(ui, true, &text).accessible_name(cx.tr("Class", "학생")).clicked() {
            (self.is_open, self.interfaces) = (!self.is_open, Interface::all());
        }
    }

    fn window(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(link) = self.class.as_ref().filter(|_| self.is_open).map(|class| class.links().student.clone()) else {
            self.shows_remote = false;
            return;
        };
        let room = ui.ctx().content_rect().size();
        let window = egui::Window::new("class").title_bar(false).resizable(false).frame(widgets::dialog_frame(ui));
        window.pivot(Align2::RIGHT_TOP).default_pos([room.x - 12.0, 48.0]).show(ui.ctx(), |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 8.0;
            self.heading(ui, cx);
            egui::ScrollArea::vertical().max_height(room.y - 140.0).min_scrolled_height(room.y - 140.0).show(
                ui,
                |ui| {
                    self.network(ui, cx);
                    self.invitation(ui, cx, &link);
                    self.hand_ins(ui, cx);
                    self.remote_control(ui, cx);
                    self.ending(ui, cx);
                },
            );
        });
        if self.is_enlarged {
            let modal = egui::Modal::new(egui::Id::unique("large QR code")).frame(widgets::dialog_frame(ui));
            let shown = modal.show(ui.ctx(), |ui| {
                ui.set_width(room.x.min(room.y * 1.2) - 80.0);
                ui.vertical_centered(|ui| {
                    let code = qr::show(ui, &link, room.min_elem() * 0.72, cx.tr("Large QR code", "큰 QR 코드"));
                    ui.label(RichText::new(&link).monospace().size(room.min_elem() * 0.036).color(palette(ui).strong));
                    code.clicked()
                })
            });
            self.is_enlarged = !(shown.should_close() || shown.inner.inner);
        }
    }
}

impl Teaching {
    /// Takes the place of a running class, whose hand-ins it keeps.
    fn start(&mut self, ui: &Ui, cx: &mut Cx, options: Options) {
        let hand_ins = self.class.take().map(|class| class.hand_ins()).unwrap_or_default();
        // Another window may have the usual port.
        let started = Class::start(&options, Arc::new(widgets::waker(ui)))
            .or_else(|_| Class::start(&Options { port: 0, ..options.clone() }, Arc::new(widgets::waker(ui))));
        match started {
            Ok(class) => self.class.insert(class).take_over(hand_ins),
            Err(problem) => cx.notify(Err(problem)),
        }
        self.options = Options { new_codes: false, ..options };
        ui.ctx().request_repaint();
    }

    fn heading(&mut self, ui: &mut Ui, cx: &Cx) {
        let attendance = self.class.as_ref().map(Class::attendance).unwrap_or_default();
        let followers = attendance.followers;
        let language = cx.playground.language();
        ui.horizontal(|ui| {
            let count = language.pick(format!("{followers} following"), format!("{followers}명 참여"));
            ui.label(RichText::new(count).size(18.0).color(palette(ui).strong));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.is_open = !widgets::icon_button(ui, Icon::Close, cx.tr("Hide the link", "링크 숨기기")).clicked();
            });
        });
    }

    fn network(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let mut address = self.options.address;
        let choices = [(Options::default().address, cx.tr("This computer only", "이 컴퓨터만").to_owned())];
        let networks = self.interfaces.iter().map(|interface| (IpAddr::from(interface.address), interface.to_string()));
        let choices: Vec<_> = choices.into_iter().chain(networks).collect();
        let chosen = choices.iter().find(|(choice, _)| *choice == address).map(|(_, name)| name.clone());
        ui.horizontal(|ui| {
            let label = ui.weak(cx.tr("Network", "네트워크"));
            let list = egui::ComboBox::from_id_salt("network").icon(widgets::chevron).width(ui.available_width());
            let shown = list.selected_text(chosen.unwrap_or_else(|| address.to_string())).show_ui(ui, |ui| {
                choices.into_iter().for_each(|(choice, name)| drop(ui.selectable_value(&mut address, choice, name)));
            });
            shown.response.labelled_by(label.id);
        });
        if address.is_loopback() {
            ui.colored_label(
                palette(ui).warning,
                cx.tr(
                    "Choose the classroom’s network to let students in.",
                    "학생이 들어오려면 교실 네트워크를 고르세요.",
                ),
            );
        }
        if address != self.options.address {
            self.start(ui, cx, Options { address, ..self.options.clone() });
        }
    }

    fn invitation(&mut self, ui: &mut Ui, cx: &mut Cx, link: &str) {
        ui.vertical_centered(|ui| {
            let code = qr::show(ui, link, 220.0, cx.tr("QR code", "QR 코드"));
            self.is_enlarged |= code.on_hover_cursor(egui::CursorIcon::ZoomIn).clicked();
            ui.label(RichText::new(link).monospace().size(12.0).color(palette(ui).strong));
        });
        ui.columns_const(|[left, right]| {
            let wide =
                |ui: &mut Ui, text| ui.add_sized(vec2(ui.available_width(), 26.0), egui::Button::new(text)).clicked();
            if wide(left, cx.tr("Copy the link", "링크 복사")) {
                copy(left, cx, link);
            }
            self.is_enlarged |= wide(right, cx.tr("Show it large", "크게 보기"));
        });
    }

    fn hand_ins(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let hand_ins = self.class.as_ref().map(Class::hand_ins).unwrap_or_default();
        ui.separator();
        widgets::caption(ui, cx.tr("Handed in", "제출물"));
        if hand_ins.is_empty() {
            ui.weak(cx.tr("Presets that students hand in appear here.", "학생이 제출한 프리셋이 여기에 나타납니다."));
        }
        for hand_in in hand_ins {
            let named = |verb| format!("{verb}: {}", hand_in.name);
            let row = |ui: &mut Ui| {
                if widgets::icon_button(ui, Icon::Close, &named(cx.tr("Dismiss", "지우기"))).clicked() {
                    self.orders.push(Order::Dismiss(hand_in.id));
                }
                if ui.button(cx.tr("Keep", "보관")).accessible_name(named(cx.tr("Keep", "보관"))).clicked() {
                    match cx.playground.place().is_embedded() {
                        true => cx.panes.offer_copy = true,
                        false => self.orders.push(Order::Keep(hand_in.id)),
                    }
                }
                if ui.button(cx.tr("Show", "보여 주기")).accessible_name(named(cx.tr("Show", "보여 주기"))).clicked()
                {
                    self.orders.push(Order::Show(hand_in.id));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(&hand_in.name).truncate()).on_hover_text(&hand_in.scene);
                });
            };
            ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row));
        }
        if !self.orders.is_empty() {
            ui.ctx().request_repaint();
        }
    }

    /// Folded away, since the window may be on the projector.
    fn remote_control(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(link) = self.class.as_ref().map(|class| class.links().teacher.clone()) else { return };
        ui.separator();
        let header = egui::CollapsingHeader::new(
            cx.tr("Remote control (hide it from the class)", "리모컨 (학생에게 보이지 마세요)"),
        )
        .open(Some(self.shows_remote));
        let shown = header.show(ui, |ui| {
            ui.vertical_centered(|ui| {
                qr::show(ui, &link, 180.0, cx.tr("The remote control’s QR code", "리모컨 QR 코드"));
                if ui.button(cx.tr("Copy the teacher’s link", "선생님 링크 복사")).clicked() {
                    copy(ui, cx, &link);
                }
            });
        });
        self.shows_remote ^= shown.header_response.clicked();
    }

    fn ending(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.horizontal(|ui| {
            let renew = ui.button(cx.tr("New links", "새 링크"));
            if renew
                .on_hover_text(cx.tr("The old ones stop working.", "이전 링크는 더 이상 열리지 않습니다."))
                .clicked()
            {
                self.start(ui, cx, Options { new_codes: true, ..self.options.clone() });
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button(RichText::new(cx.tr("End class", "수업 끝내기")).color(palette(ui).error)).clicked() {
                    *self = Self::default();
                }
            });
        });
    }
}

fn copy(ui: &Ui, cx: &mut Cx, link: &str) {
    ui.ctx().copy_text(link.to_owned());
    cx.notify(Ok(cx.tr("The link is copied.", "링크를 복사했습니다.").into()));
}
