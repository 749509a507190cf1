//! One step: its words, its exercise and its code.

use std::sync::{Arc, Weak};

use egui::{Button, CursorIcon, RichText, Sides, Ui};

use super::excerpt::Excerpt;
use crate::course::lesson::Step;
use crate::editing::files;
use crate::playground::Playground;
use crate::scene::Scene;
use crate::sources::Reader;
use crate::ui::markdown::{self, Markdown};
use crate::ui::{Cx, teacher_note, theme};

pub struct Page {
    /// What it was made from.
    step: Step,
    scene: Weak<Scene>,
    started: u64,
    text: Markdown,
    exercise: Markdown,
    solution: Markdown,
    excerpts: Vec<Excerpt>,
    shows_solution: bool,
}

impl Page {
    /// The old page, unless the step or the shader has changed. A solution stays open until the step is left.
    pub fn refreshed(old: Option<Self>, playground: &Playground, step: &Step) -> Self {
        let scene = playground.scene().map(Arc::downgrade).unwrap_or_default();
        let started = playground.steps_started();
        match old.filter(|old| old.started == started) {
            Some(old) if old.step == *step && old.scene.ptr_eq(&scene) => old,
            old => Self {
                step: step.clone(),
                scene,
                started,
                text: Markdown::new(&step.text),
                exercise: Markdown::new(&step.exercise),
                solution: Markdown::new(&step.solution),
                excerpts: playground.scene().map(|scene| Excerpt::all(scene, step)).unwrap_or_default(),
                shows_solution: old.is_some_and(|old| old.shows_solution),
            },
        }
    }

    /// The code comes last, since it alone can be long and a clicker cannot scroll.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        markdown::heading(ui, cx, &self.step.title, 20.0);
        self.text.show(ui, cx);
        teacher_note::show(ui, cx, &self.step.teacher);
        unsaved_note(ui, cx);
        if !self.exercise.is_empty() || !self.solution.is_empty() {
            theme::card(ui).inner_margin(8).show(ui, |ui| self.show_exercise(ui, cx));
        }
        self.excerpts.iter_mut().for_each(|excerpt| excerpt.show(ui, cx));
    }

    fn show_exercise(&mut self, ui: &mut Ui, cx: &Cx) {
        ui.spacing_mut().item_spacing.y = 3.0;
        let caption = RichText::new(cx.tr("Try it", "해 보기")).color(theme::palette(ui).accent);
        let toggle = match self.shows_solution {
            true => cx.tr("Hide the solution", "풀이 숨기기"),
            false => cx.tr("Show the solution", "풀이 보기"),
        };
        let has_solution = !self.solution.is_empty();
        let (_, is_toggled) =
            Sides::new().show(ui, |ui| ui.label(caption), |ui| has_solution && ui.button(toggle).clicked());
        self.shows_solution ^= is_toggled;
        self.exercise.show(ui, cx);
        if self.shows_solution {
            let line = ui.separator();
            self.solution.show(ui, cx);
            if is_toggled {
                ui.scroll_to_rect(line.rect.with_max_y(ui.cursor().top() + 8.0), None);
            }
        }
    }
}

/// An exercise's edit stays for the rest of the course, and the picture may then differ from what a step describes.
fn unsaved_note(ui: &mut Ui, cx: &mut Cx) {
    let playground = cx.playground;
    let mut files = playground.scene().into_iter().flat_map(|scene| scene.files());
    let Some(file) = files.find(|file| !cx.panes.editor && playground.overlay().contains_key(&*file.path)) else {
        return;
    };
    let note = cx.tr("The picture has your unsaved changes to", "저장하지 않은 수정이 화면에 들어 있습니다:");
    let note = RichText::new(format!("{note} {}", files::short_name(playground.place(), &file.path)));
    let button = Button::new(note.small().color(theme::palette(ui).warning)).frame(false).wrap();
    if ui.add(button).on_hover_cursor(CursorIcon::PointingHand).clicked() {
        let saved = Reader::default().text(&file.path).map(|saved| saved.text).unwrap_or_default();
        let alike = saved.lines().zip(file.text.lines()).take_while(|(saved, unsaved)| saved == unsaved).count();
        cx.reveal(file.path.to_path_buf(), alike + 1, 1);
    }
}
