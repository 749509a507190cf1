//! A step's exercise or task, with its hints and its solution.

use egui::{RichText, Sense, Ui};

use crate::course::lesson::Step;
use crate::playground::{Command, Playground};
use crate::sources::Reader;
use crate::ui::code::{self, CodeView};
use crate::ui::markdown::Markdown;
use crate::ui::{Cx, theme, widgets};

pub struct Exercise {
    text: Markdown,
    hints: Vec<Markdown>,
    solution: Markdown,
    /// A task's functions as the scene has them, once they are asked for.
    code: Option<CodeView>,
    pub opened: Opened,
    /// For a hint that has yet to be scrolled to.
    has_asked: bool,
}

/// It lasts until the step is left.
#[derive(Clone, Copy, Default)]
pub struct Opened {
    /// A task's are counted in its attempt.
    hints: usize,
    solution: bool,
}

impl Exercise {
    pub fn new(step: &Step, opened: Opened) -> Self {
        let hints = step.hints.iter().map(|hint| Markdown::new(hint)).collect();
        let [text, solution] = [&step.exercise, &step.solution].map(|text| Markdown::new(text));
        Self { text, hints, solution, code: None, opened, has_asked: false }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let has_solution = cx.playground.task().is_some() || !self.solution.is_empty();
        if has_solution || !self.text.is_empty() || !self.hints.is_empty() {
            theme::card(ui).inner_margin(8).show(ui, |ui| self.contents(ui, cx, has_solution));
        }
    }

    fn contents(&mut self, ui: &mut Ui, cx: &mut Cx, has_solution: bool) {
        let (playground, palette) = (cx.playground, theme::palette(ui));
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 3.0;
        let caption = match playground.task() {
            Some(task) if playground.has_passed(&task.id) => cx.tr("Task, passed", "과제 (통과)"),
            Some(_) => cx.tr("Task", "과제"),
            None => cx.tr("Try it", "해 보기"),
        };
        ui.label(RichText::new(caption).color(palette.accent));
        self.text.show(ui, cx);
        let hints = self.hints_shown(playground);
        for (index, hint) in self.hints.iter_mut().enumerate().take(hints) {
            ui.label(RichText::new(format!("{} {}", cx.tr("Hint", "힌트"), index + 1)).small().color(palette.warning));
            hint.show(ui, cx);
        }
        self.opened.solution &= playground.offers_solutions();
        let was_open = self.opened.solution;
        ui.add_space(2.0);
        let buttons = ui.horizontal_wrapped(|ui| self.buttons(ui, cx, has_solution)).response;
        if self.opened.solution {
            ui.separator();
            self.solution.show(ui, cx);
            if let Some(task) = playground.task() {
                let read =
                    || task.solution(&mut Reader::with_overlay(playground.overlay().clone())).unwrap_or_default();
                let view = self.code.get_or_insert_with(|| CodeView::new(read().trim_end()));
                code::well(ui).show(ui, |ui| view.show(ui, Sense::hover()));
            }
            if !was_open {
                ui.scroll_to_rect(buttons.rect.with_max_y(ui.cursor().top() + 8.0), None);
            }
        }
        // A new hint pushes the buttons down.
        if hints == self.opened.hints && std::mem::take(&mut self.has_asked) {
            ui.scroll_to_rect(buttons.rect, None);
        }
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx, has_solution: bool) {
        let playground = cx.playground;
        if let Some(task) = playground.task().filter(|_| !cx.panes.editor)
            && widgets::primary_button(ui, cx.tr("Write your answer", "답 쓰기")).clicked()
        {
            // In the first function's body.
            let text = playground.answer().map_or("", |answer| &answer.file.text);
            let heading = text.lines().position(|line| line.trim_end().ends_with('{'));
            cx.reveal(task.path(), heading.map_or(1, |index| index + 2), usize::MAX);
        }
        let shown = self.hints_shown(playground);
        if shown < self.hints.len() {
            let name = cx.tr("Show a hint", "힌트 보기");
            if ui.button(format!("{name} ({}/{})", shown + 1, self.hints.len())).accessible_name(name).clicked() {
                self.opened.hints = shown + 1;
                self.has_asked = true;
                cx.send(Command::NextHint);
            }
        }
        if has_solution && !playground.offers_solutions() {
            ui.weak(cx.tr("The solution comes from your teacher.", "풀이는 선생님이 공개합니다."));
        } else if has_solution {
            let toggle = match self.opened.solution {
                true => cx.tr("Hide the solution", "풀이 숨기기"),
                false => cx.tr("Show the solution", "풀이 보기"),
            };
            self.opened.solution ^= ui.button(toggle).clicked();
        }
    }

    fn hints_shown(&self, playground: &Playground) -> usize {
        playground.attempt().map_or(self.opened.hints, |attempt| attempt.hints)
    }
}
