//! One track's keyframes, to be chosen, dragged and deleted.

use egui::{CursorIcon, Key, Painter, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, pos2};

use super::ruler::{Ruler, pause_at};
use crate::animation::{Ease, Keyframe, is_stepped};
use crate::playground::{Command, KeyframeEdit};
use crate::ui::icons::Icon;
use crate::ui::theme::palette;
use crate::ui::{Cx, widgets};

/// In points, from a keyframe's middle.
const REACH: f32 = 9.0;

/// The keyframe that was last pressed.
pub struct Chosen {
    track: String,
    time: f64,
    /// It moves only when it is let go, so that it can pass over others.
    dragged_to: Option<f64>,
}

pub fn show(ui: &mut Ui, cx: &mut Cx, track: &str, rect: Rect, ruler: &Ruler, chosen: &mut Option<Chosen>) {
    let Some(keyframes) = cx.playground.keyframes().tracks.get(track) else { return };
    let response = ui.interact(rect, ui.scope_id().with("lane"), Sense::CLICK | Sense::DRAG);
    let name = format!("{} {}", cx.tr("Keyframes of", "키프레임:"), super::title(cx, track));
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Group, true, &name));
    let near = |place: Pos2| {
        let gap = |keyframe: &&Keyframe| (ruler.x(keyframe.time) - place.x).abs();
        keyframes.iter().filter(|one| gap(one) <= REACH).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    };
    let press = ui.input(|input| {
        input.pointer.any_pressed().then(|| input.pointer.press_origin().or(input.pointer.latest_pos()))
    });
    if let Some(place) = press.flatten().filter(|_| response.hovered()) {
        *chosen = near(place).map(|keyframe| Chosen { track: track.into(), time: keyframe.time, dragged_to: None });
    } else if press.is_some() && !response.context_menu_opened() {
        chosen.take_if(|chosen| chosen.track == track);
    }
    chosen.take_if(|chosen| chosen.track == track && keyframes.iter().all(|keyframe| keyframe.time != chosen.time));

    let mut own = chosen.as_mut().filter(|chosen| chosen.track == track);
    let is_stepped = cx.playground.scene().and_then(|scene| scene.fields.get(track)).is_some_and(is_stepped);
    let hovered = response.hover_pos().and_then(near).map(|keyframe| keyframe.time);
    let palette = palette(ui);
    let colour = if cx.playground.is_held(track) { palette.weak } else { palette.accent };
    let (painter, y) = (ui.painter_at(rect), rect.center().y);
    let [first, last] = [keyframes.first(), keyframes.last()].map(|end| ruler.x(end.map_or(0.0, |end| end.time)));
    painter.hline(first.max(rect.left())..=last.min(rect.right()), y, (2.0, colour.gamma_multiply(0.35)));
    let mut painted = rect.left() - REACH;
    for keyframe in keyframes.iter() {
        let (x, ease) = (ruler.x(keyframe.time), if is_stepped { Ease::Step } else { keyframe.ease });
        match own.as_ref().filter(|own| own.time == keyframe.time) {
            Some(own) => mark(&painter, pos2(own.dragged_to.map_or(x, |to| ruler.x(to)), y), ease, palette.warning),
            None if hovered == Some(keyframe.time) => mark(&painter, pos2(x, y), ease, palette.strong),
            // Those that crowd behind another would only cost time.
            None if x > painted + 3.0 && x < rect.right() + REACH => {
                mark(&painter, pos2(x, y), ease, colour);
                painted = x;
            }
            None => {}
        }
    }

    let time = own.as_ref().map(|own| own.time);
    let keyframe = keyframes.iter().find(|keyframe| Some(keyframe.time) == time);
    egui::Popup::context_menu(&response)
        .style(widgets::menu_style)
        .show(|ui| menu(ui, cx, track, keyframe, is_stepped));
    match &mut own {
        Some(own) => handle(ui, cx, &response, ruler, own),
        None => ruler.scrub(cx, &response),
    }
    if let Some(time) = own.and_then(|own| own.dragged_to).or(hovered) {
        ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        let (text, font) = (format!("{time}{}", cx.tr(" s", "초")), egui::FontId::proportional(11.0));
        let galley = painter.layout_no_wrap(text, font, palette.strong);
        let left = (ruler.x(time) + REACH).min(rect.right() - galley.size().x - 3.0);
        let place = Rect::from_min_size(pos2(left, y - galley.size().y / 2.0), galley.size());
        painter.rect_filled(place.expand(2.0), 3, palette.card);
        painter.galley(place.min, galley, palette.strong);
    }
}

/// Its shape tells its ease.
fn mark(painter: &Painter, place: Pos2, ease: Ease, colour: egui::Color32) {
    let square = |side: f32| Rect::from_center_size(place, Vec2::splat(side));
    match ease {
        Ease::Smooth => Icon::Keyframe.paint(painter, square(14.0), colour),
        Ease::Linear => _ = painter.circle_filled(place, 4.5, colour),
        Ease::Step => _ = painter.rect_filled(square(8.5), 1, colour),
    }
}

fn handle(ui: &Ui, cx: &mut Cx, response: &Response, ruler: &Ruler, chosen: &mut Chosen) {
    let (track, time) = (chosen.track.clone(), chosen.time);
    if response.clicked() {
        pause_at(cx, time);
    } else if response.dragged_by(PointerButton::Primary) {
        chosen.dragged_to = response.interact_pointer_pos().map(|pointer| ruler.snapped(pointer.x));
    } else if let Some(to) = chosen.dragged_to.take() {
        // Escape ends a drag with the button still down.
        if ui.input(|input| input.pointer.any_released()) {
            chosen.time = to;
            cx.send(Command::Keyframe(KeyframeEdit::Move { track, time, to }));
        }
    } else if !ui.ctx().egui_wants_keyboard_input()
        && ui.input(|input| input.key_pressed(Key::Delete) || input.key_pressed(Key::Backspace))
    {
        cx.send(Command::Keyframe(KeyframeEdit::Remove { track, time: Some(time) }));
    }
}

fn menu(ui: &mut Ui, cx: &mut Cx, track: &str, keyframe: Option<&Keyframe>, is_stepped: bool) {
    if let Some(&Keyframe { time, ease: own, .. }) = keyframe {
        let eases = [
            (Ease::Smooth, cx.tr("Smoothly to the next", "다음까지 부드럽게")),
            (Ease::Linear, cx.tr("At an even speed", "일정한 속도로")),
            (Ease::Step, cx.tr("Stay, then jump", "머물다가 건너뛰기")),
        ];
        for (ease, name) in eases.into_iter().filter(|_| !is_stepped) {
            if ui.selectable_label(ease == own, name).clicked() {
                cx.send(Command::Keyframe(KeyframeEdit::Ease { track: track.into(), time, ease }));
            }
        }
        if !is_stepped {
            ui.separator();
        }
        if ui.button(cx.tr("Delete this keyframe", "이 키프레임 삭제")).clicked() {
            cx.send(Command::Keyframe(KeyframeEdit::Remove { track: track.into(), time: Some(time) }));
        }
    }
    if ui.button(cx.tr("Delete all in this lane", "이 줄의 키프레임 모두 삭제")).clicked() {
        cx.send(Command::Keyframe(KeyframeEdit::Remove { track: track.into(), time: None }));
    }
}
