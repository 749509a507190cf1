//! "Start class": the link and its QR code, the network, who follows, and the wall.

use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;

use egui::{Align, Align2, Layout, RichText, Ui, vec2};

use super::qr;
use crate::class::network::Interface;
use crate::class::{Class, OpenWall, Options, Order, Position, PositionWriter, Start, default_hand_in_folder};
use crate::course::SceneRef;
use crate::gpu::size_of;
use crate::playground::Command;
use crate::protocol::Role;
use crate::runtime::Runtime;
use crate::site::app::APP;
use crate::ui::icons::Icon;
use crate::ui::theme::palette;
use crate::ui::wall::{Picture, Screens};
use crate::ui::{ClassPanel, Cx, Toasts, widgets};
use crate::wall::View;

const WIDTH: f32 = 340.0;
/// In a narrower window, the way to the wall is only through the class's panel.
const ROOM_FOR_WALL_BUTTON: f32 = 700.0;

#[derive(Default)]
pub struct Teaching {
    pub class: Option<Class>,
    options: Options,
    interfaces: Vec<Interface>,
    is_open: bool,
    /// Whether the QR code fills the window, for the back of the room.
    is_enlarged: bool,
    shows_remote: bool,
    /// Where the last class in a window was, if that was today and is not here.
    left_off: Option<(SceneRef, Position)>,
    pub screens: Screens,
    wall: Option<OpenWall>,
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

    fn cover(&self) -> Option<egui::Rect> {
        self.screens.cover()
    }

    fn button(&mut self, ui: &mut Ui, cx: &mut Cx, state_folder: Option<&Path>) {
        let Some(class) = &self.class else {
            if widgets::tab(ui, false, cx.tr("Start class", "수업 시작")).clicked() {
                let hand_ins =
                    cx.runtime.state_folder().map(|folder| default_hand_in_folder(folder, cx.playground.place()));
                self.screens.folder = hand_ins.as_ref().map(|folder| folder.display().to_string());
                let options =
                    Options { state_folder: state_folder.map(Path::to_owned), hand_ins, ..Options::default() };
                (self.is_open, self.interfaces) = (true, Interface::all());
                let here = (cx.playground.place(), cx.playground.step().map(|(index, _)| index));
                let last = cx.runtime.state_folder().and_then(|folder| Position::find(folder, &start_of(cx)));
                self.left_off = last.filter(|(place, position)| (place, position.step) != here);
                self.start(ui, cx, options);
            }
            return;
        };
        let wall = cx.tr("Wall", "현황판");
        let text = match class.hand_ins() {
            0 => wall.to_owned(),
            waiting => format!("{wall} (+{waiting})"),
        };
        if ui.ctx().content_rect().width() > ROOM_FOR_WALL_BUTTON
            && widgets::tab(ui, false, &text).accessible_name(wall).clicked()
        {
            self.screens.set_wall_open(true);
        }
        let text = format!("{} · {}", cx.tr("Class", "학생"), class.attendance().followers);
        if widgets::tab(ui, true, &text).accessible_name(cx.tr("Class", "학생")).clicked() {
            (self.is_open, self.interfaces) = (!self.is_open, Interface::all());
        }
    }

    fn window(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.cover_window(ui, cx);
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
                    self.way_back(ui, cx);
                    self.network(ui, cx);
                    self.invitation(ui, cx, &link);
                    self.way_to_wall(ui, cx);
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
    /// Takes the place of a running class.
    fn start(&mut self, ui: &Ui, cx: &mut Cx, options: Options) {
        let options =
            Options { sends_solutions: self.class.take().is_some_and(|class| class.sends_solutions()), ..options };
        // Another window may have the usual port.
        let started = Class::start(&options, Arc::new(widgets::waker(ui)))
            .or_else(|_| Class::start(&Options { port: 0, ..options.clone() }, Arc::new(widgets::waker(ui))));
        match started {
            Ok(class) => {
                let (class, folder) = (self.class.insert(class), cx.runtime.state_folder());
                folder.iter().for_each(|folder| class.keep_position(PositionWriter::new(folder, &start_of(cx))));
            }
            Err(problem) => cx.notify(Err(problem)),
        }
        self.options = Options { new_codes: false, ..options };
        ui.ctx().request_repaint();
    }

    /// A window opens on what it is asked for, so this is offered and not done.
    fn way_back(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some((place, position)) = &self.left_off else { return };
        let step = position.step.map(|index| format!(" · {}", index + 1)).unwrap_or_default();
        let text = format!("{} {}{step}", cx.tr("Resume the class at", "수업 이어서 하기:"), place.name);
        if widgets::primary_button(ui, &text).clicked() {
            cx.send(Command::Open(place.clone()));
            position.commands().into_iter().for_each(|command| cx.send(command));
            self.left_off = None;
        }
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

    /// The wall, or the work that is being shown.
    fn cover_window(&mut self, ui: &Ui, cx: &mut Cx) {
        let Some(class) = &self.class else { return };
        let projected = class.projected();
        let work = projected.as_ref().map(|(work, picture)| {
            let lend = |view| Picture::Texture(cx.texture(view), size_of(view).map(|side| side as f32).into());
            (&**work, picture.as_ref().map_or(Picture::Awaited, lend))
        });
        self.wall = self.screens.is_wall_open().then(|| self.wall.take().unwrap_or_else(|| class.open_wall()));
        let closed = View::default();
        for order in self.screens.show(ui, cx, Role::Teacher, self.wall.as_mut().map_or(&closed, OpenWall::view), work)
        {
            match order {
                Order::Keep(_) if cx.playground.place().is_embedded() => cx.panes.offer_copy = true,
                order => self.orders.push(order),
            }
        }
        self.is_open &= self.screens.cover().is_none();
    }

    fn way_to_wall(&mut self, ui: &mut Ui, cx: &Cx) {
        let button = egui::Button::new(cx.tr("Open the wall", "현황판 열기"));
        let hint = cx.tr("Every student’s picture and state, and what they hand in", "학생들의 화면과 상태, 제출물");
        if ui.add_sized(vec2(ui.available_width(), 26.0), button).on_hover_text(hint).clicked() {
            self.screens.set_wall_open(true);
            ui.ctx().request_repaint();
        }
        if APP.is_none() {
            let lacking = cx.tr(
                "This build lacks the browser app, so browsers get only the video. A release has it, as does scripts/run.",
                "이 빌드에는 브라우저 앱이 없어 브라우저에는 영상만 보입니다. 릴리스나 scripts/run으로 만든 빌드에는 있습니다.",
            );
            ui.colored_label(palette(ui).warning, lacking);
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

/// Having settings of its own, it finds only a class that a window has had lately.
fn start_of(cx: &Cx) -> Start {
    Start { place: cx.playground.place().clone(), names_scene: true, has_settings: true, fingerprint: "window".into() }
}
