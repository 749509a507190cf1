//! One entry point in another language.

use std::sync::Arc;

use egui::{Align, Layout, ScrollArea, Sense, Ui};

use super::controls;
use crate::diagnostic::Diagnostic;
use crate::jobs::{Latest, Priority, Task};
use crate::params::Values;
use crate::scene::Scene;
use crate::scene::plan::Asset;
use crate::shader::translate::{Target, translate};
use crate::ui::code::{self, CodeView};
use crate::ui::{Cx, widgets};

#[derive(Default)]
pub struct TranslationView {
    target: Target,
    /// Names of functions. The first entry point that is or calls one is shown, from that function on.
    wanted: Vec<String>,
    translation: Latest<Question, Translation>,
    code: Option<CodeView>,
    /// What the code was last scrolled for. A reload leaves it where it is.
    scrolled_for: Option<(Target, Vec<String>)>,
}

#[derive(Clone, PartialEq)]
struct Question {
    scene: Asset<Scene>,
    target: Target,
    wanted: Vec<String>,
    overrides: Values,
}

struct Translation {
    entry: usize,
    text: Result<String, Diagnostic>,
    first_line: usize,
}

impl TranslationView {
    pub fn new(target: Target, wanted: Vec<String>) -> Self {
        Self { target, wanted, ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, scene: &Arc<Scene>) {
        let overrides = scene.fields.overrides(cx.playground.inputs().values);
        let question =
            Question { scene: Asset(scene.clone()), target: self.target, wanted: self.wanted.clone(), overrides };
        self.translation
            .ask(question.clone(), || Task::spawn(Priority::Normal, move || question.answer(), widgets::waker(ui)));
        let Some((asked, Translation { entry, text, first_line })) = self.translation.get() else { return };
        ui.horizontal(|ui| {
            for target in Target::ALL {
                if widgets::tab(ui, self.target == target, target.name()).clicked() {
                    self.target = target;
                    ui.ctx().request_repaint();
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if let Ok(text) = text
                    && ui.button(cx.tr("Copy", "복사")).clicked()
                {
                    ui.ctx().copy_text(text.clone());
                    cx.notify(Ok(format!("{}: {}", asked.target.name(), cx.tr("copied", "복사했습니다"))));
                }
                let names: Vec<_> = asked.scene.0.shader.module.entry_points.iter().map(|entry| &entry.name).collect();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    if let Some(index) = controls::choose(ui, cx.tr("Entry point", "진입점"), &names, *entry) {
                        self.wanted = vec![names[index].clone()];
                        ui.ctx().request_repaint();
                    }
                });
            });
        });
        let subject = Some((asked.target, asked.wanted.clone()));
        let is_new = std::mem::replace(&mut self.scrolled_for, subject) != self.scrolled_for;
        let text = match text {
            Ok(text) => text,
            Err(problem) => return controls::problem(ui, cx, problem),
        };
        self.code.take_if(|code| code.text() != text);
        let code = self.code.get_or_insert_with(|| CodeView::listing(text));
        code::well(ui).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
                let whole = code.show(ui, Sense::hover()).response.rect;
                if is_new {
                    let top = whole.top() + code.top_of(ui, *first_line);
                    ui.scroll_to_rect(whole.with_min_y(top).with_max_y(top), Some(Align::TOP));
                }
            })
        });
    }
}

impl Question {
    fn answer(&self) -> Translation {
        let Scene { shader, fields, plan, .. } = &*self.scene.0;
        let value = |name: &str| Some(fields.get(name)?.value(&self.overrides)[0]);
        let translated = |entry| (entry, translate(shader, entry, self.target, value));
        let entries = &shader.module.entry_points;
        let named = entries.iter().position(|entry| self.wanted.contains(&entry.name));
        let calling = || {
            let candidates = (0..entries.len()).filter(|_| !self.wanted.is_empty());
            candidates
                .map(translated)
                .find(|(_, text)| text.as_ref().is_ok_and(|text| line_of(text, &self.wanted).is_some()))
        };
        let first_on_screen = plan.passes.iter().find(|pass| pass.draws_to_screen());
        let fragment = first_on_screen.and_then(|pass| pass.entry_points.last().copied()).unwrap_or(0);
        let (entry, text) = named.map(translated).or_else(calling).unwrap_or_else(|| translated(fragment));
        // GLSL calls every entry point `main`.
        let own_names = [entries[entry].name.clone(), "main".to_owned()];
        let start =
            text.as_ref().ok().and_then(|text| line_of(text, &self.wanted).or_else(|| line_of(text, &own_names)));
        Translation { entry, first_line: start.unwrap_or(0), text }
    }
}

/// Where one of these functions is defined. naga puts `_` after a name that is reserved or ends in a digit.
fn line_of(text: &str, functions: &[String]) -> Option<usize> {
    text.lines().position(|line| {
        let name = line.split_once('(').and_then(|(head, _)| head.rsplit_once(' ')).filter(|_| !line.starts_with(' '));
        name.is_some_and(|(_, name)| functions.iter().any(|function| function == name.trim_end_matches('_')))
    })
}
