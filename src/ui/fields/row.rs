//! One row: a name on the left, a control in the middle, and a reset or a pin on the right.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Rect, Response, Role, Sense, TextStyle, Ui, UiBuilder, Vec2, WidgetInfo, pos2, vec2,
};

use super::control::Control;
use super::rows::{Heading, Kind, Row};
use crate::params::{Fields, Node, Values};
use crate::playground::Command;
use crate::shader::hints::Widget;
use crate::ui::icons::Icon;
use crate::ui::theme::palette;
use crate::ui::{Cx, guess, keyframes, widgets};

const INDENT: f32 = 10.0;
/// Before a name, for the fold's arrow.
const GUTTER: f32 = 14.0;
const END_WIDTH: f32 = 26.0;
/// With less for each, a vector's numbers would be cut, and show only when it is unfolded.
pub const LEAST_NUMBER_WIDTH: f32 = 28.0;
/// The name's share of the width.
const NAME_SHARE: f32 = 0.44;

/// Returns whether the user folded or unfolded it.
pub fn show(ui: &mut Ui, cx: &mut Cx, fields: &Fields, row: &Row, rect: Rect) -> bool {
    let ui = &mut ui.new_child(UiBuilder::new().scope_id(egui::Id::unique(("field", &row.key))).max_rect(rect));
    let palette = palette(ui);
    let start = rect.left() + INDENT * f32::from(row.depth.min(5));
    let split = rect.left() + (rect.width() * NAME_SHARE).min(190.0).round();
    let span = |left: f32, right: f32| Rect::from_x_y_ranges(left..=right, rect.top() + 2.0..=rect.bottom() - 2.0);
    let (mut name, control) = (span(start, split - 4.0), span(split, rect.right() - END_WIDTH));
    let index = match row.kind {
        Kind::Heading(heading) => return self::heading(ui, cx, row, heading, span(start, rect.right())),
        Kind::Branch(node) | Kind::Field(node) | Kind::Component(node, _) | Kind::MatrixRow(node, _) => node,
    };
    let node = &fields.nodes[index];
    let field = &fields.all[node.fields.start];
    let is_cramped = control.width() < LEAST_NUMBER_WIDTH * field.shape.rows as f32;
    let is_unfolded_or_cramped = row.is_open.is_some_and(|is_open| is_open || is_cramped);
    match row.kind {
        Kind::Branch(_) => {
            let text = if node.is_array { format!("× {}", node.children.len()) } else { node.type_name.to_string() };
            paint_text(ui, control.shrink2(vec2(6.0, 0.0)), &text, palette.weak);
        }
        Kind::Component(_, component) => Control::new(cx, field).component(ui, cx, control, component),
        Kind::MatrixRow(_, index) => {
            Control::new(cx, field).matrix_row(ui, cx, span(start + GUTTER, control.right()), index);
            return false;
        }
        _ if field.shape.columns > 1
            || (is_unfolded_or_cramped && field.hints.widget != Widget::Color && !field.is_direction()) =>
        {
            paint_text(ui, control.shrink2(vec2(6.0, 0.0)), &node.type_name, palette.weak)
        }
        _ => Control::new(cx, field).whole(ui, cx, control),
    }
    match row.kind {
        Kind::Field(_) if field.shape.columns == 1 => super::midi::menu(ui, cx, field, None, control),
        Kind::Component(_, component) => super::midi::menu(ui, cx, field, Some(component), control),
        _ => {}
    }
    if matches!(row.kind, Kind::Component(..)) {
        paint_text(
            ui,
            name.with_min_x(start + GUTTER),
            &row.label,
            if row.depth > 0 { palette.weak } else { palette.text },
        );
        return false;
    }

    let is_changed = is_changed(fields, node, &cx.playground.settings().values);
    let is_keyed = cx.playground.keyframes().has(&node.path);
    if node.children.is_empty() && (is_keyed || cx.panes.shows_keyframes || ui.rect_contains_pointer(rect)) {
        name.max.x -= keyframes::DIAMOND_WIDTH;
        keyframes::diamond(ui, cx, &node.path, span(name.right(), split - 2.0));
    }
    let response = fold(ui, row, name, &row.label);
    paint_text(ui, name.with_min_x(start + GUTTER), &row.label, if is_changed { palette.accent } else { palette.text });
    let end = &mut ui.new_child(UiBuilder::new().id_salt("end").max_rect(span(control.right(), rect.right())));
    if cx.playground.is_held(&node.path) {
        let name = format!("{} {}", cx.tr("Back to the keyframes of", "키프레임으로 돌아가기:"), node.path);
        if widgets::icon_button(end, Icon::Reset, &name).clicked() {
            cx.send(Command::Reset(node.path.clone()));
        }
    } else if field.feed.is_some() && node.children.is_empty() && !is_keyed {
        let name = if is_changed { cx.tr("Unpin", "고정 해제") } else { cx.tr("Pin", "고정") };
        if widgets::icon_toggle(end, Icon::Pin, &format!("{name} {}", node.path), is_changed).clicked() {
            let pin = Command::Set(node.path.clone(), field.live_value(&cx.playground.inputs()));
            cx.send(if is_changed { Command::Reset(node.path.clone()) } else { pin });
        }
    } else if is_changed {
        let name = format!("{} {}", cx.tr("Reset", "기본값으로:"), node.path);
        if widgets::icon_button(end, Icon::Reset, &name).clicked() {
            cx.send(Command::Reset(node.path.clone()));
        }
    }
    response.on_hover_ui(|ui| tooltip(ui, cx, fields, node)).clicked()
}

fn heading(ui: &mut Ui, cx: &Cx, row: &Row, heading: Heading, rect: Rect) -> bool {
    let text = match heading {
        Heading::Named => &row.label,
        Heading::Step => cx.tr("In this step", "이 단계의 필드"),
        Heading::Uniforms => cx.tr("Uniforms", "유니폼"),
        Heading::Overrides => cx.tr("Overrides", "오버라이드"),
        Heading::Fed => cx.tr("Fed by the app", "앱이 넣어 주는 값"),
    };
    let rect = rect.translate(vec2(0.0, 2.0));
    let response = fold(ui, row, rect, text);
    let palette = palette(ui);
    let colour = if row.is_front { palette.accent } else { palette.weak };
    let mut job = LayoutJob::simple_singleline(text.to_uppercase(), FontId::proportional(12.0), colour);
    job.sections.iter_mut().for_each(|section| section.format.extra_letter_spacing = 0.8);
    let written = paint_job(ui, rect.with_min_x(rect.left() + GUTTER), job);
    let line = (written.right() + 8.0).min(rect.right())..=rect.right();
    ui.painter().hline(line, rect.center().y, (1.0, if row.is_front { palette.accent_wash } else { palette.line }));
    response.clicked()
}

/// The name's area, with an arrow if the row has something under it.
fn fold(ui: &mut Ui, row: &Row, rect: Rect, name: &str) -> Response {
    let sense = if row.is_open.is_some() { Sense::CLICK } else { Sense::hover() };
    let response = ui.interact(rect, ui.scope_id().with("name"), sense);
    let role = if row.is_open.is_some() { Role::DisclosureTriangle } else { Role::Label };
    response.widget_info(|| WidgetInfo::labeled(role, true, name));
    if let Some(is_open) = row.is_open {
        let arrow = Rect::from_center_size(pos2(rect.left() + 5.0, rect.center().y), Vec2::splat(11.0));
        let colour = if response.hovered() { palette(ui).strong } else { palette(ui).weak };
        if is_open { Icon::Down } else { Icon::Right }.paint(ui.painter(), arrow, colour);
    }
    response
}

fn paint_text(ui: &Ui, rect: Rect, text: &str, colour: Color32) {
    paint_job(ui, rect, LayoutJob::simple_singleline(text.to_owned(), TextStyle::Body.resolve(ui.style()), colour));
}

/// Cuts it short where it does not fit, and returns where it went.
fn paint_job(ui: &Ui, rect: Rect, job: LayoutJob) -> Rect {
    let galley = ui.painter().layout_job(LayoutJob { wrap: TextWrapping::truncate_at_width(rect.width()), ..job });
    let place = Align2::LEFT_CENTER.align_size_within_rect(galley.size(), rect);
    ui.painter().galley(place.min, galley, Color32::PLACEHOLDER);
    place
}

/// Whether anything at or under the node is pinned, or differs from the shader's default.
fn is_changed(fields: &Fields, node: &Node, values: &Values) -> bool {
    let near = values.range(node.path.clone()..).take_while(|(path, _)| path.starts_with(&node.path));
    let mut set = near.filter_map(|(path, _)| fields.index_of(path)).filter(|index| node.fields.contains(index));
    set.any(|index| fields.all[index].feed.is_some() || fields.all[index].value(values) != fields.all[index].default)
}

fn tooltip(ui: &mut Ui, cx: &Cx, fields: &Fields, node: &Node) {
    let (english, korean) = (&node.hints.doc, &node.hints.doc_ko);
    let docs = cx.playground.language().pick([english, korean], [korean, english]);
    if let Some(doc) = docs.into_iter().find(|doc| !doc.is_empty()) {
        ui.label(doc);
    }
    ui.label(egui::RichText::new(format!("{}: {}", node.path, node.type_name)).monospace().color(palette(ui).weak));
    if let Some(guessed) = fields.assumptions.iter().find(|guessed| guessed.subject == node.path) {
        guess::describe(ui, cx, guessed);
    }
    let field = &fields.all[node.fields.start];
    if node.children.is_empty() && field.feed.is_none() {
        let numbers: Vec<_> = field.default.iter().map(|&number| field.shape.scalar.format(number)).collect();
        ui.weak(format!("{} {}", cx.tr("Default:", "기본값:"), numbers.join(", ")));
    }
}
