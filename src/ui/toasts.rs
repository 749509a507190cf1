//! Short notices that go away by themselves.

use std::time::Duration;

use egui::{Align2, Area, Frame, Order, Rect, Sense, Ui, vec2};

use super::icons::Icon;
use super::theme::palette;
use super::{Cx, widgets};
use crate::diagnostic::Diagnostic;

const MOST_SHOWN: usize = 4;
const NOTICE_SECONDS: f64 = 4.0;
const ERROR_SECONDS: f64 = 10.0;

#[derive(Default)]
pub struct Toasts(Vec<Toast>);

struct Toast {
    notice: Result<String, Diagnostic>,
    /// On egui's clock; none until it has been shown.
    ends: Option<f64>,
}

impl Toasts {
    pub fn push(&mut self, notice: Result<String, Diagnostic>) {
        self.0.retain(|toast| toast.notice != notice);
        self.0.push(Toast { notice, ends: None });
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    /// At the bottom of `over`. Pointing at one keeps it, and a click dismisses it.
    pub fn show(&mut self, ui: &Ui, cx: &Cx, over: Rect) {
        let now = ui.input(|input| input.time);
        self.0.retain(|toast| toast.ends.is_none_or(|ends| now < ends));
        if self.0.is_empty() {
            return;
        }
        let area = Area::new(ui.scope_id().with("toasts")).order(Order::Tooltip).pivot(Align2::CENTER_BOTTOM);
        let area = area.constrain_to(ui.ctx().content_rect().with_max_y(over.bottom()));
        area.fixed_pos(over.center_bottom() - vec2(0.0, 12.0)).show(ui.ctx(), |ui| {
            ui.set_max_width((over.width() - 24.0).clamp(280.0, 520.0));
            for toast in &mut self.0 {
                let response = toast.show(ui, cx);
                let lasts = if toast.notice.is_ok() { NOTICE_SECONDS } else { ERROR_SECONDS };
                let ends = match toast.ends {
                    _ if response.clicked() => now,
                    Some(ends) if !response.hovered() => ends,
                    _ => now + lasts,
                };
                toast.ends = Some(ends);
                ui.ctx().request_repaint_after(Duration::from_secs_f64(ends - now));
            }
        });
    }
}

impl Toast {
    fn show(&self, ui: &mut Ui, cx: &Cx) -> egui::Response {
        let palette = palette(ui);
        let shown = Frame::popup(ui.style()).inner_margin(vec2(12.0, 9.0)).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                match self.notice {
                    Ok(_) => widgets::icon(ui, Icon::Check, palette.accent),
                    Err(_) => widgets::icon(ui, Icon::Warning, palette.error),
                };
                ui.vertical(|ui| match &self.notice {
                    Ok(text) => _ = ui.label(text),
                    Err(problem) => {
                        ui.label(cx.say(&problem.message));
                        problem.location().into_iter().for_each(|place| _ = ui.weak(place));
                        problem.hints.iter().for_each(|hint| _ = ui.weak(cx.say(hint)));
                    }
                });
            });
        });
        shown.response.interact(Sense::click())
    }
}
