//! The picture's place in the window, and what the pointer does there. The app draws it, under the interface.

use egui::emath::GuiRounding;
use egui::{Align2, Event, MouseWheelUnit, PointerButton, Rect, Response, Sense, TextStyle, Ui, Vec2};

use super::Cx;
use super::inspector::controls;
use super::theme::palette;
use crate::params::{Feed, Pointer};
use crate::playground::Command;

/// Points of scrolling that change the distance by a factor of e.
const SCROLL_PER_ZOOM: f32 = 400.0;
/// A browser and a touchpad give points, and no notches.
const SCROLL_PER_NOTCH: f32 = 100.0;

/// Takes as much as it may of the room that is left, and returns that room's pixels too. Controls added over it
/// afterwards get the pointer first, and under the teacher's pen it gets none. While pixels are picked, the
/// shader's pointer stays where it was. `flight` is how far a flying camera goes in this frame.
pub fn show(
    ui: &mut Ui,
    cx: &mut Cx,
    is_under_pen: bool,
    is_picking: bool,
    flight: Option<[f32; 3]>,
) -> (Response, [u32; 2]) {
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
            false => point(ui, cx, &response),
        }
        steer(ui, cx, &response, flight);
    }
    (response, room)
}

/// The largest of this width over height, in the middle.
pub fn fit(shape: f32, room: Rect) -> Rect {
    let height = room.height().min(room.width() / shape);
    Rect::from_center_size(room.center(), Vec2::new(height * shape, height))
}

fn point(ui: &Ui, cx: &mut Cx, response: &Response) {
    let (last, rect) = (cx.playground.pointer(), response.rect);
    let place = response.interact_pointer_pos().or(response.hover_pos());
    let pointer = Pointer {
        position: place.map_or(last.position, |place| ((rect.clamp(place) - rect.min) / rect.size()).into()),
        over: place.is_some(),
        down: response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down()),
    };
    // A press and its release may fall in one frame.
    if response.clicked_by(PointerButton::Primary) && ui.input(|input| input.pointer.primary_pressed()) {
        cx.send(Command::Pointer(Pointer { down: true, ..pointer }));
        cx.send(Command::Pointer(pointer));
    } else {
        send_pointer(cx, pointer);
    }
    let notches: f32 = ui.input(|input| input.events.iter().map(notches).sum());
    if notches != 0.0 && response.hovered() && is_fed(cx, Feed::follows_wheel) {
        cx.send(Command::Wheel(notches));
    }
}

fn notches(event: &Event) -> f32 {
    match event {
        // That is a zoom, and the camera's.
        Event::MouseWheel { modifiers, .. } if modifiers.command => 0.0,
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => delta.y / SCROLL_PER_NOTCH,
        Event::MouseWheel { delta, .. } => delta.y,
        _ => 0.0,
    }
}

fn send_pointer(cx: &mut Cx, pointer: Pointer) {
    if pointer != cx.playground.pointer() {
        cx.send(Command::Pointer(pointer));
    }
}

fn steer(ui: &Ui, cx: &mut Cx, response: &Response, flight: Option<[f32; 3]>) {
    let before = cx.playground.camera();
    let mut camera = before;
    let drag = response.drag_delta() / response.rect.height();
    if drag != Vec2::ZERO {
        camera = match response.dragged_by(PointerButton::Primary) {
            true if flight.is_some() => camera.turned(drag.into()),
            true if !ui.input(|input| input.modifiers.shift) => camera.orbited(drag.into()),
            _ => camera.panned(drag.into()),
        };
    }
    if let Some(step) = flight {
        camera = camera.flown(step.map(|part| part * camera.distance));
    }
    // A shader that reads the wheel has it to itself.
    let scroll = if is_fed(cx, Feed::follows_wheel) { 0.0 } else { ui.input(|input| input.smooth_scroll_delta().y) };
    let zoom = ui.input(|input| input.zoom_delta()) * (scroll / SCROLL_PER_ZOOM).exp();
    if response.hovered() && zoom != 1.0 {
        let has_lens = flight.is_some() && is_fed(cx, Feed::follows_lens);
        camera = if has_lens { camera.magnified(zoom) } else { camera.zoomed(zoom) };
    }
    if camera != before && has_camera(cx) {
        cx.send(Command::Camera(Some(camera)));
    }
}

/// Whether moving the camera would show. Dragging in a flat shader must not count as a change to its preset.
pub fn has_camera(cx: &Cx) -> bool {
    is_fed(cx, Feed::follows_camera)
}

/// Whether the scene, or a task's target, reads a feed of this kind.
pub fn is_fed(cx: &Cx, kind: fn(Feed) -> bool) -> bool {
    cx.runtime.steered_scenes().any(|scene| scene.is_fed(&cx.playground.settings().values, kind))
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
                    "Drops the recorded pointer, keys and changes, so that the present values hold at all times.",
                    "기록된 포인터, 키, 값 변경을 지우고, 지금의 값을 모든 시간에 적용합니다.",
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
