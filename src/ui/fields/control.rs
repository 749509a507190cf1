//! The widget that fits a field.

use egui::{Align, ComboBox, Layout, Rect, Ui, UiBuilder};

use super::number::Number;
use super::row::LEAST_NUMBER_WIDTH;
use super::rows::{component_name, names_in};
use super::{colour, direction};
use crate::course::lesson::Language;
use crate::params::Field;
use crate::playground::Command;
use crate::shader::hints::Widget;
use crate::ui::{Cx, widgets};

pub struct Control<'a> {
    field: &'a Field,
    numbers: Vec<f64>,
    /// A fed field only shows its value, until it is pinned.
    is_fed: bool,
    language: Language,
}

impl<'a> Control<'a> {
    pub fn new(cx: &Cx, field: &'a Field) -> Self {
        let inputs = cx.playground.inputs();
        let is_fed = field.active_feed(inputs.values).is_some();
        Self { field, numbers: field.live_value(&inputs), is_fed, language: cx.playground.language() }
    }

    /// A scalar, or a vector's components side by side.
    pub fn whole(mut self, ui: &mut Ui, cx: &mut Cx, rect: Rect) {
        let count = self.numbers.len();
        if self.field.is_direction() && !self.is_fed {
            let (ball, rest) = rect.split_left_right_at_x(rect.left() + rect.height() + 2.0);
            if direction::edit(&mut cell(ui, ball, count), cx, &self.field.path, &mut self.numbers) {
                self.send(cx);
            }
            if rest.width() >= LEAST_NUMBER_WIDTH * count as f32 {
                self.several(ui, cx, rest, 0..count);
            }
        } else if self.field.hints.widget != Widget::Color || self.is_fed {
            self.several(ui, cx, rect, 0..count);
        } else if colour::edit(&mut cell(ui, rect, 0), &self.field.path, &mut self.numbers) {
            self.send(cx);
        }
    }

    pub fn component(self, ui: &mut Ui, cx: &mut Cx, rect: Rect, component: usize) {
        self.several(ui, cx, rect, component..component + 1);
    }

    pub fn matrix_row(self, ui: &mut Ui, cx: &mut Cx, rect: Rect, row: usize) {
        let shape = self.field.shape;
        self.several(ui, cx, rect, (row..shape.count()).step_by(shape.rows));
    }

    fn several(mut self, ui: &mut Ui, cx: &mut Cx, rect: Rect, indices: impl ExactSizeIterator<Item = usize>) {
        const GAP: f32 = 2.0;
        let pitch = (rect.width() + GAP) / indices.len() as f32;
        let mut is_changed = false;
        for (place, index) in indices.enumerate() {
            let left = rect.left() + pitch * place as f32;
            let ui = &mut cell(ui, Rect::from_x_y_ranges(left..=left + pitch - GAP, rect.y_range()), index);
            if let Some(number) = self.one(ui, index).filter(|number| *number != self.numbers[index]) {
                (self.numbers[index], is_changed) = (number, true);
            }
        }
        if is_changed {
            self.send(cx);
        }
    }

    /// Fills `ui`, and returns the number if the user changed it.
    fn one(&self, ui: &mut Ui, index: usize) -> Option<f64> {
        let Field { path, shape, hints, .. } = self.field;
        let name = match (shape.columns, shape.rows) {
            (1, 1) => path.clone(),
            (1, _) => format!("{path} {}", component_name(hints, index, self.language)),
            (_, rows) => format!("{path}[{}][{}]", index / rows, index % rows),
        };
        let value = self.numbers[index];
        let number = Number {
            value,
            scalar: shape.scalar,
            bounds: self.field.bounds(index % shape.rows),
            is_log: hints.log,
            is_angle: hints.widget == Widget::Angle,
        };
        match hints.widget {
            _ if self.is_fed => {
                number.show(ui, &name);
                None
            }
            Widget::Toggle => widgets::switch(ui, value != 0.0, &name).clicked().then_some(f64::from(value == 0.0)),
            Widget::Choice => choose(ui, &name, names_in(self.language, &hints.choices, &hints.choices_ko), value),
            _ => number.edit(ui, &name),
        }
    }

    fn send(&self, cx: &mut Cx) {
        cx.send(Command::Set(self.field.path.clone(), self.field.fit(&self.numbers)));
    }
}

pub fn cell(ui: &mut Ui, rect: Rect, index: usize) -> Ui {
    ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect).layout(Layout::left_to_right(Align::Center)))
}

fn choose(ui: &mut Ui, name: &str, choices: &[String], value: f64) -> Option<f64> {
    let mut numbered = choices.iter().enumerate().map(|(index, choice)| (index as f64, choice));
    let current = numbered.clone().find(|(number, _)| *number == value).map(|(_, choice)| choice.clone());
    let list = ComboBox::from_id_salt("choice").selected_text(current.unwrap_or_else(|| value.to_string()));
    let shown = list
        .width(ui.available_width())
        .truncate()
        .icon(widgets::chevron)
        .popup_style(widgets::menu_style.into())
        .show_ui(ui, |ui| {
            let click = |chosen: Option<f64>, (number, choice): (f64, &String)| {
                ui.selectable_label(number == value, choice).clicked().then_some(number).or(chosen)
            };
            numbered.by_ref().fold(None, click)
        });
    shown.response.accessible_name(name);
    shown.inner.flatten()
}
