//! The picture's place in the window, and what the pointer does there. The app draws it, under the interface.

use egui::emath::GuiRounding;
use egui::{Align2, PointerButton, Rect, Response, Sense, TextStyle, Ui, Vec2};

use super::Cx;
use super::inspector::controls;
use super::theme::palette;
use crate::params::{Feed, Pointer};
use crate::playground::Command;

/// Points of scrolling that change the distance by a factor of e.
const SCROLL_PER_ZOOM: f32 = 400.0;

/// Takes as much as it may of the room that is left, and returns that room's pixels too. Controls added over it
/// afterwards get the pointer first, and under the teacher's pen it gets none. While pixels are picked, the
/// shader's pointer stays where it was.
pub fn show(ui: &mut Ui, cx: &mut Cx, is_under_pen: bool, is_picking: bool) -> (Response, [u32; 2]) {
    let scale = ui.pixels_per_point();
    let space = ui.available_rect_before_wrap().round_to_pixels(scale);
    let room = [space.width(), space.height()].map(|side| (side * scale).round().max(1.0) as u32);
    let place = cx.playground.framing().place(room);
    let [margin, size] = [[0, 1].map(|axis| (room[axis] - place[axis]) / 2), place]
        .map(|pixels| Vec2::from(pixels.map(|count| count as f32 / scale)));
    let rect = if place == room { space } else { Rect::from_min_size(space.min + margin, size) };
    let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, cx.tr("Picture", "화면")));
    if is_under_pen {
        send_pointer(cx, Pointer { over: false, down: false, ..cx.playground.pointer() });
    } else if rect.is_positive() {
        match is_picking {
            true => send_pointer(cx, Pointer { down: false, ..cx.playground.pointer() }),
            false => point(ui, cx, &response, rect),
        }
        steer(ui, cx, &response, rect);
    }
    (response, room)
}

/// The largest of this width over height, in the middle.
pub fn fit(shape: f32, room: Rect) -> Rect {
    let height = room.height().min(room.width() / shape);
    Rect::from_center_size(room.center(), Vec2::new(height * shape, height))
}

fn point(ui: &Ui, cx: &mut Cx, response: &Response, rect: Rect) {
    let last = cx.playground.pointer();
    let place = response.interact_pointer_pos().or(response.hover_pos());
    let pointer = Pointer {
        position: place.map_or(last.position, |place| ((rect.clamp(place) - rect.min) / rect.size()).into()),
        over: place.is_some(),
        down: response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down()),
    };
    send_pointer(cx, pointer);
}

fn send_pointer(cx: &mut Cx, pointer: Pointer) {
    if pointer != cx.playground.pointer() {
        cx.send(Command::Pointer(pointer));
    }
}

fn steer(ui: &Ui, cx: &mut Cx, response: &Response, rect: Rect) {
    let before = cx.playground.camera();
    let mut camera = before;
    let drag = response.drag_delta() / rect.height();
    if drag != egui::Vec2::ZERO {
        let orbits = response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift);
        camera = if orbits { camera.orbited(drag.into()) } else { camera.panned(drag.into()) };
    }
    let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / SCROLL_PER_ZOOM).exp());
    if response.hovered() && zoom != 1.0 {
        camera = camera.zoomed(zoom);
    }
    if camera != before && has_camera(cx) {
        cx.send(Command::Camera(Some(camera)));
    }
}

/// Whether moving the camera would show. Dragging in a flat shader must not count as a change to its preset.
pub fn has_camera(cx: &Cx) -> bool {
    cx.runtime.steered_scenes().any(|scene| scene.is_fed(&cx.playground.settings().values, Feed::follows_camera))
}

/// What is said on the picture about how it comes to be.
#[derive(Default)]
pub struct Notes {
    has_told_of_scaling: bool,
}

impl Notes {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, picture: Rect, is_bare: bool) {
        let playground = cx.playground;
        let building = cx.tr("Building…", "빌드 중…");
        if playground.is_opening() && (!is_bare || playground.is_building()) {
            centred(ui, picture, building);
        } else if playground.is_building() {
            controls::badge(ui, picture, Align2::RIGHT_BOTTOM, |ui| _ = ui.label(building));
        } else if !is_bare
            && playground.is_replaying()
            && playground.timeline().has_changes_after(playground.clock().time)
        {
            controls::badge(ui, picture, Align2::RIGHT_BOTTOM, |ui| {
                let hint = cx.tr(
                    "Drops the recorded pointer and changes, so that the present values hold at all times.",
                    "기록된 포인터와 값 변경을 지우고, 지금의 값을 모든 시간에 적용합니다.",
                );
                if ui.button(cx.tr("Forget", "기록 지우기")).on_hover_text(hint).clicked() {
                    cx.send(Command::ForgetRecording);
                }
                ui.label(cx.tr("Replaying what you did", "조작한 대로 재생 중"));
            });
        }
        if !playground.is_sharp() && !std::mem::replace(&mut self.has_told_of_scaling, true) {
            let notice = cx.tr(
                "To stay smooth, the picture is drawn smaller while it moves.",
                "부드럽게 움직이도록, 움직이는 동안에는 화면을 낮은 배율로 그립니다.",
            );
            cx.notify(Ok(notice.into()));
        }
    }
}

fn centred(ui: &Ui, over: Rect, text: &str) {
    let galley = ui.painter().layout_no_wrap(text.into(), TextStyle::Body.resolve(ui.style()), palette(ui).text);
    let place = Align2::CENTER_CENTER.align_size_within_rect(galley.size(), over);
    ui.painter().rect_filled(place.expand2(egui::vec2(14.0, 7.0)), 16, palette(ui).card);
    ui.painter().galley(place.min, galley, palette(ui).text);
}
