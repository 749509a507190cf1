//! One step: its words, its exercise and its code.

use std::sync::{Arc, Weak};

use egui::{Button, CursorIcon, RichText, Ui};

use super::excerpt::Excerpt;
use super::exercise::Exercise;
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
    /// What decides which code is hidden.
    hiding: (bool, usize),
    text: Markdown,
    exercise: Exercise,
    excerpts: Vec<Excerpt>,
}

impl Page {
    /// The old page, unless the step or the shader has changed. A solution stays open until the step is left.
    pub fn refreshed(old: Option<Self>, playground: &Playground, step: &Step) -> Self {
        let scene = playground.scene().map(Arc::downgrade).unwrap_or_default();
        let started = playground.steps_started();
        let freed = playground.attempts().values().filter(|attempt| attempt.passed.is_some());
        let hiding = (playground.offers_solutions(), freed.count());
        match old.filter(|old| old.started == started) {
            Some(old) if old.step == *step && old.scene.ptr_eq(&scene) && old.hiding == hiding => old,
            old => Self {
                step: step.clone(),
                scene,
                started,
                text: Markdown::new(&step.text),
                hiding,
                exercise: Exercise::new(step, old.map(|old| old.exercise.opened).unwrap_or_default()),
                excerpts: Excerpt::all(playground, step),
            },
        }
    }

    /// The code comes last, since it alone can be long and a clicker cannot scroll.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        markdown::heading(ui, cx, &self.step.title, 20.0);
        self.text.show(ui, cx);
        teacher_note::show(ui, cx, &self.step.teacher);
        unsaved_note(ui, cx);
        self.exercise.show(ui, cx);
        self.excerpts.iter_mut().for_each(|excerpt| excerpt.show(ui, cx));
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
