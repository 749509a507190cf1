//! The keyframes over the transport: a ruler, and a lane for the camera and for each field that has any.

mod lane;
mod ruler;

use egui::{
    Align, Align2, DragValue, Frame, Label, Layout, Margin, Panel, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder,
    Vec2,
};

use self::lane::Chosen;
use self::ruler::Ruler;
use super::fields::short_path;
use super::icons::Icon;
use super::inspector::controls;
use super::theme::palette;
use super::{Cx, picture, widgets};
use crate::animation::CAMERA;
use crate::playground::{Command, KeyframeEdit, MAX_TIME};

const ROW_HEIGHT: f32 = 24.0;
const MOST_LANES: f32 = 4.5;
const MARGIN: Margin = Margin { left: 14, right: 10, top: 4, bottom: 4 };
/// Of the names, in points.
const NAME_WIDTH: f32 = 170.0;
/// With less room above the transport than this, the lanes open only when they are asked for.
const ROOMY: Vec2 = Vec2::new(420.0, 420.0);
/// Of those that the note on the picture has.
const BUTTONS_WIDTH: f32 = 210.0;
pub const DIAMOND_WIDTH: f32 = 18.0;

#[derive(Default)]
pub struct KeyframePane {
    ruler: Ruler,
    chosen: Option<Chosen>,
}

impl KeyframePane {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (keyframes, room) = (cx.playground.keyframes(), ui.available_size());
        let is_called_for = !keyframes.tracks.is_empty() && room.x >= ROOMY.x && room.y >= ROOMY.y;
        cx.panes.shows_keyframes = cx.panes.wants_keyframes.unwrap_or(is_called_for);
        if !cx.panes.shows_keyframes {
            return *self = Self::default();
        }
        let camera = (picture::has_camera(cx) || keyframes.has(CAMERA)).then_some(CAMERA);
        let fields = keyframes.tracks.keys().map(String::as_str).filter(|track| *track != CAMERA);
        let tracks: Vec<_> = camera.into_iter().chain(fields).collect();
        let lanes = (tracks.len() as f32).clamp(1.0, MOST_LANES);
        let panel = Panel::bottom("keyframes").frame(Frame::new().fill(palette(ui).pane).inner_margin(MARGIN));
        // The line above the pane takes a little of its height.
        panel.exact_size((1.0 + lanes) * ROW_HEIGHT + MARGIN.sum().y + 2.0).show(ui, |ui| self.rows(ui, cx, &tracks));
    }

    fn rows(&mut self, ui: &mut Ui, cx: &mut Cx, tracks: &[&str]) {
        ui.spacing_mut().item_spacing = egui::vec2(6.0, 0.0);
        let all = ui.available_rect_before_wrap();
        let split = all.left() + NAME_WIDTH.min(0.42 * all.width());
        let (_, head) = ui.allocate_space(egui::vec2(all.width(), ROW_HEIGHT));
        looping(&mut cell(ui, head.with_max_x(split)), cx);
        self.ruler.show(ui, cx, all.with_min_x(split), ROW_HEIGHT);

        let lanes = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        lanes.show_rows(ui, ROW_HEIGHT, tracks.len(), |ui, shown| {
            for track in &tracks[shown] {
                let (_, row) = ui.allocate_space(egui::vec2(all.width(), ROW_HEIGHT));
                let ui = &mut ui.new_child(UiBuilder::new().scope_id(egui::Id::unique(("lane", track))).max_rect(row));
                name(&mut cell(ui, row.with_max_x(split)), cx, track);
                lane::show(ui, cx, track, row.with_min_x(split), &self.ruler, &mut self.chosen);
            }
        });
        if cx.playground.keyframes().tracks.is_empty() {
            let place = all.with_min_x(split + 10.0).with_min_y(head.bottom());
            let hint = cx.tr(
                "A diamond sets a keyframe at the clock's time.",
                "마름모를 누르면 지금 시각에 키프레임이 생깁니다.",
            );
            let hint = Label::new(RichText::new(hint).weak()).truncate().selectable(false);
            cell(ui, place).add(hint);
        }
        if cx.playground.is_animated() {
            self.ruler.paint_playhead(ui, cx, all.y_range());
        }
    }
}

/// Opens and closes the lanes. In a narrow bar, it takes room only once there is a use for it.
pub fn button(ui: &mut Ui, cx: &mut Cx, is_roomy: bool) {
    let (is_open, name) = (cx.panes.shows_keyframes, cx.tr("Keyframes", "키프레임"));
    let is_offered = is_roomy || is_open || !cx.playground.keyframes().tracks.is_empty();
    if is_offered && widgets::icon_toggle(ui, Icon::NoKeyframe, name, is_open).clicked() {
        cx.panes.wants_keyframes = Some(!is_open);
    }
}

fn cell(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)))
}

fn looping(ui: &mut Ui, cx: &mut Cx) {
    let (keyframes, name) = (cx.playground.keyframes(), cx.tr("Loop", "반복"));
    ui.add_enabled_ui(keyframes.length() > 0.0, |ui| {
        ui.weak(name);
        if widgets::switch(ui, keyframes.loop_after.is_some(), name).clicked() {
            let seconds = keyframes.loop_after.is_none().then(|| keyframes.length().max(0.1));
            cx.send(Command::Keyframe(KeyframeEdit::Loop(seconds)));
        }
        let Some(mut seconds) = keyframes.loop_after else { return };
        let drag = DragValue::new(&mut seconds).range(0.01..=MAX_TIME).speed(0.05).max_decimals(2);
        let drag = ui.add(drag.suffix(cx.tr(" s", "초")).update_while_editing(false));
        if drag.accessible_name(cx.tr("Length of the loop", "반복 길이")).changed() {
            cx.send(Command::Keyframe(KeyframeEdit::Loop(Some(seconds))));
        }
    });
}

fn title<'a>(cx: &Cx, track: &'a str) -> &'a str {
    if track == CAMERA { cx.tr("Camera", "카메라") } else { track }
}

fn name(ui: &mut Ui, cx: &mut Cx, track: &str) {
    let (_, rect) = ui.allocate_space(egui::vec2(DIAMOND_WIDTH, ROW_HEIGHT));
    let text = match short_title(cx, track) {
        Some(title) => {
            diamond(ui, cx, track, rect);
            RichText::new(title)
        }
        None => RichText::new(track).weak().strikethrough(),
    };
    ui.add(Label::new(text).truncate().selectable(false));
}

/// None for a field that has gone from the shader.
fn short_title<'a>(cx: &Cx, track: &'a str) -> Option<&'a str> {
    let fields = cx.playground.scene().map(|scene| &scene.fields).filter(|fields| fields.get(track).is_some());
    fields.map(|fields| short_path(fields, track)).or((track == CAMERA).then(|| title(cx, track)))
}

/// Sets a keyframe at the clock's time, or deletes the one that is there.
pub fn diamond(ui: &mut Ui, cx: &mut Cx, track: &str, rect: Rect) {
    let (playground, palette) = (cx.playground, palette(ui));
    let (keyframes, is_held) = (playground.keyframes(), playground.is_held(track));
    let here = keyframes.at(track, keyframes.local_time(playground.clock().time)).filter(|_| !is_held);
    let (verb, edit) = match here {
        Some(keyframe) => (
            cx.tr("Delete the keyframe of", "키프레임 삭제:"),
            KeyframeEdit::Remove { track: track.into(), time: Some(keyframe.time) },
        ),
        None => (cx.tr("Set a keyframe of", "키프레임 추가:"), set(track)),
    };
    let name = format!("{verb} {}", title(cx, track));
    let response = ui.interact(rect, ui.scope_id().with("diamond"), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
    let colour = match (is_held, keyframes.has(track)) {
        _ if response.hovered() || response.has_focus() => palette.strong,
        (true, _) => palette.warning,
        (_, true) => palette.accent,
        _ => palette.weak,
    };
    let icon = if here.is_some() { Icon::Keyframe } else { Icon::NoKeyframe };
    icon.paint(ui.painter(), Rect::from_center_size(rect.center(), Vec2::splat(13.0)), colour);
    if response.on_hover_text(name).clicked() {
        cx.send(Command::Keyframe(edit));
    }
}

fn set(track: &str) -> KeyframeEdit {
    KeyframeEdit::Set { track: track.into(), time: None, value: None }
}

/// Says on the picture what the user has taken off its keyframes, and offers both ways back.
pub fn held_notice(ui: &mut Ui, cx: &mut Cx, picture: Rect) {
    let playground = cx.playground;
    let held = playground.keyframes().tracks.keys().filter(|track| playground.is_held(track));
    let (held, names): (Vec<_>, Vec<_>) = held.filter_map(|track| Some((track, short_title(cx, track)?))).unzip();
    if held.is_empty() {
        return;
    }
    // The bottom line is for other notes.
    controls::badge(ui, picture.with_max_y(picture.bottom() - 36.0), Align2::LEFT_BOTTOM, |ui| {
        let text = format!("{} {}", cx.tr("Held by hand:", "직접 고정함:"), names.join(", "));
        ui.scope(|ui| {
            ui.set_max_width((ui.available_width() - BUTTONS_WIDTH).max(0.0));
            ui.colored_label(palette(ui).warning, text);
        });
        let resume = ui.button(cx.tr("Resume", "다시 따르기"));
        if resume.on_hover_text(cx.tr("Follow the keyframes again.", "다시 키프레임을 따릅니다.")).clicked()
        {
            for &track in &held {
                cx.send(if track == CAMERA { Command::Camera(None) } else { Command::Reset(track.clone()) });
            }
        }
        if ui.button(cx.tr("Set keyframe", "키프레임 추가")).clicked() {
            held.iter().for_each(|track| cx.send(Command::Keyframe(set(track))));
        }
    });
}
