//! The parameters and variables at a line, with structs, arrays and matrices to unfold.

use std::collections::HashSet;

use egui::{Color32, Rect, RichText, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};

use super::moment::{Moment, path_of};
use super::value_text::ValueText;
use crate::trace::{Kind, Value};
use crate::ui::Cx;
use crate::ui::icons::Icon;
use crate::ui::inspector::row::{HEIGHT, width_of};
use crate::ui::theme::palette;

const INDENT: f32 = 14.0;
/// The most of a row's width that the names may take.
const NAME_SHARE: f32 = 0.45;

#[derive(Default)]
pub struct VariableList {
    /// The paths that the user has folded or unfolded. Only the outermost structs start unfolded.
    toggled: HashSet<String>,
    /// The room that the names took when they were last shown, and so far this time.
    name_widths: [f32; 2],
}

struct Row<'a> {
    name: &'a str,
    /// As a plot names it.
    path: String,
    can_plot: bool,
    type_name: &'a str,
    value: &'a Value,
    depth: usize,
}

impl VariableList {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, moment: &Moment) {
        ui.spacing_mut().item_spacing.y = 0.0;
        self.name_widths[1] = 0.0;
        let here = &moment.trace.steps[moment.here];
        let result = here.value.as_ref().filter(|_| matches!(here.site.kind, Kind::Return | Kind::Effect));
        let variables = moment.variables.iter().map(|(step, value)| (&moment.trace.steps[*step], value, true));
        for (step, value, can_plot) in variables.chain(result.map(|value| (here, value, false))) {
            let row = Row {
                name: &step.name,
                path: path_of(step),
                can_plot,
                type_name: &step.site.type_name,
                value,
                depth: 0,
            };
            self.show_with_parts(ui, cx, moment, &row);
        }
        if self.name_widths[0] != self.name_widths[1] {
            self.name_widths[0] = self.name_widths[1];
            ui.ctx().request_discard("the names changed width");
            ui.ctx().request_repaint();
        }
    }

    fn show_with_parts(&mut self, ui: &mut Ui, cx: &mut Cx, moment: &Moment, row: &Row) {
        let has_parts = matches!(row.value, Value::Struct(_) | Value::List { .. });
        let starts_open = row.depth == 0 && matches!(row.value, Value::Struct(_));
        let is_open = has_parts.then(|| starts_open != self.toggled.contains(&row.path));
        let is_plotted = moment.curve.as_ref().is_some_and(|curve| curve.path == row.path);
        let needed = INDENT * (row.depth + 1) as f32 + width_of(ui, crate::editing::width(row.name));
        self.name_widths[1] = self.name_widths[1].max(needed);
        if show_row(ui, cx, row, self.name_widths[0], is_open, is_plotted) {
            if !has_parts {
                super::change(cx, |debugging| debugging.plotted = (!is_plotted).then(|| row.path.clone()));
            } else if !self.toggled.remove(&row.path) {
                self.toggled.insert(row.path.clone());
            }
        }
        let parts: Vec<_> = match row.value {
            _ if is_open != Some(true) => return,
            Value::Struct(members) => members.iter().map(|(name, value)| (name.to_string(), value)).collect(),
            Value::List { items, .. } => (0..).map(|index: u32| index.to_string()).zip(items).collect(),
            _ => return,
        };
        for (name, value) in parts {
            let path = format!("{}.{name}", row.path);
            let part = Row { name: &name, path, type_name: "", value, depth: row.depth + 1, ..*row };
            self.show_with_parts(ui, cx, moment, &part);
        }
    }
}

/// Returns whether it was clicked.
fn show_row(ui: &mut Ui, cx: &Cx, row: &Row, name_width: f32, is_open: Option<bool>, is_plotted: bool) -> bool {
    let sense = if row.can_plot || is_open.is_some() { Sense::click() } else { Sense::hover() };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), sense);
    let palette = palette(ui);
    let (mut name, mut value) = (ValueText::new(ui, 13.0), ValueText::new(ui, 13.0));
    name.write(row.name, palette.text);
    match row.value {
        Value::List { items, length } if is_open == Some(true) => {
            value.write_weak(&format!("{} / {length}", items.len()))
        }
        _ if is_open == Some(true) => value.write_weak(row.type_name),
        whole => value.write_value(row.name, whole),
    }
    response.widget_info(|| {
        WidgetInfo::labeled(egui::Role::Button, true, format!("{} = {}", row.name, value.text().trim_start()))
    });
    if !ui.is_rect_visible(rect) {
        return response.clicked();
    }
    if is_plotted || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 4, if is_plotted { palette.accent_wash } else { palette.card });
    }
    let left = rect.left() + INDENT * (row.depth + 1) as f32;
    if let Some(is_open) = is_open {
        let place = Rect::from_center_size(pos2(left - INDENT / 2.0, rect.center().y), Vec2::splat(10.0));
        if is_open { Icon::Down } else { Icon::Right }.paint(ui.painter(), place, palette.weak);
    }
    let middle = rect.left() + (rect.width() * NAME_SHARE).min(name_width);
    for (text, left, right) in [(&name, left, middle - 4.0), (&value, middle, rect.right())] {
        let galley = text.lay_out(ui, right - left);
        ui.painter().galley(pos2(left, rect.center().y - galley.size().y / 2.0), galley, Color32::PLACEHOLDER);
    }
    let exactly = |ui: &mut Ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        ui.label(RichText::new(format!("{} {}", row.name, row.type_name)).monospace().weak());
        ui.label(RichText::new(row.value.to_string()).monospace().strong());
        if row.can_plot && is_open.is_none() {
            ui.label(RichText::new(cx.tr("Click to plot it", "누르면 그래프로 그립니다")).small().weak());
        }
    };
    response.on_hover_ui(exactly).clicked()
}
