//! Picks a fragment or vertex shader's variable to see as the picture.

use std::sync::Arc;

use egui::{Align2, Button, Rect, RichText, ScrollArea, TextEdit, Ui};
use naga::{ScalarKind, ShaderStage};

use super::controls;
use super::gauge::{Gauge, Ranging};
use super::probe::Reading;
use crate::jobs::{Latest, Priority, Task};
use crate::params::Scalar;
use crate::playground::Shown;
use crate::scene::Scene;
use crate::scene::plan::Asset;
use crate::shader::rewrite::{self, Variable};
use crate::sources::fold;
use crate::ui::icons::Icon;
use crate::ui::{Cx, widgets};

const CONTROLS_WIDTH: f32 = 222.0;
const AXES: [&str; 4] = ["x", "y", "z", "w"];

#[derive(Default)]
pub struct VariableView {
    pub shown: Option<Shown>,
    pub gauge: Gauge,
    filter: String,
    /// Whether the list has been scrolled to the variable that a lesson step chose.
    has_revealed: bool,
    variables: Latest<Asset<Scene>, Vec<Variable>>,
}

impl VariableView {
    /// Once a frame, so that the range keeps fitting while another view is in front.
    pub fn follow(&mut self, ui: &Ui, cx: &Cx) {
        let (Some(scene), Some(values)) = (cx.playground.scene(), cx.runtime.player().shown_values()) else { return };
        self.list(ui, scene);
        if cx.runtime.player().shown() == self.shown.as_ref() {
            self.gauge.follow(ui, cx, values, self.reading().names.len());
        }
    }

    /// What the shown numbers stand for.
    pub fn reading(&self) -> Reading {
        let Some(variable) = self.variable() else { return Reading::colour() };
        Reading {
            names: if variable.components == 1 { &[""] } else { &AXES[..variable.components.into()] },
            scalar: (variable.kind != ScalarKind::Float).then_some(Scalar::I32),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, scene: &Arc<Scene>) {
        self.list(ui, scene);
        let (left, right) = controls::split(ui, (ui.available_width() - CONTROLS_WIDTH - controls::GAP).max(140.0));
        if let Some(clicked) = controls::within(ui, left, |ui| self.chooser(ui, cx)) {
            self.choose(ui, clicked);
        }
        controls::within(ui, right, |ui| {
            ScrollArea::vertical().id_salt("range").auto_shrink(false).show(ui, |ui| match self.title(cx) {
                None => controls::note(
                    ui,
                    cx.tr(
                        "Pick a variable of a fragment or vertex shader to see it as the picture. The file stays as it is.",
                        "프래그먼트나 정점 셰이더의 변수를 고르면 그 값이 화면에 그려집니다. 파일은 바뀌지 않습니다.",
                    ),
                ),
                Some(title) => {
                    ui.label(RichText::new(title).monospace().strong());
                    match cx.runtime.player().shown_problem() {
                        Some(problem) => controls::problem(ui, cx, problem),
                        None => {
                            self.gauge.show(ui, cx, self.reading().names);
                            if self.variable().is_some_and(|variable| variable.stage == ShaderStage::Vertex) {
                                let note = cx.tr(
                                    "Each vertex's value, blended across its triangles.",
                                    "정점마다 계산한 값을 삼각형 안에서 보간한 것입니다.",
                                );
                                controls::note(ui, note);
                            }
                            controls::note(
                                ui,
                                cx.tr("Point at the picture to read it.", "화면을 가리키면 값이 보입니다."),
                            );
                        }
                    }
                }
            })
        });
    }

    /// Says on the picture that it is not the usual one.
    pub fn badge(&mut self, ui: &mut Ui, cx: &Cx, picture: Rect) {
        let Some(title) = self.title(cx).filter(|_| cx.runtime.player().shown_values().is_some()) else { return };
        let range = controls::span(self.gauge.range_shown(self.reading().names.len()));
        controls::badge(ui, picture, Align2::LEFT_BOTTOM, |ui| {
            ui.label(RichText::new(title).monospace().strong());
            controls::note(ui, &range);
            if widgets::icon_button(ui, Icon::Close, cx.tr("Back to the picture", "원래 화면으로")).clicked() {
                self.choose(ui, None);
            }
        });
    }

    fn choose(&mut self, ui: &Ui, shown: Option<Shown>) {
        self.gauge.restart();
        if shown == Some(Shown::Colour) {
            self.gauge.ranging = Ranging::Fixed;
        }
        self.shown = shown;
        ui.ctx().request_repaint();
    }

    fn list(&mut self, ui: &Ui, scene: &Arc<Scene>) {
        self.variables.ask(Asset(scene.clone()), || {
            let scene = scene.clone();
            Task::spawn(Priority::Normal, move || scene.variables(), widgets::waker(ui))
        });
    }

    fn variable(&self) -> Option<&Variable> {
        let Some(Shown::Variable(name)) = &self.shown else { return None };
        rewrite::find(&self.variables.get()?.1, name).ok()
    }

    fn title(&self, cx: &Cx) -> Option<String> {
        Some(match self.shown.as_ref()? {
            Shown::Colour => colour_name(cx).to_owned(),
            Shown::Variable(name) => self.variable().map_or_else(|| name.clone(), Variable::path),
        })
    }

    /// Returns the new choice, if one was made. Clicking the current one ends it.
    fn chooser(&mut self, ui: &mut Ui, cx: &Cx) -> Option<Option<Shown>> {
        let mut clicked = None;
        let find = cx.tr("Find a variable", "변수 찾기");
        ui.add(TextEdit::singleline(&mut self.filter).hint_text(find).desired_width(f32::INFINITY))
            .accessible_name(find);
        let (filter, current) = (fold(self.filter.trim()), self.variable());
        let all = self.variables.get().into_iter().flat_map(|(_, variables)| variables);
        let found: Vec<_> = all.filter(|variable| fold(&variable.path()).contains(&filter)).collect();
        ScrollArea::vertical().id_salt("variables").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
            ui.spacing_mut().button_padding.x = 6.0;
            let first_vertex = found.iter().find(|variable| variable.stage == ShaderStage::Vertex);
            for function in found.chunk_by(|a, b| (&a.function, a.stage) == (&b.function, b.stage)) {
                if first_vertex == function.first() {
                    ui.add_space(4.0);
                    widgets::caption(ui, cx.tr("Vertex stage", "정점 단계"));
                }
                ui.horizontal_wrapped(|ui| {
                    let colour = crate::ui::theme::palette(ui).syntax.function;
                    ui.label(RichText::new(format!("{} ", function[0].function)).monospace().color(colour));
                    for &variable in function {
                        let is_on = current == Some(variable);
                        let button = Button::new(RichText::new(&variable.name).monospace()).selected(is_on);
                        let button = ui.add(button).accessible_name(variable.path());
                        if is_on && !self.has_revealed {
                            button.scroll_to_me(None);
                        }
                        if button.clicked() {
                            clicked = Some((!is_on).then(|| Shown::Variable(variable.path())));
                        }
                    }
                });
                ui.add_space(3.0);
            }
            let is_on = self.shown == Some(Shown::Colour);
            let hint =
                cx.tr("Before clamping and rounding, with NaN marked", "자르고 반올림하기 전의 값. NaN도 표시합니다");
            if ui.add(Button::new(colour_name(cx)).selected(is_on)).on_hover_text(hint).clicked() {
                clicked = Some((!is_on).then_some(Shown::Colour));
            }
        });
        self.has_revealed |= current.is_some();
        clicked
    }
}

fn colour_name(cx: &Cx) -> &'static str {
    cx.tr("Returned colour", "반환한 색")
}
