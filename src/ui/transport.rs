//! The bar under the picture: the clock, the timeline, and how the picture is drawn.

use egui::{Align, DragValue, Layout, Rect, Sense, Ui, WidgetInfo, pos2, vec2};

use super::icons::Icon;
use super::shortcuts::Action;
use super::sound::SoundMenu;
use super::theme::{CONTROL_HEIGHT, palette};
use super::{Cx, actions, keyframes, picture, quality};
use crate::playground::{Command, MAX_TIME};

/// The timeline's first length in seconds. It doubles as the clock reaches its end.
const FIRST_SPAN: f64 = 30.0;
/// The frame rate is averaged over this many seconds, or over one frame if that is longer.
const RATE_WINDOW: f64 = 0.5;
/// In points. The first is with its longest label.
const QUALITY_WIDTH: f32 = 90.0;
const TIME_WIDTH: f32 = 64.0;

#[derive(Default)]
pub struct Transport {
    pub sound: SoundMenu,
    span: f64,
    /// Whether the clock was playing when the timeline was taken hold of.
    held: Option<bool>,
    /// When counting began, on egui's clock, and at which picture.
    counted: (f64, u64),
    frame_rate: Option<f64>,
}

impl Transport {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, is_flying: bool) {
        let values = &cx.playground.settings().values;
        let is_moving =
            cx.playground.is_animated() || cx.runtime.steered_scenes().any(|scene| scene.is_animated(values));
        self.count_frames(ui, cx, is_moving);
        // A blend that is over can be gone back to.
        let is_animated = is_moving || !cx.playground.animation().is_empty();
        let is_roomy = ui.available_width() > 470.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.add_enabled_ui(is_animated, |ui| {
                Action::PlayOrPause.button(
                    ui,
                    cx,
                    if cx.playground.clock().playing { Icon::Pause } else { Icon::Play },
                );
            });
            // A painting is wiped by a restart, though nothing in it moves.
            let has_feedback = cx.playground.scene().is_some_and(|scene| scene.has_feedback());
            ui.add_enabled_ui(is_animated || has_feedback, |ui| Action::Restart.button(ui, cx, Icon::Restart));
            ui.add_enabled_ui(is_animated, |ui| {
                if is_roomy {
                    Action::StepBack.button(ui, cx, Icon::StepBack);
                    Action::StepForward.button(ui, cx, Icon::StepForward);
                }
            });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                // Beside open panes there may be little room: what does not fit is left out.
                if ui.available_width() < CONTROL_HEIGHT {
                    return;
                }
                Action::FullScreen.toggle(ui, cx, Icon::FullScreen, actions::is_full_screen(ui));
                if is_roomy {
                    Action::Screenshot.button(ui, cx, Icon::Camera);
                }
                if ui.available_width() >= CONTROL_HEIGHT {
                    self.sound.button(ui, cx);
                }
                if picture::has_camera(cx) && ui.available_width() >= CONTROL_HEIGHT {
                    Action::ResetCamera.button(ui, cx, Icon::Target);
                    if is_roomy {
                        Action::Fly.toggle(ui, cx, Icon::Fly, is_flying);
                    }
                }
                if ui.available_width() >= CONTROL_HEIGHT {
                    keyframes::button(ui, cx, is_roomy);
                }
                if ui.available_width() >= QUALITY_WIDTH {
                    quality::button(ui, cx, self.frame_rate);
                }
                if ui.available_width() < TIME_WIDTH {
                    return;
                }
                ui.add_enabled_ui(is_animated, |ui| {
                    time(ui, cx);
                    self.timeline(ui, cx);
                })
                .response
                .on_disabled_hover_text(
                    cx.tr("Nothing in this scene follows the clock.", "이 장면은 시간에 따라 바뀌지 않습니다."),
                );
            });
        });
    }

    fn count_frames(&mut self, ui: &Ui, cx: &Cx, is_animated: bool) {
        let now = (ui.input(|input| input.time), cx.runtime.frames());
        let elapsed = now.0 - self.counted.0;
        if !is_animated || !cx.playground.clock().playing {
            (self.counted, self.frame_rate) = (now, None);
        } else if elapsed >= RATE_WINDOW && now.1 > self.counted.1 {
            (self.frame_rate, self.counted) = (Some((now.1 - self.counted.1) as f64 / elapsed), now);
        }
    }

    fn timeline(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let size = vec2(ui.available_width().max(0.0), CONTROL_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        let rail = Rect::from_center_size(rect.center(), vec2(rect.width() - 20.0, 4.0));
        let clock = cx.playground.clock();
        response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), clock.time, cx.tr("Timeline", "타임라인")));
        if !rail.is_positive() {
            return;
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| ui.is_enabled()) {
            let time = f64::from(((pointer.x - rail.left()) / rail.width()).clamp(0.0, 1.0)) * self.span;
            self.held.get_or_insert(clock.playing);
            if time != clock.time || clock.playing {
                cx.send(Command::Play(false));
                cx.send(Command::Scrub(time));
            }
        } else if let Some(was_playing) = self.held.take() {
            cx.send(Command::Play(was_playing));
        } else if clock.time > self.span || clock.time < 1.0 {
            self.span = FIRST_SPAN * (clock.time / FIRST_SPAN).log2().ceil().max(0.0).exp2();
        }
        self.span = self.span.max(FIRST_SPAN);

        let palette = palette(ui);
        let along = |time: f64| rail.left() + rail.width() * (time / self.span).min(1.0) as f32;
        let knob = pos2(along(clock.time), rail.center().y);
        let colour = if cx.playground.is_catching_up() { palette.warning } else { palette.accent };
        ui.painter().rect_filled(rail, 2, palette.control_hovered);
        if let Some(end) = cx.playground.timeline().end() {
            ui.painter().rect_filled(rail.with_max_x(along(end)), 2, palette.accent.gamma_multiply(0.35));
        }
        ui.painter().rect_filled(rail.with_max_x(knob.x), 2, colour);
        for blend in &cx.playground.animation().blends {
            let (start, end) = (along(blend.start), along(blend.start + blend.seconds));
            ui.painter().hline(start..=end, rail.top() - 4.0, (2.0, palette.weak));
        }
        ui.painter().circle_filled(knob, if response.hovered() || self.held.is_some() { 7.0 } else { 5.5 }, colour);
    }
}

fn time(ui: &mut Ui, cx: &mut Cx) {
    let mut time = cx.playground.clock().time;
    ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
    ui.style_mut().drag_value_text_style = egui::TextStyle::Monospace;
    ui.spacing_mut().button_padding.x = 2.0;
    let drag = DragValue::new(&mut time).range(0.0..=MAX_TIME).speed(0.01).fixed_decimals(2).suffix(" s");
    let response = ui.add(drag.min_size(vec2(TIME_WIDTH, CONTROL_HEIGHT)).update_while_editing(false));
    // A running clock would overwrite what is being typed.
    if response.has_focus() && cx.playground.clock().playing {
        cx.send(Command::Play(false));
    }
    if response.accessible_name(cx.tr("Time", "시간")).changed() {
        cx.send(Command::Scrub(time));
    }
}
