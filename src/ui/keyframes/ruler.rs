//! The seconds above the lanes: which of them are in view, and the clock's place among them.

use egui::{Align2, FontId, Rangef, Rect, Response, Sense, Ui, WidgetInfo, pos2};

use crate::playground::{Command, MAX_TIME};
use crate::ui::Cx;
use crate::ui::theme::palette;

/// In seconds.
const LEAST_SPAN: f64 = 10.0;
const SPAN_STEP: f64 = 5.0;
const CLOSEST_SPAN: f64 = 0.5;
/// In points: at either end, so that a keyframe there is whole, and at least between two numbers.
const INSET: f32 = 12.0;
const NUMBER_GAP: f32 = 44.0;

#[derive(Default)]
pub struct Ruler {
    /// The seconds that hold all keyframes, with room for more.
    whole: f64,
    /// The start and the length of the part in view, once the user has zoomed.
    zoomed: Option<(f64, f64)>,
    left: f32,
    width: f32,
}

impl Ruler {
    /// It takes the top of `area`, and the lanes the rest.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, area: Rect, height: f32) {
        (self.left, self.width) = (area.left() + INSET, (area.width() - 2.0 * INSET).max(1.0));
        let (keyframes, clock, palette) = (cx.playground.keyframes(), cx.playground.clock(), palette(ui));
        // It must not change under a drag.
        if !ui.input(|input| input.pointer.any_down()) || self.whole == 0.0 {
            let last = keyframes.tracks.values().filter_map(|track| track.last()).map(|last| last.time);
            let paused_at =
                if clock.playing || !cx.playground.is_animated() { 0.0 } else { keyframes.local_time(clock.time) };
            let wanted = (last.fold(keyframes.length(), f64::max) * 1.2).max(paused_at);
            self.whole = ((wanted / SPAN_STEP).ceil() * SPAN_STEP).max(LEAST_SPAN);
        }
        self.zoom(ui, area);

        let rect = area.with_max_y(area.top() + height);
        let response = ui.interact(rect, ui.scope_id().with("ruler"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::slider(true, clock.time, cx.tr("Time of the keyframes", "키프레임 시간")));
        self.scrub(cx, &response);

        let (painter, step, (start, span)) = (ui.painter_at(area), self.step(), self.view());
        let bottom = if keyframes.tracks.is_empty() { rect.bottom() } else { area.bottom() };
        for number in (start / step).ceil() as u64..=((start + span) / step) as u64 {
            let time = (number as f64 * step * 100.0).round() / 100.0;
            let x = self.x(time);
            painter.vline(x, rect.bottom() - 4.0..=bottom, (1.0, palette.line));
            let font = FontId::proportional(11.0);
            painter.text(pos2(x, rect.bottom() - 5.0), Align2::CENTER_BOTTOM, time.to_string(), font, palette.weak);
        }
        if let Some(period) = keyframes.loop_after {
            let unreached = area.with_min_x(self.x(period)).with_min_y(rect.bottom());
            painter.rect_filled(unreached, 0, palette.well.gamma_multiply(0.7));
        }
    }

    fn zoom(&mut self, ui: &Ui, area: Rect) {
        let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area)) else { return };
        let (factor, slide) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta().x));
        let span = (self.view().1 / f64::from(factor)).max(CLOSEST_SPAN);
        let start = self.time(pointer.x - slide) - span * f64::from((pointer.x - self.left) / self.width);
        if factor != 1.0 || slide != 0.0 {
            self.zoomed = (span < self.whole).then(|| (start.clamp(0.0, self.whole - span), span));
        }
    }

    fn view(&self) -> (f64, f64) {
        self.zoomed.filter(|(start, span)| start + span <= self.whole).unwrap_or((0.0, self.whole))
    }

    /// The seconds from one number to the next.
    fn step(&self) -> f64 {
        let least = self.view().1 * f64::from(NUMBER_GAP / self.width);
        let power = 10_f64.powf(least.log10().floor());
        [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| *step >= least).unwrap_or(10.0 * power)
    }

    pub fn x(&self, time: f64) -> f32 {
        let (start, span) = self.view();
        self.left + self.width * ((time - start) / span) as f32
    }

    fn time(&self, x: f32) -> f64 {
        let (start, span) = self.view();
        start + span * f64::from((x - self.left) / self.width)
    }

    /// A round time near a place.
    pub fn snapped(&self, x: f32) -> f64 {
        let hundredths = (self.step() * 10.0).round().max(1.0);
        ((self.time(x) * 100.0 / hundredths).round() * hundredths / 100.0).clamp(0.0, MAX_TIME) + 0.0
    }

    /// Takes the clock to where the pointer is down.
    pub fn scrub(&self, cx: &mut Cx, response: &Response) {
        let is_used = response.clicked() || response.dragged_by(egui::PointerButton::Primary);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_used) {
            pause_at(cx, self.snapped(pointer.x));
        }
    }

    pub fn paint_playhead(&self, ui: &Ui, cx: &Cx, height: Rangef) {
        let x = self.x(cx.playground.keyframes().local_time(cx.playground.clock().time));
        if (self.left - 1.0..=self.left + self.width + 1.0).contains(&x) {
            ui.painter().vline(x, height.min + 19.0..=height.max, (1.5, palette(ui).strong));
        }
    }
}

/// Where nothing moves, the clock has no use.
pub fn pause_at(cx: &mut Cx, time: f64) {
    let clock = cx.playground.clock();
    if (clock.playing || clock.time != time) && cx.playground.is_animated() {
        cx.send(Command::Play(false));
        cx.send(Command::Scrub(time));
    }
}
