//! What stands around the picture at a task: the verdict, the target and the difference.

mod homework;
mod pictures;
mod verdict;

use egui::{Panel, Rect, Ui};

pub use self::homework::Homework;
use self::pictures::Pictures;
use super::Cx;
use super::layout::bar;
use super::narrow::NARROW;
use super::teacher_note::Screen;

#[derive(Default)]
pub struct TaskView {
    pictures: Pictures,
    /// The id of the task that was last turned to, and the count of steps then.
    followed: Option<(String, u64)>,
    /// Whether the editor, if it is open, was opened for that task. It then closes with it.
    has_own_editor: bool,
}

impl TaskView {
    /// Once a frame, before the panes are laid out.
    pub fn follow(&mut self, ui: &Ui, cx: &mut Cx) {
        let task = cx.playground.task().map(|task| (task.id.clone(), cx.playground.steps_started()));
        let has_turned = std::mem::replace(&mut self.followed, task) != self.followed;
        if has_turned {
            self.pictures = Pictures::default();
            cx.panes.editor &= !std::mem::take(&mut self.has_own_editor);
        }
        if self.followed.is_some() {
            self.has_own_editor |= !cx.panes.editor;
            // On a phone or a projector it would take the place of the task's own words.
            cx.panes.editor |= has_turned && !NARROW.contains(&ui.available_width()) && cx.screen != Screen::Projector;
        }
    }

    /// Takes its room from the picture's.
    pub fn around_picture(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if cx.playground.task().is_some() {
            Panel::top("verdict").frame(bar(ui)).show(ui, |ui| verdict::show(ui, cx));
            self.pictures.beside(ui, cx);
        }
    }

    pub fn over_picture(&self, ui: &mut Ui, cx: &mut Cx, picture: Rect) {
        self.pictures.over(ui, cx, picture);
    }
}

/// How many of the course's tasks are passed, and how many there are.
fn score(cx: &Cx) -> (usize, usize) {
    let tasks = &cx.playground.catalog().tasks;
    (tasks.iter().filter(|task| cx.playground.has_passed(&task.id)).count(), tasks.len())
}
