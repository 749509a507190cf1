//! The teacher's pen and pointer: taking them up, and showing what they leave on the picture.

use egui::{
    Align2, Color32, CursorIcon, Event, Key, Modifiers, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape, Ui,
    Vec2, WidgetInfo, vec2,
};

use super::icons::Icon;
use super::inspector::controls;
use super::shortcuts::Action;
use super::theme::{CONTROL_HEIGHT, palette};
use super::{Cx, widgets};
use crate::playground::{Annotate, Annotations, Command, Ink, Spot};

/// Of the picture's height. A stroke gains a point when the pen has moved so far.
const LEAST_MOVE: f32 = 0.008;
const LINE_WIDTH: f32 = 0.008;
/// Around every mark, so that it shows on any picture.
const EDGE: Color32 = Color32::from_black_alpha(150);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Pen,
    Pointer,
}

#[derive(Default)]
pub struct Annotator {
    /// While there is one, the picture does not get the pointer.
    pub tool: Option<Tool>,
    ink: Ink,
    /// The last point of the stroke that is being drawn.
    last: Option<Pos2>,
    /// As it was last sent. Someone else's pointer is left alone.
    pointed: Option<Spot>,
}

impl Annotator {
    /// Takes it up, or puts it down.
    pub fn toggle(&mut self, tool: Tool) {
        self.tool = Some(tool).filter(|_| self.tool != Some(tool));
    }

    /// Over all else on the picture but its problems.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, picture: Rect) {
        if !picture.is_positive() {
            return;
        }
        let surface = self.tool.map(|_| ui.interact(picture, ui.make_persistent_id("pen"), Sense::CLICK | Sense::DRAG));
        paint(&ui.painter_at(picture), cx.playground.annotations(), picture);
        let mut buttons = Rect::NOTHING;
        if surface.is_some() {
            controls::badge(ui, picture, Align2::LEFT_TOP, |ui| {
                self.buttons(ui, cx);
                buttons = ui.min_rect().expand(8.0);
            });
            self.take_keys(ui, cx);
        }
        match surface.as_ref().filter(|_| self.tool == Some(Tool::Pen)) {
            Some(surface) => self.draw(ui, cx, surface, buttons),
            None => self.last = None,
        }
        let pointing = surface.as_ref().filter(|_| self.tool == Some(Tool::Pointer));
        let place = pointing.and_then(|surface| surface.interact_pointer_pos().or(surface.hover_pos()));
        let pointed = place.filter(|place| !buttons.contains(*place)).map(|place| spot(picture, place));
        if std::mem::replace(&mut self.pointed, pointed) != pointed {
            cx.send(Command::Annotate(Annotate::Point(pointed)));
        }
        if let Some(surface) = surface {
            surface.on_hover_cursor(if pointed.is_some() { CursorIcon::None } else { CursorIcon::Crosshair });
        }
    }

    /// From every event, so that a curve stays round however slow the frames are.
    fn draw(&mut self, ui: &Ui, cx: &mut Cx, surface: &Response, buttons: Rect) {
        let (picture, is_ours) = (surface.rect, surface.hovered() || surface.interact_pointer_pos().is_some());
        for event in ui.input(|input| input.events.clone()) {
            let change = match (event, self.last) {
                (Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. }, _)
                    if is_ours && picture.contains(pos) && !buttons.contains(pos) =>
                {
                    self.last = Some(pos);
                    Annotate::Begin(self.ink, spot(picture, pos))
                }
                (Event::PointerMoved(pos), Some(last)) if last.distance(pos) >= LEAST_MOVE * picture.height() => {
                    self.last = Some(pos);
                    Annotate::Extend(spot(picture, pos))
                }
                (Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. }, Some(last)) => {
                    self.last = None;
                    if last.distance(pos) < 1.0 {
                        continue;
                    }
                    Annotate::Extend(spot(picture, pos))
                }
                _ => continue,
            };
            cx.send(Command::Annotate(change));
        }
        self.last.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.spacing_mut().item_spacing.x = 0.0;
        Action::Pointer.toggle(ui, cx, Icon::Pointer, self.tool == Some(Tool::Pointer));
        let inks = [
            (Ink::Red, cx.tr("Red pen", "빨간 펜")),
            (Ink::Yellow, cx.tr("Yellow pen", "노란 펜")),
            (Ink::White, cx.tr("White pen", "흰 펜")),
        ];
        for (ink, name) in inks {
            if swatch(ui, ink, name, self.tool == Some(Tool::Pen) && self.ink == ink).clicked() {
                (self.tool, self.ink) = (Some(Tool::Pen), ink);
            }
        }
        ui.add_enabled_ui(!cx.playground.annotations().strokes.is_empty(), |ui| {
            if widgets::icon_button(ui, Icon::Undo, cx.tr("Undo the last stroke", "마지막 획 지우기")).clicked()
            {
                cx.send(Command::Annotate(Annotate::Undo));
            }
            Action::Erase.button(ui, cx, Icon::Eraser);
        });
        if widgets::icon_button(ui, Icon::Close, cx.tr("Put the pen down", "펜 내려놓기")).clicked() {
            self.tool = None;
            ui.ctx().request_repaint();
        }
    }

    /// Before the window's own use of them.
    fn take_keys(&mut self, ui: &Ui, cx: &mut Cx) {
        if ui.ctx().text_edit_focused() || ui.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        let pressed =
            |modifiers, key| ui.input_mut(|input| !input.modifiers.shift && input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND, Key::Z) {
            cx.send(Command::Annotate(Annotate::Undo));
        }
        if pressed(Modifiers::NONE, Key::Escape) {
            self.tool = None;
            ui.ctx().request_repaint();
        }
    }
}

fn swatch(ui: &mut Ui, ink: Ink, name: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(CONTROL_HEIGHT + 2.0, CONTROL_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(egui::Role::Button, true, is_on, name));
    ui.painter().circle(rect.center(), 6.0, colour(ink), (1.0, EDGE));
    if is_on || response.hovered() || response.has_focus() {
        ui.painter().circle_stroke(
            rect.center(),
            9.0,
            (1.5, if is_on { palette(ui).accent } else { palette(ui).weak }),
        );
    }
    response.on_hover_text(name)
}

fn spot(picture: Rect, place: Pos2) -> Spot {
    let parts = (picture.clamp(place) - picture.center()) / picture.height() * f32::from(Annotations::HEIGHT);
    [parts.x, parts.y].map(|part| part.round() as i16)
}

fn colour(ink: Ink) -> Color32 {
    match ink {
        Ink::Red => Color32::from_rgb(255, 59, 48),
        Ink::Yellow => Color32::from_rgb(255, 214, 10),
        Ink::White => Color32::WHITE,
    }
}

fn paint(painter: &Painter, annotations: &Annotations, picture: Rect) {
    let scale = picture.height() / f32::from(Annotations::HEIGHT);
    let place = |spot: &Spot| picture.center() + Vec2::from(spot.map(f32::from)) * scale;
    let width = (LINE_WIDTH * picture.height()).max(2.5);
    for stroke in &annotations.strokes {
        let mut points: Vec<_> = stroke.points.iter().map(place).collect();
        points.dedup();
        for (width, colour) in [(width + 2.0, EDGE), (width, colour(stroke.ink))] {
            painter.add(Shape::line(points.clone(), (width, colour)));
            for &end in points.first().into_iter().chain(points.last()) {
                painter.circle_filled(end, width / 2.0, colour);
            }
        }
    }
    if let Some(centre) = annotations.pointer.as_ref().map(place) {
        painter.circle_filled(centre, 4.5 * width, colour(Ink::Red).gamma_multiply(0.35));
        painter.circle(centre, 2.0 * width, colour(Ink::Red), (width / 2.0, Color32::WHITE));
    }
}
