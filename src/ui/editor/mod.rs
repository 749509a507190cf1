//! The editor pane. What happens to text and files is in `editing`; this is its face.

mod actions;
mod area;
mod assist;
mod banners;
mod bars;
mod checks;
mod find;
mod keys;
mod marks;
mod names;
mod pointer;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Frame, Key, Margin, Modifiers, Panel, Ui};

use self::actions::Action;
use self::area::TextArea;
use self::banners::Banners;
use self::checks::Checks;
use self::find::Find;
use self::marks::Marks;
use self::names::{NameAction, Names};
use super::debugger::LineValues;
use super::{Cx, widgets};
use crate::editing::{Workspace, files};
use crate::file_kind::FileKind;

/// With no more room than this for the text, the status line gives way.
const SHORT: f32 = 260.0;

#[derive(Default)]
pub struct Editor {
    workspace: Workspace,
    /// The file that is showing, with the main shader of the scene for which it was chosen.
    current: PathBuf,
    scene: PathBuf,
    areas: HashMap<PathBuf, TextArea>,
    find: Find,
    banners: Banners,
    checks: Checks,
    names: Names,
    /// The last lesson step whose code was turned to.
    followed_step: u64,
    /// The same for a task's answer.
    followed_answer: Option<(PathBuf, u64)>,
    /// The same for the first tab of an export, which only a build names.
    followed_tab: PathBuf,
    /// Carried out after the text has taken its keys.
    action: Option<Action>,
}

impl Editor {
    /// Call it on every pass, open or not, since unsaved text is in the picture either way; and before anything else
    /// looks at the keys, since Ctrl+S saves a preset only when it is not meant for the text.
    pub fn before_panes(&mut self, ui: &Ui, cx: &mut Cx) {
        if std::mem::take(&mut cx.panes.save_all) {
            self.workspace.save_all().into_iter().for_each(|problem| cx.notify(Err(problem)));
        }
        self.sync(ui, cx);
        self.take_keys(ui, cx);
    }

    fn take_keys(&mut self, ui: &Ui, cx: &Cx) {
        if !cx.panes.editor || ui.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        let pressed = |key| ui.input_mut(|input| !input.modifiers.shift && input.consume_key(Modifiers::COMMAND, key));
        let is_unsaved = self.workspace.unsaved().any(|document| document.path() == self.current);
        if (is_unsaved || TextArea::has_focus(ui) || Find::has_focus(ui)) && pressed(Key::S) {
            self.action = Some(Action::Save);
        } else if pressed(Key::F) {
            // At once, so that the very next key goes to the query.
            self.find.open(&self.workspace.document(&self.current).buffer);
        } else if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F8)) {
            self.action = Some(Action::GoToNextProblem);
        } else if let Some(action) = TextArea::has_focus(ui).then(|| NameAction::pressed(ui)).flatten() {
            self.action = Some(Action::Name(action));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, values: &mut LineValues) {
        self.choose_file(cx);
        // A teacher's step must not move the caret of a student who is typing.
        if let Some((site, is_start)) = values.take_wanted().filter(|_| !TextArea::has_focus(ui)) {
            let area = self.go_to(site.file.to_path_buf(), site.line, 1);
            if !is_start {
                area.show_caret_amid();
            }
        }
        let path = self.current.clone();
        self.workspace.document(&path).hide(cx.playground.hidden_functions(&path));
        let mut action = bars::tools(ui, cx, &mut self.workspace, &path, self.names.can_go_back());
        let document = self.workspace.document(&path);
        let area = self.areas.entry(path.clone()).or_default();
        action = action.or(self.banners.show(ui, cx, document));
        self.find.show(ui, cx, &mut document.buffer, area);
        self.checks.update(ui, cx, document);
        let problems = &self.checks.problems;

        let frame = Frame::new().inner_margin(Margin { top: 4, ..Margin::ZERO });
        let status = Panel::bottom("editor status").frame(frame).show_separator_line(false);
        if ui.available_height() > SHORT {
            action = action.or(status.show(ui, |ui| bars::status(ui, cx, document, problems)).inner);
        }
        action = action.or(self.names.show_uses(ui, cx));
        let mut marks = Marks {
            find: &mut self.find,
            values,
            is_code: files::is_code(&path),
            problems: problems.iter().filter(|problem| problem.file.as_ref() == Some(&path)).collect(),
            language: cx.playground.language(),
        };
        area.show(ui, cx, &path, &mut document.buffer, &mut marks);
        if let Some(response) = area.response.take() {
            egui::Popup::context_menu(&response)
                .style(widgets::menu_style)
                .show(|ui| action = NameAction::menu(ui, cx));
            if response.clicked() && ui.input(|input| input.modifiers.command) {
                action = Some(Action::Name(NameAction::GoToDefinition));
            }
        }
        if let Some(problem) = document.buffer.take_refusal() {
            cx.notify(Err(problem.in_file(&path)));
        }

        if let Some(action) = action.or(self.action.take()) {
            self.act(cx, action);
            ui.ctx().request_repaint();
        }
        self.show_renaming(ui, cx);
        self.sync(ui, cx);
    }

    fn sync(&mut self, ui: &Ui, cx: &mut Cx) {
        let (ctx, showing) = (ui.ctx().clone(), cx.panes.editor.then_some(self.current.as_path()));
        let news = self.workspace.sync(cx.runtime, showing, || Arc::new(move || ctx.request_repaint()));
        if news.has_new_text {
            ui.ctx().request_repaint();
        }
        news.commands.into_iter().for_each(|command| cx.send(command));
        // The copy was made so that they could be saved.
        for path in news.moved {
            self.save(cx, &path);
        }
        if let Some(path) = news.needs_attention {
            self.follow_scene(cx);
            self.turn_to(path);
            cx.panes.editor = true;
        }
        if news.has_recovered {
            cx.notify(Ok(cx.tr("Your unsaved text is back.", "저장하지 않은 글을 되살렸습니다.").into()));
        }
    }

    fn choose_file(&mut self, cx: &mut Cx) {
        self.follow_scene(cx);
        let playground = cx.playground;
        if let (Some(scene), Some((_, step)), None) = (playground.scene(), playground.step(), playground.task())
            && std::mem::replace(&mut self.followed_step, playground.steps_started()) != playground.steps_started()
            && let Some(code) = crate::course::excerpt::pointed_code(scene, step).first()
        {
            self.go_to(code.file.path.to_path_buf(), code.first_line(), 1);
        }
        let answer = playground.task().map(|task| (task.path(), playground.steps_started()));
        if std::mem::replace(&mut self.followed_answer, answer) != self.followed_answer {
            self.followed_answer.iter().for_each(|(path, _)| self.current.clone_from(path));
        }
        if let Some((path, line, column)) = cx.panes.reveal.take() {
            self.go_to(path, line, column).take_focus();
        }
        // Another task's answer is not this step's to change, and a lesson's file holds its solutions.
        let is_other_answer = self.workspace.document(&self.current).is_answer()
            && playground.task().is_none_or(|task| task.path() != self.current);
        if is_other_answer || (FileKind::Lesson.matches(&self.current) && !playground.offers_solutions()) {
            self.turn_to(files::scene_files(playground).swap_remove(0));
        }
    }

    /// Turns to the main shader of a newly opened scene, or to the same file in a copy of the built-in course.
    fn follow_scene(&mut self, cx: &Cx) {
        let place = cx.playground.place();
        if self.scene != place.shader {
            let is_copy = files::in_course(place, &self.scene).as_ref() == Some(&place.shader);
            let twin = files::in_course(place, &self.current).filter(|_| is_copy);
            self.scene = place.shader.clone();
            self.current = twin.unwrap_or(place.shader.clone());
            self.areas.entry(self.current.clone()).or_default().reveal_caret();
            self.followed_tab.clear();
        }
        if FileKind::Json.matches(&place.shader) {
            let mut tabs = files::scene_files(cx.playground);
            tabs.retain(|tab| *tab != place.shader);
            if let Some(first) = tabs.first().filter(|first| **first != self.followed_tab) {
                self.followed_tab.clone_from(first);
                if !tabs.contains(&self.current) {
                    self.turn_to(first.clone());
                }
            }
        }
    }

    fn turn_to(&mut self, path: PathBuf) {
        // Only the file that shows is watched, so this one may be behind.
        self.workspace.document(&path).look_at_disk();
        self.current = path;
    }

    /// The line and the column count from 1.
    fn go_to(&mut self, path: PathBuf, line: usize, column: usize) -> &mut TextArea {
        self.turn_to(path);
        let buffer = &mut self.workspace.document(&self.current).buffer;
        buffer.place_caret((line, column));
        let area = self.areas.entry(self.current.clone()).or_default();
        area.reveal_caret();
        area
    }
}
