//! The ways through a trace: stepping, the call stack, the first NaN, and on to a fragment's vertices.

use egui::{Button, Label, RichText, Ui};

use super::moment::{MOVES, Moment};
use super::{change, go_to};
use crate::editing::files;
use crate::trace::{Fragment, Invocation, Move, Subject, Target, Trace};
use crate::ui::icons::Icon;
use crate::ui::shortcuts::Action;
use crate::ui::theme::palette;
use crate::ui::{Cx, widgets};

pub fn buttons(ui: &mut Ui, cx: &mut Cx, moment: &Moment) {
    let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.x);
    for how in MOVES {
        let icon = match how {
            Move::BackInto => Icon::StepBack,
            Move::BackOver => Icon::BackOver,
            Move::Over => Icon::Over,
            Move::Into => Icon::Into,
            Move::Out => Icon::Out,
        };
        ui.add_enabled_ui(moment.after(how).is_some(), |ui| Action::Step(how).button(ui, cx, icon));
    }
    ui.spacing_mut().item_spacing.x = spacing;
    let name = cx.tr("Run to the end", "끝까지 실행");
    if ui.add_enabled_ui(moment.cursor.is_some(), |ui| widgets::icon_button(ui, Icon::ToEnd, name)).inner.clicked() {
        change(cx, |debugging| debugging.place = None);
    }
}

/// The calls that lead to the line, each a way back to where it was made. Then the line's place.
pub fn stack(ui: &mut Ui, cx: &mut Cx, moment: &Moment) {
    let trace = &*moment.trace;
    let function = |ui: &Ui, step: usize| {
        RichText::new(&*trace.steps[step].site.function).monospace().color(palette(ui).syntax.function)
    };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 4.0;
        for call in trace.stack(moment.here).into_iter().rev() {
            let hint = cx.tr("Back to this call", "이 호출로 돌아가기");
            if ui.add(Button::new(function(ui, call))).on_hover_text(hint).clicked() {
                go_to(cx, trace, call);
            }
            widgets::icon(ui, Icon::Right, palette(ui).weak);
        }
        ui.label(function(ui, moment.here));
        ui.add_space(6.0);
        let site = &trace.steps[moment.here].site;
        let place = match moment.cursor {
            Some(_) => format!("{}:{}", files::short_name(cx.playground.place(), &site.file), site.line),
            None => cx.tr("at its end", "끝난 뒤").to_owned(),
        };
        ui.add(Label::new(RichText::new(place).small().weak()).extend());
    });
}

pub fn non_finite(ui: &mut Ui, cx: &mut Cx, moment: &Moment) {
    let Some(first) = moment.first_non_finite else { return };
    let (trace, colour) = (&*moment.trace, palette(ui).error);
    if moment.cursor == Some(first) {
        let text = match trace.steps[first].has_finite_operands {
            true => cx.tr("This line made it from finite values.", "이 줄이 유한한 값으로부터 만들었습니다."),
            false => cx.tr("It came in here, from outside this code.", "이 코드 밖에서 여기로 들어온 값입니다."),
        };
        ui.label(RichText::new(text).color(colour));
        return;
    }
    let numbers = trace.steps[first..].iter().filter(|step| !step.is_finite()).flat_map(|step| &step.value);
    let question = match numbers.flat_map(|value| value.numbers()).any(|number| number.to_f64().is_nan()) {
        true => cx.tr("Where did this NaN come from?", "이 NaN은 어디서 생겼을까?"),
        false => cx.tr("Where did this infinity come from?", "이 무한대는 어디서 생겼을까?"),
    };
    if ui.add(Button::new(RichText::new(question).color(colour)).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
        go_to(cx, trace, first);
    }
}

/// The last traced fragment, kept while one of its vertices is traced.
pub struct Corners {
    pixel: Target,
    pass: String,
    fragment: Fragment,
}

impl Corners {
    /// None if the fragment has no vertices, or if the trace is of something else.
    pub fn of(trace: &Trace, kept: Option<Self>) -> Option<Self> {
        let Subject::Fragment(fragment) = &trace.subject else {
            return kept.filter(|kept| kept.vertices().any(|(_, target)| target == trace.target));
        };
        let corners = Self { pixel: trace.target.clone(), pass: trace.pass.clone(), fragment: fragment.clone() };
        Some(corners).filter(|_| !fragment.vertices.is_empty())
    }

    fn vertices(&self) -> impl Iterator<Item = (u32, Target)> {
        self.fragment.vertices.iter().map(|&vertex| {
            let invocation = Invocation::Vertex { vertex, instance: self.fragment.instance };
            (vertex, Target { invocation, pass: Some(self.pass.clone()), turn: self.pixel.turn })
        })
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut Cx, trace: &Trace) {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 6.0);
        ui.add(Label::new(RichText::new(cx.tr("Vertices", "정점")).weak()).extend());
        for (vertex, target) in self.vertices() {
            let name = format!("{} {vertex}", cx.tr("Trace vertex", "추적할 정점"));
            let button = ui.add(Button::new(vertex.to_string()).selected(target == trace.target));
            if button.accessible_name(&name).on_hover_text(name).clicked() {
                super::pick(cx, target);
            }
        }
        let back = cx.tr("Back to the pixel", "픽셀로 돌아가기");
        if trace.target != self.pixel
            && ui.add(Button::new(cx.tr("Pixel", "픽셀"))).accessible_name(back).on_hover_text(back).clicked()
        {
            super::pick(cx, self.pixel.clone());
        }
    }
}
