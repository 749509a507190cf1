//! Right-click a field and turn a knob.

use std::f64::consts::TAU;
use std::time::Duration;

use egui::{Button, PointerButton, Popup, PopupCloseBehavior, Rect, RichText, Sense, SetOpenCommand, Ui};

use super::number::Number;
use super::rows::component_name;
use crate::midi::{Inbox, Knob, Slot};
use crate::params::Field;
use crate::playground::{Command, Playground};
use crate::shader::hints::{Bounds, Widget};
use crate::ui::theme::palette;
use crate::ui::{Cx, widgets};

/// How often an open menu looks for devices that have come or gone.
const LOOK: Duration = Duration::from_millis(250);

/// For a row whose numbers lie side by side in `control`; or that shows only one `component`.
pub fn menu(ui: &mut Ui, cx: &mut Cx, field: &Field, component: Option<usize>, control: Rect) {
    let (row, count) = (ui.max_rect(), field.shape.count());
    let slot = |component| Slot { path: field.path.clone(), component };
    if component.map_or(cx.knobs.turns(&field.path), |component| cx.knobs.knob(&slot(component)).is_some()) {
        ui.painter().vline(control.left() - 3.0, control.y_range().shrink(5.0), (2.0, palette(ui).accent));
    }
    // The control under the pointer would take the click from a widget that lay over the row.
    let is_clicked = ui.input(|input| input.pointer.button_clicked(PointerButton::Secondary));
    let click = ui.ctx().pointer_interact_pos().filter(|_| is_clicked && ui.rect_contains_pointer(row));
    if let Some(click) = click {
        let under = ((click.x - control.left()) / control.width() * count as f32) as usize;
        cx.knobs.learning = Some(slot(component.unwrap_or(under.min(count - 1))));
    }
    let anchor = ui.interact(row, ui.scope_id().with("midi"), Sense::hover());
    let popup = Popup::from_response(&anchor).open_memory(click.map(|_| SetOpenCommand::Bool(true)));
    popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).gap(2.0).show(|ui| {
        ui.set_width(250.0);
        ui.ctx().request_repaint_after(LOOK);
        widgets::caption(ui, "MIDI");
        (0..count).for_each(|component| line(ui, cx, field, slot(component)));
        match cx.knobs.inbox().map(Inbox::devices) {
            Some(Ok(names)) if names.is_empty() => {
                _ = ui.weak(cx.tr("No MIDI device is connected.", "연결된 MIDI 장치가 없습니다."))
            }
            Some(Ok(names)) => _ = ui.weak(names.join("\n")),
            Some(Err(problem)) => _ = ui.label(RichText::new(cx.explain(&problem)).color(palette(ui).warning)),
            None => {}
        }
    });
}

fn line(ui: &mut Ui, cx: &mut Cx, field: &Field, slot: Slot) {
    let (language, knob) = (cx.playground.language(), cx.knobs.knob(&slot));
    let is_learning = cx.knobs.learning.as_ref() == Some(&slot);
    let mut text = match knob {
        _ if is_learning => cx.tr("Turn a knob…", "노브를 돌리세요…").to_owned(),
        Some(Knob { channel, controller }) => format!("CC {controller}, {} {channel}", cx.tr("channel", "채널")),
        None => cx.tr("No knob", "노브 없음").to_owned(),
    };
    if field.shape.count() > 1 {
        text = format!("{}: {text}", component_name(&field.hints, slot.component, language));
    }
    ui.horizontal(|ui| {
        if ui.add(Button::selectable(is_learning, text)).clicked() {
            cx.knobs.learning = Some(slot.clone());
        }
        if let Some(Knob { controller, .. }) = knob
            && ui.button(format!("{} CC {controller}", cx.tr("Forget", "해제:"))).clicked()
        {
            cx.knobs.assign(&slot, None);
            cx.knobs.learning = None;
        }
    });
}

/// What a knob at a position from 0 to 1 asks for. None while the shader lacks the field.
pub fn command(playground: &Playground, Slot { path, component }: Slot, position: f64) -> Option<Command> {
    let field = playground.scene()?.fields.get(&path)?;
    let (mut numbers, default) = (field.live_value(&playground.inputs()), *field.default.get(component)?);
    let is_angle = field.hints.widget == Widget::Angle;
    let reach = if is_angle { TAU } else { (2.0 * default.abs()).max(1.0) };
    let around_default = Bounds { min: if default < 0.0 { -reach } else { 0.0 }, max: reach, step: None };
    let bounds = field.bounds(component).unwrap_or(around_default);
    let number =
        Number { value: default, scalar: field.shape.scalar, bounds: Some(bounds), is_log: field.hints.log, is_angle };
    numbers[component] = super::number::stepped(bounds, number.at_fraction(bounds, position));
    Some(Command::Set(path, field.fit(&numbers)))
}
