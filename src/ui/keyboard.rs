//! Giving the keyboard to the shader or to the flying camera, and taking it back.

use egui::{Align2, Rect, Response, StrokeKind, Ui};

use super::icons::Icon;
use super::inspector::controls;
use super::key_capture::KeyCapture;
use super::shortcuts::Action;
use super::theme::{CONTROL_HEIGHT, palette};
use super::{Cx, picture, widgets};
use crate::params::{Feed, KeySet, key_code};
use crate::playground::Command;

/// With Shift held, the camera flies this much faster.
const HASTE: f32 = 4.0;
/// In seconds. After a stall, the camera does not leap.
const LONGEST_STEP: f32 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Shader,
    Camera,
}

impl Holder {
    fn has_use(self, cx: &Cx) -> bool {
        match self {
            Self::Shader => picture::is_fed(cx, Feed::follows_keys),
            Self::Camera => picture::has_camera(cx),
        }
    }

    fn notice(self, cx: &Cx) -> &'static str {
        match self {
            Self::Shader => cx.tr("The shader has the keyboard", "셰이더가 키보드를 쓰는 중"),
            Self::Camera => cx.tr("Flying: WASD, Q, E, drag", "비행 중: WASD, Q, E, 드래그"),
        }
    }
}

#[derive(Default)]
pub struct Keyboard {
    holder: Option<Holder>,
    held: KeySet,
}

impl Keyboard {
    pub fn is_flying(&self) -> bool {
        self.holder == Some(Holder::Camera)
    }

    /// Gives it, or takes it back from the same holder.
    pub fn toggle(&mut self, ui: &Ui, cx: &mut Cx, holder: Holder, is_bare: bool) {
        if self.holder == Some(holder) {
            self.give(ui, cx, None);
        } else if holder.has_use(cx) {
            self.give(ui, cx, Some(holder));
            if is_bare {
                cx.notify(Ok(format!("{}. {}", holder.notice(cx), cx.tr("Esc ends it.", "Esc로 끝냅니다."))));
            }
        } else {
            let notice = match holder {
                Holder::Shader => cx.tr("This shader reads no keys.", "이 셰이더는 키 입력을 읽지 않습니다."),
                Holder::Camera => cx.tr("This shader has no camera.", "이 셰이더에는 카메라가 없습니다."),
            };
            cx.notify(Ok(notice.into()));
        }
    }

    fn give(&mut self, ui: &Ui, cx: &mut Cx, holder: Option<Holder>) {
        KeyCapture::turn(ui.ctx(), holder.is_some());
        self.pass_on(ui, cx);
        self.holder = holder;
        if holder.is_some() {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        ui.ctx().request_repaint();
    }

    fn pass_on(&mut self, ui: &Ui, cx: &mut Cx) {
        for keys in KeyCapture::take_states(ui.ctx()) {
            self.held = keys;
            if self.holder == Some(Holder::Shader) {
                cx.send(Command::Keys(keys));
            }
        }
    }

    /// Once a frame, whatever is shown. It goes back at Escape, and to a text box or a dialog.
    pub fn follow(&mut self, ui: &Ui, cx: &mut Cx) {
        self.pass_on(ui, cx);
        let is_wanted = ui.ctx().text_edit_focused() || ui.memory(|memory| memory.top_modal_layer().is_some());
        if self.holder.is_some_and(|holder| is_wanted || !KeyCapture::is_on(ui.ctx()) || !holder.has_use(cx)) {
            self.give(ui, cx, None);
        }
    }

    /// While the camera flies: how far it goes in this frame, in its distances from its target.
    pub fn flight(&self, ui: &Ui) -> Option<[f32; 3]> {
        let pace = if key_code("Shift").is_some_and(|shift| self.held.contains(shift)) { HASTE } else { 1.0 };
        let step = pace * ui.input(|input| input.stable_dt).min(LONGEST_STEP);
        self.is_flying().then(|| self.held.movement().map(|part| part * step))
    }

    /// A press on the picture of a shader that reads keys gives it the keyboard.
    pub fn take_press(&mut self, ui: &Ui, cx: &mut Cx, picture: &Response, is_bare: bool) {
        // Over two slow frames a press is neither a click nor a drag.
        let is_pressed =
            picture.clicked() || (picture.is_pointer_button_down_on() && ui.input(|input| input.pointer.any_pressed()));
        if is_pressed && self.holder.is_none() && Holder::Shader.has_use(cx) {
            self.toggle(ui, cx, Holder::Shader, is_bare);
        }
    }

    /// Says on the picture who has it, or offers it to a shader that reads keys.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, picture: Rect) {
        // The corner itself names the wipe's other side.
        let above = if cx.runtime.other_side().is_some() { CONTROL_HEIGHT + 12.0 } else { 0.0 };
        let corner = picture.with_min_y(picture.top() + above);
        if let Some(holder) = self.holder {
            ui.painter().rect_stroke(picture, 0, (2.0, palette(ui).accent), StrokeKind::Inside);
            controls::badge(ui, corner, Align2::RIGHT_TOP, |ui| {
                if widgets::icon_button(ui, Icon::Close, cx.tr("Take the keyboard back", "키보드 되찾기")).clicked()
                {
                    self.give(ui, cx, None);
                }
                widgets::key_cap(ui, "Esc");
                ui.label(holder.notice(cx));
            });
        } else if Holder::Shader.has_use(cx) {
            controls::badge(ui, corner, Align2::RIGHT_TOP, |ui| {
                widgets::key_cap(ui, &Action::GiveKeys.keys(ui));
                Action::GiveKeys.attach(widgets::tab(ui, false, Action::GiveKeys.name(cx)), cx);
            });
        }
    }
}
