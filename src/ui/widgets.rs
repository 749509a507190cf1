//! Small controls that the panels share.

use egui::{Atom, Button, Color32, Frame, Margin, Rect, Response, RichText, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::Cx;
use super::icons::Icon;
use super::theme::{CONTROL_HEIGHT, RADIUS, palette};

const ICON_SIDE: f32 = 16.0;

/// For a job to call when it has something to show.
pub fn waker(ui: &Ui) -> impl Fn() + Send + Sync + 'static {
    let ctx = ui.ctx().clone();
    move || ctx.request_repaint()
}

/// `name` is its tooltip, and what a screen reader or a test calls it.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    icon_toggle(ui, icon, name, false)
}

pub fn icon_toggle(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    silent_icon_toggle(ui, icon, name, is_on).on_hover_text(name)
}

/// Without a tooltip.
pub fn silent_icon_toggle(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(CONTROL_HEIGHT + 2.0, CONTROL_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), name));
    let palette = palette(ui);
    let (fill, colour) = match (is_on, response.hovered() || response.has_focus()) {
        (true, _) => (palette.accent_wash, palette.accent),
        (false, true) => (palette.control_hovered, palette.strong),
        (false, false) => (Color32::TRANSPARENT, palette.text),
    };
    ui.painter().rect_filled(rect, RADIUS, fill);
    icon.paint(ui.painter(), Rect::from_center_size(rect.center(), Vec2::splat(ICON_SIDE)), colour);
    response
}

/// An icon that is only to be looked at.
pub fn icon(ui: &mut Ui, icon: Icon, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(ICON_SIDE), Sense::hover());
    icon.paint(ui.painter(), rect, colour);
    response
}

/// The one button that a dialog or a pane leads to.
pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let palette = palette(ui);
    ui.add(Button::new(RichText::new(text).color(palette.on_accent)).fill(palette.accent))
}

/// A button without a frame until it is pointed at or chosen: for bars and tabs.
pub fn tab(ui: &mut Ui, is_on: bool, text: &str) -> Response {
    ui.add(Button::selectable(is_on, text))
}

/// A button with a chevron, for opening a menu with [`menu`].
pub fn drop_down(ui: &mut Ui, text: impl Into<egui::WidgetText>, name: &str) -> Response {
    let id = egui::IdSalt::new("chevron");
    let button = Button::new((text.into(), Atom::custom(id, Vec2::splat(12.0)))).frame_when_inactive(false);
    let shown = button.truncate().atom_ui(ui);
    if let Some(rect) = shown.rect(id) {
        Icon::Down.paint(ui.painter(), rect, palette(ui).weak);
    }
    shown.response.accessible_name(name).on_hover_text(name)
}

/// The small heading of a part of a pane.
pub fn caption(ui: &mut Ui, text: &str) -> Response {
    ui.label(RichText::new(text.to_uppercase()).size(12.0).extra_letter_spacing(0.8).color(palette(ui).weak))
}

/// For [`egui::ComboBox::icon`].
pub fn chevron(ui: &Ui, rect: Rect, _: &egui::style::WidgetVisuals, _is_open: bool) {
    Icon::Down.paint(ui.painter(), Rect::from_center_size(rect.center(), Vec2::splat(12.0)), palette(ui).weak);
}

pub fn switch(ui: &mut Ui, is_on: bool, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(34.0, 18.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(egui::Role::CheckBox, ui.is_enabled(), is_on, name));
    let palette = palette(ui);
    let (track, knob) =
        if is_on { (palette.accent, palette.on_accent) } else { (palette.control_hovered, palette.weak) };
    let radius = if response.hovered() || response.has_focus() { 7.0 } else { 6.0 };
    ui.painter().rect_filled(rect, 9, track);
    ui.painter().circle_filled(rect.center() + vec2(if is_on { 8.0 } else { -8.0 }, 0.0), radius, knob);
    response
}

pub fn key_cap(ui: &mut Ui, keys: &str) {
    let font = egui::FontId::proportional(12.5);
    let galley = ui.painter().layout_no_wrap(keys.to_owned(), font, palette(ui).text);
    let (_, rect) = ui.allocate_space(vec2((galley.size().x + 12.0).max(22.0), 20.0));
    ui.painter().rect_filled(rect, 5, palette(ui).control);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, Color32::PLACEHOLDER);
}

/// The part of a menu that may be too long for the window.
pub fn menu_list(ui: &mut Ui, items: impl FnOnce(&mut Ui)) {
    let height = (ui.ctx().content_rect().height() - 230.0).max(100.0);
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, items);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
}

pub fn dialog_frame(ui: &Ui) -> Frame {
    Frame::window(ui.style()).inner_margin(Margin::same(20))
}

/// A question that holds up the window. Escape, or a click outside it, is a no.
pub fn dialog(ui: &Ui, title: &str, contents: impl FnOnce(&mut Ui) -> Option<Answer>) -> Option<Answer> {
    let shown = egui::Modal::new(egui::Id::unique(("dialog", title))).frame(dialog_frame(ui)).show(ui.ctx(), |ui| {
        ui.set_width((ui.ctx().content_rect().width() - 56.0).clamp(0.0, 400.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(RichText::new(title).size(18.0).color(palette(ui).strong));
        contents(ui)
    });
    shown.inner.or(shown.should_close().then_some(Answer::No))
}

/// A dialog's text box, which has the keyboard unless something else was given it. Returns whether Enter was pressed.
pub fn dialog_text(ui: &mut Ui, text: &mut String, name: &str) -> bool {
    let edit = egui::TextEdit::singleline(text).hint_text(name).desired_width(f32::INFINITY);
    let response = ui.add(edit.min_size(vec2(0.0, 30.0)).align(egui::Align2::LEFT_CENTER)).accessible_name(name);
    let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if !is_entered && ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
    is_entered
}

pub fn dialog_buttons(ui: &mut Ui, cx: &Cx, verb: &str, is_allowed: bool, is_entered: bool) -> Option<Answer> {
    let layout = egui::Layout::right_to_left(egui::Align::Center);
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().button_padding = vec2(16.0, 5.0);
        let yes = ui.add_enabled_ui(is_allowed, |ui| primary_button(ui, verb).clicked()).inner;
        let no = ui.button(cx.tr("Cancel", "취소")).clicked();
        (is_allowed && (yes || is_entered)).then_some(Answer::Yes).or(no.then_some(Answer::No))
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 28.0), layout, buttons).inner
}

/// The menu that a button opens.
pub fn menu(button: &Response) -> egui::Popup<'static> {
    egui::Popup::menu(button).gap(4.0).style(menu_style)
}

pub fn menu_style(style: &mut egui::Style) {
    egui::containers::menu::menu_style(style);
    style.spacing.button_padding = vec2(8.0, 4.0);
    style.spacing.item_spacing.y = 2.0;
}
