//! One number as a bar: drag it, or click and type. With a range, the bar fills like a slider.

use std::f64::consts::PI;

use egui::emath::smart_aim::best_in_range_f64;
use egui::{Color32, DragValue, FontId, Label, Layout, Response, RichText, Ui, UiBuilder};

use crate::params::Scalar;
use crate::shader::hints::{Bounds, parse_number};
use crate::ui::theme::{RADIUS, palette};
use crate::ui::touch;

/// With Shift held, a drag goes this much slower.
const FINE: f64 = 0.1;
/// Below this width, digits are dropped to fit.
const NARROW: f32 = 64.0;

#[derive(Clone, Copy)]
pub struct Number {
    pub value: f64,
    pub scalar: Scalar,
    pub bounds: Option<Bounds>,
    pub is_log: bool,
    /// Radians, shown as degrees.
    pub is_angle: bool,
}

impl Number {
    /// Fills `ui`, read-only.
    pub fn show(self, ui: &mut Ui, name: &str) {
        let ui = &mut centred(ui);
        let text = RichText::new(self.text(ui.max_rect().width())).color(palette(ui).weak);
        ui.add(Label::new(text).extend()).accessible_name(name);
    }

    /// Fills `ui`. A typed number is not held to the range.
    pub fn edit(self, ui: &mut Ui, name: &str) -> Option<f64> {
        let ui = &mut centred(ui);
        let (rect, palette) = (ui.max_rect(), palette(ui));
        ui.painter().rect_filled(rect, RADIUS, palette.control);
        if let Some(fraction) = self.fraction(self.value) {
            let filled = rect.with_max_x(rect.lerp_inside([fraction as f32, 0.0]).x);
            ui.painter().with_clip_rect(filled).rect_filled(rect, RADIUS, palette.fill);
        }
        let widgets = &mut ui.visuals_mut().widgets;
        widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        widgets.hovered.weak_bg_fill = palette.strong.gamma_multiply(0.07);
        widgets.active.weak_bg_fill = Color32::TRANSPARENT;

        let is_typing = ui.memory(|memory| memory.has_focus(ui.next_auto_id()));
        let exact = if self.is_angle { self.text(f32::INFINITY) } else { self.scalar.format(self.value) };
        let text = if is_typing { exact.clone() } else { self.text(rect.width()) };
        // Leaving the box untouched must not round the value.
        let parse = |typed: &str| {
            let number = parse_number(typed.trim().trim_end_matches('°')).ok().filter(|_| typed != exact)?;
            Some(number * self.unit())
        };
        let mut value = self.value;
        let drag = DragValue::new(&mut value).speed(self.key_step()).min_size(rect.size()).clip_text(true);
        let response =
            ui.add(drag.custom_formatter(|_, _| text.clone()).custom_parser(parse).update_while_editing(false));
        if response.dragged() && !is_typing {
            value = if touch::scrolls_instead(ui, &response) { self.value } else { self.dragged(ui, &response) };
        }
        response.accessible_name(name);
        Some(self.scalar.nearest(value)).filter(|value| *value != self.value)
    }

    /// What 1 on the screen is in the shader.
    fn unit(self) -> f64 {
        if self.is_angle { PI / 180.0 } else { 1.0 }
    }

    fn text(self, width: f32) -> String {
        let digits = if width < NARROW { 2 } else { 5 };
        match self.is_angle {
            true => format!("{}°", brief(self.value / self.unit(), digits.min(4))),
            false if self.scalar.is_float() => brief(self.value, digits),
            false if width < NARROW => brief(self.value, 4),
            false => self.value.to_string(),
        }
    }

    /// For an arrow key, and for a point of dragging where there is no range.
    fn key_step(self) -> f64 {
        match self.bounds {
            Some(Bounds { step: Some(step), .. }) => step,
            _ if !self.scalar.is_float() || self.is_angle => self.unit(),
            Some(Bounds { min, max, .. }) if !self.is_log && max > min => (max - min) / 100.0,
            _ if self.is_log && self.value != 0.0 => self.value.abs() / 50.0,
            _ => (self.value.abs() / 100.0).max(0.01),
        }
    }

    /// Maps values to a scale on which the bar is even. A logarithmic range that reaches 0 is straight near it.
    fn warp(self, bounds: Bounds, value: f64, back: bool) -> f64 {
        let knee = if bounds.min > 0.0 { bounds.min / 16.0 } else { bounds.max.abs().max(-bounds.min) / 2000.0 };
        match (self.is_log, back) {
            (false, _) => value,
            (true, false) => (value / knee).asinh(),
            (true, true) => value.sinh() * knee,
        }
    }

    fn fraction(self, value: f64) -> Option<f64> {
        let bounds = self.bounds.filter(|bounds| bounds.min < bounds.max)?;
        let [min, max, value] = [bounds.min, bounds.max, value].map(|value| self.warp(bounds, value, false));
        Some(((value - min) / (max - min)).clamp(0.0, 1.0))
    }

    pub fn at_fraction(self, bounds: Bounds, fraction: f64) -> f64 {
        let [min, max] = [bounds.min, bounds.max].map(|value| self.warp(bounds, value, false));
        self.warp(bounds, egui::lerp(min..=max, fraction), true)
    }

    /// The roundest number within half a point of where the drag has got to.
    fn dragged(self, ui: &Ui, response: &Response) -> f64 {
        let key = response.id.with("unrounded");
        if response.drag_started() {
            ui.data_mut(|data| data.remove::<f64>(key));
        }
        let pace = if ui.input(|input| input.modifiers.shift) { FINE } else { 1.0 };
        let moved = f64::from(response.drag_delta().x);
        if moved == 0.0 {
            return self.value;
        }
        let advance = |start: f64, by: f64| {
            ui.data_mut(|data| {
                let unrounded = data.get_temp_mut_or(key, start);
                *unrounded += by;
                *unrounded
            })
        };
        let roundest = |low: f64, high: f64| best_in_range_f64(low / self.unit(), high / self.unit()) * self.unit();
        let Some((bounds, fraction)) = self.bounds.zip(self.fraction(self.value)) else {
            let point =
                pace * if self.scalar.is_float() { self.key_step() } else { (self.value.abs() / 100.0).max(0.1) };
            let value = advance(self.value, moved * point);
            return roundest(value - point / 2.0, value + point / 2.0);
        };
        let point = pace / f64::from(response.rect.width().max(100.0));
        let value = match advance(fraction, moved * point) {
            ..=0.0 => bounds.min,
            1.0.. => bounds.max,
            at => roundest(self.at_fraction(bounds, at - point / 2.0), self.at_fraction(bounds, at + point / 2.0)),
        };
        stepped(bounds, value)
    }
}

/// The nearest value that the bounds allow.
pub fn stepped(bounds: Bounds, value: f64) -> f64 {
    let stepped = bounds.step.map(|step| bounds.min + ((value - bounds.min) / step).round() * step);
    stepped.unwrap_or(value).max(bounds.min).min(bounds.max)
}

fn centred(ui: &mut Ui) -> Ui {
    let layout = Layout::centered_and_justified(egui::Direction::LeftToRight);
    let mut ui = ui.new_child(UiBuilder::new().layout(layout).max_rect(ui.max_rect()));
    let rect = ui.max_rect();
    ui.shrink_clip_rect(rect.expand(1.0));
    let style = ui.style_mut();
    style.spacing.button_padding.x = 0.0;
    if rect.width() < NARROW {
        style.override_font_id = Some(FontId::proportional(12.0));
        style.drag_value_text_style = egui::TextStyle::Small;
    }
    ui
}

/// About so many significant digits, but every whole one, and no trailing zeros.
fn brief(value: f64, digits: i32) -> String {
    let magnitude = value.abs().log10().floor();
    if value == 0.0 {
        "0".into()
    } else if !(f64::from(-digits)..f64::from(digits + 2)).contains(&magnitude) {
        format!("{value:.*e}", (digits - 2) as usize)
    } else {
        let decimals = (digits - 1 - magnitude as i32).clamp(0, digits + digits / 4 * 2) as usize;
        let text = format!("{value:.decimals$}");
        if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_cut_to_what_a_bar_can_show() {
        let cases = [(0.0, "0"), (0.350_000_01, "0.35"), (-12.3456, "-12.35"), (100.0, "100"), (0.008, "0.008")];
        for (value, text) in cases.into_iter().chain([(40_000.0, "40000"), (1e-7, "1.00e-7"), (3e38, "3.00e38")]) {
            assert_eq!(brief(value, 4), text);
        }
    }

    #[test]
    fn a_logarithmic_bar_gives_each_decade_the_same_room() {
        let bounds = Bounds { min: 0.01, max: 100.0, step: None };
        let number = Number { value: 0.0, scalar: Scalar::F32, bounds: Some(bounds), is_log: true, is_angle: false };
        assert!((number.fraction(1.0).unwrap() - 0.5).abs() < 1e-3);
        assert!((number.at_fraction(bounds, 0.75) - 10.0).abs() < 0.01);
    }

    #[test]
    fn a_logarithmic_bar_may_reach_or_cross_zero() {
        for min in [0.0, -5.0] {
            let bounds = Bounds { min, max: 5.0, step: None };
            let number =
                Number { value: 0.0, scalar: Scalar::F32, bounds: Some(bounds), is_log: true, is_angle: false };
            assert!((number.at_fraction(bounds, number.fraction(0.2).unwrap()) - 0.2).abs() < 1e-9);
        }
    }
}
