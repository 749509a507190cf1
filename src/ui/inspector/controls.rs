//! Small pieces that the inspector's views share.

use std::time::Duration;

use egui::scroll_area::ScrollBarVisibility;
use egui::{Align, Color32, Frame, Layout, Margin, Rect, RichText, ScrollArea, Ui, UiBuilder};

use crate::diagnostic::Diagnostic;
use crate::gpu::{Readback, Texels};
use crate::jobs::Pending;
use crate::ui::theme::{RADIUS, palette};
use crate::ui::{Cx, widgets};

const POLL: Duration = Duration::from_millis(20);
/// Between the columns of [`split`].
pub const GAP: f32 = 14.0;

/// The GPU wakes nobody when it has finished.
pub fn poll_again(ui: &Ui, is_waiting: bool) {
    if is_waiting {
        ui.ctx().request_repaint_after(POLL);
    }
}

/// A read-back fails only when the device is lost, which the window reports.
pub fn read_back<T>(readback: Readback, decode: impl Fn(Texels) -> T + Send + 'static) -> Pending<Option<T>> {
    Box::new(move || readback.poll().map(|texels| texels.ok().map(&decode)))
}

/// Lays out from the top of `rect`, and neither grows nor paints past it.
pub fn within<R>(ui: &mut Ui, rect: Rect, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let rect = rect.with_max_x(rect.max.x.max(rect.min.x)).with_max_y(rect.max.y.max(rect.min.y));
    let mut inner = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Min)));
    inner.shrink_clip_rect(rect.expand(2.0));
    contents(&mut inner)
}

/// The room that is left, as a column of this width and another with the rest.
pub fn split(ui: &Ui, left_width: f32) -> (Rect, Rect) {
    let room = ui.available_rect_before_wrap();
    (room.with_max_x(room.left() + left_width), room.with_min_x(room.left() + left_width + GAP))
}

/// A line of controls that scrolls where it does not fit.
pub fn strip(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let area = ScrollArea::horizontal().id_salt(ui.next_auto_id());
    area.scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(ui, |ui| ui.horizontal(contents));
}

/// A drop-down list called `name`. Returns the index of the option that was clicked.
pub fn choose<S: AsRef<str>>(ui: &mut Ui, name: &str, options: &[S], current: usize) -> Option<usize> {
    let button = widgets::drop_down(ui, RichText::new(options.get(current)?.as_ref()).strong(), name);
    let mut clicked = None;
    let list = |ui: &mut Ui| {
        for (index, option) in options.iter().enumerate() {
            if ui.selectable_label(index == current, option.as_ref()).clicked() {
                clicked = Some(index);
            }
        }
    };
    widgets::menu(&button).show(|ui| widgets::menu_list(ui, list));
    clicked
}

pub fn note(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).weak());
}

pub fn problem(ui: &mut Ui, cx: &Cx, problem: &Diagnostic) {
    let details = problem.location().map(|place| place + "\n").unwrap_or_default() + &cx.explain(problem);
    ui.label(RichText::new(cx.say(&problem.message)).color(palette(ui).error)).on_hover_text(details);
}

/// A label on the picture, in a corner of `rect`.
pub fn badge(ui: &mut Ui, rect: Rect, corner: egui::Align2, contents: impl FnOnce(&mut Ui)) {
    let (rect, height) = (rect.shrink(8.0), crate::ui::theme::CONTROL_HEIGHT + 6.0);
    let line = corner.align_size_within_rect(egui::vec2(rect.width().max(0.0), height), rect);
    let is_right = corner.x() == Align::Max;
    let layout = if is_right { Layout::right_to_left(Align::Center) } else { Layout::left_to_right(Align::Center) };
    let mut inner = ui.new_child(UiBuilder::new().max_rect(line).layout(layout));
    inner.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let frame = Frame::new().fill(palette(ui).card.gamma_multiply(0.94)).corner_radius(RADIUS);
    frame.inner_margin(Margin::symmetric(9, 3)).show(&mut inner, contents);
}

/// One of a few colours that are easy to tell apart, in either theme.
pub fn series_colour(ui: &Ui, index: usize) -> Color32 {
    let (palette, syntax) = (palette(ui), &palette(ui).syntax);
    let colours = [syntax.function, syntax.number, palette.accent, syntax.attribute, syntax.keyword, syntax.type_name];
    colours[index % colours.len()]
}

/// `1,234,567`.
pub fn grouped(number: impl Into<u64>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A float in nine characters or so, for where numbers change or have to line up.
pub fn brief(number: f64) -> String {
    if number == 0.0 || (1e-3..1e5).contains(&number.abs()) { format!("{number:.3}") } else { format!("{number:.2e}") }
}

/// `-1 … 0.250`.
pub fn span(range: [f32; 2]) -> String {
    range.map(|end| brief(end.into()).trim_end_matches(".000").to_owned()).join(" … ")
}

pub fn milliseconds(ms: f64) -> String {
    let decimals = [100.0, 10.0, 0.1].into_iter().filter(|&limit| ms < limit).count();
    format!("{ms:.decimals$} ms")
}
