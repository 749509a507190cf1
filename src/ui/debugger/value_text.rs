//! Values written briefly, with a swatch for whatever may be a colour.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Galley, TextFormat, Ui};

use crate::names::Name;
use crate::trace::{Number, Value};
use crate::ui::inspector::controls::brief;
use crate::ui::theme::{Palette, palette};

/// No line has room for more bytes than this.
const LONGEST: usize = 240;
const COLOUR_WORDS: [&str; 7] = ["colour", "color", "col", "rgb", "rgba", "tint", "albedo"];
const GEOMETRY_WORDS: [&str; 15] = [
    "position",
    "pos",
    "p",
    "point",
    "at",
    "world",
    "clip",
    "normal",
    "n",
    "direction",
    "dir",
    "ray",
    "rd",
    "eye",
    "offset",
];

pub struct ValueText {
    job: LayoutJob,
    font: FontId,
    palette: &'static Palette,
}

impl ValueText {
    pub fn new(ui: &Ui, size: f32) -> Self {
        Self { job: LayoutJob::default(), font: FontId::monospace(size), palette: palette(ui) }
    }

    pub fn text(&self) -> &str {
        &self.job.text
    }

    /// On one line, cut short if need be.
    pub fn lay_out(&self, ui: &Ui, width: f32) -> std::sync::Arc<Galley> {
        ui.painter().layout_job(LayoutJob { wrap: TextWrapping::truncate_at_width(width.max(0.0)), ..self.job.clone() })
    }

    pub fn write(&mut self, text: &str, colour: Color32) {
        self.job.append(text, 0.0, TextFormat::simple(self.font.clone(), colour));
    }

    pub fn write_weak(&mut self, text: &str) {
        self.write(text, self.palette.weak);
    }

    /// Between two things on one line.
    pub fn space(&mut self) {
        if !self.job.text.is_empty() {
            self.write_weak("  ");
        }
    }

    pub fn write_value(&mut self, name: &str, value: &Value) {
        match value {
            _ if self.job.text.len() > LONGEST => {}
            Value::Number(number) => self.write_number(*number),
            Value::Vector(numbers) => {
                if let Some(background) = colour(name, numbers) {
                    self.job.append(
                        "  ",
                        0.0,
                        TextFormat { background, ..TextFormat::simple(self.font.clone(), background) },
                    );
                    self.write_weak(" ");
                }
                self.write_each(numbers, " ", |text, number| text.write_number(*number));
            }
            Value::List { items, length } => {
                self.write_weak("[");
                self.write_each(items, ", ", |text, item| text.write_value(name, item));
                self.write_weak(if items.len() < *length as usize { ", …]" } else { "]" });
            }
            Value::Struct(members) => {
                self.write_weak("{");
                self.write_each(members, ", ", |text, (name, member)| {
                    text.write_weak(&format!("{name} "));
                    text.write_value(name, member);
                });
                self.write_weak("}");
            }
        }
    }

    fn write_each<T>(&mut self, items: &[T], between: &str, write: impl Fn(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            if self.job.text.len() > LONGEST {
                return self.write_weak("…");
            }
            self.write_weak(if index > 0 { between } else { "" });
            write(self, item);
        }
    }

    fn write_number(&mut self, number: Number) {
        match number {
            Number::F32(float) if !float.is_finite() => self.write(&number.to_string(), self.palette.error),
            Number::F32(float) => self.write(&brief(float.into()), self.palette.accent),
            _ => self.write(&number.to_string(), self.palette.accent),
        }
    }
}

/// As the screen would show it. Where its name does not tell, a vector within 0..1 may be one, unless it is zero.
fn colour(name: &str, numbers: &[Number]) -> Option<Color32> {
    let &[Number::F32(r), Number::F32(g), Number::F32(b), ..] = numbers else { return None };
    let name = Name::new(name);
    let is_in_range = [r, g, b].iter().all(|channel| (0.0..=1.0).contains(channel)) && r + g + b > 0.0;
    let is_colour = name.has_any(&COLOUR_WORDS) || (is_in_range && !name.has_any(&GEOMETRY_WORDS));
    let [r, g, b] = [r, g, b].map(|channel| (channel * 255.0).round() as u8);
    is_colour.then_some(Color32::from_rgb(r, g, b))
}
