//! The code that a step points at, as the running scene has it.

use std::path::{Path, PathBuf};

use egui::{CursorIcon, Label, RichText, Sense, Ui};

use crate::course::excerpt;
use crate::course::lesson::Step;
use crate::editing::files;
use crate::playground::Playground;
use crate::task::Task;
use crate::ui::Cx;
use crate::ui::code::{self, CodeView};
use crate::ui::theme::palette;

pub struct Excerpt {
    path: PathBuf,
    function: Option<String>,
    view: CodeView,
}

impl Excerpt {
    /// Without what is hidden from the student, and their own answer, which the editor shows.
    pub fn all(playground: &Playground, step: &Step) -> Vec<Self> {
        let Some(scene) = playground.scene() else { return Vec::new() };
        let is_shown = |file: &Path, name: &str| {
            !Task::is_answer(file) && playground.hidden_functions(file).iter().all(|hidden| hidden != name)
        };
        let boxed =
            |excerpt::Excerpt { path, function, lines }| Self { path, function, view: CodeView::numbered(lines) };
        excerpt::excerpts_of(&excerpt::chosen_code(scene, step, is_shown)).into_iter().map(boxed).collect()
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        code::well(ui).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let mut place = files::short_name(cx.playground.place(), &self.path);
            place.extend(self.function.iter().map(|function| format!(" · {function}")));
            ui.add(Label::new(RichText::new(place).small().color(palette(ui).weak)).truncate());
            let shown = self.view.show(ui, Sense::CLICK);
            let response = shown.response.on_hover_cursor(CursorIcon::PointingHand);
            let response = response.on_hover_text_at_pointer(cx.tr("Open in the editor", "편집기에서 열기"));
            if let Some(line) = shown.line.filter(|_| response.clicked()) {
                cx.reveal(self.path.clone(), line, 1);
            }
        });
    }
}
