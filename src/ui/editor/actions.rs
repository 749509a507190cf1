//! What the editor's buttons and shortcuts do.

use std::path::{Path, PathBuf};

use super::Editor;
use super::names::NameAction;
use crate::course::STARTER;
use crate::diagnostic::Diagnostic;
use crate::editing::{LegacyEncoding, Saved, files};
use crate::host::IS_DESKTOP;
use crate::sources;
use crate::ui::Cx;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Open(PathBuf),
    Save,
    Undo,
    Redo,
    Find,
    /// A line and a column, from 1.
    GoTo(PathBuf, usize, usize),
    /// The one after that at the caret, or else the first.
    GoToNextProblem,
    Name(NameAction),
    /// Back to the file as it is on disk. It also settles a conflict.
    Revert,
    KeepMine,
    Merge,
    /// Back to the built-in course's file.
    Restore,
    ReadAs(LegacyEncoding),
    ReplaceLookalikes,
    WriteLesson,
    /// Fills a new shader with the starter scene.
    StartFromExample,
    /// Replaces a task's answer, as one step to undo.
    UseAnswer(String),
}

impl Editor {
    pub(super) fn act(&mut self, cx: &mut Cx, action: Action) {
        let path = self.current.clone();
        let document = self.workspace.document(&path);
        let yours = cx.tr("Your version is kept as", "내가 쓴 내용을 보관했습니다:");
        match action {
            Action::Open(path) => self.turn_to(path),
            Action::Save => {
                let linked = self.workspace.linked_to(&path);
                linked.iter().chain([&path]).for_each(|path| self.save(cx, path));
            }
            Action::Undo | Action::Redo => {
                if action == Action::Undo {
                    document.buffer.undo()
                } else {
                    document.buffer.redo()
                }
                self.areas.entry(path).or_default().follow_caret();
            }
            Action::Find => self.find.open(&document.buffer),
            Action::GoTo(path, line, column) => self.jump(path, line, column),
            Action::GoToNextProblem => {
                let (line, column) = document.buffer.caret_place();
                let here = (&path, line, column);
                let placed = self.checks.problems.iter().filter_map(|problem| {
                    problem.file.as_ref().zip(problem.span.as_ref()).map(|(file, span)| (file, span.line, span.column))
                });
                let placed: Vec<_> = placed.collect();
                let next = placed.iter().position(|place| *place == here).map_or(0, |at| (at + 1) % placed.len());
                if let Some(&(file, line, column)) = placed.get(next) {
                    self.go_to(file.clone(), line, column).take_focus();
                }
            }
            Action::Name(action) => self.act_on_name(cx, action),
            Action::WriteLesson => self.write_lesson(cx),
            Action::StartFromExample => {
                document.buffer.set_text(STARTER);
                self.go_to(path, 1, 1).take_focus();
            }
            Action::UseAnswer(text) => {
                document.buffer.set_text(&text);
                self.areas.entry(path).or_default().take_focus();
            }
            Action::ReadAs(_) if !IS_DESKTOP => {}
            Action::ReadAs(encoding) => {
                let span = document.unreadable().and_then(|problem| problem.span.clone());
                match document.read_as(encoding) {
                    Ok(()) => self.go_to(path, span.map_or(1, |span| span.line), 1).take_focus(),
                    Err(problem) => cx.notify(Err(problem)),
                }
            }
            Action::ReplaceLookalikes => {
                document.buffer.replace_lookalikes();
                self.areas.entry(path).or_default().take_focus();
            }
            Action::Merge => document.merge(),
            Action::KeepMine => {
                let theirs = cx.tr("The other version is kept as", "밖에서 바뀐 내용을 보관했습니다:");
                report(cx, theirs, document.keep_mine().map(|backup| vec![backup]));
            }
            Action::Restore if !sources::is_embedded(&path) => {
                if let Some(original) = files::original(cx.playground.place(), &path) {
                    report(cx, yours, document.restore(original));
                }
            }
            Action::Revert | Action::Restore => {
                report(cx, yours, self.workspace.revert(&path).map(|backup| vec![backup]))
            }
        }
    }

    /// Opens the lesson in the interface's language. A new one starts as a small example, with the caret in its title.
    fn write_lesson(&mut self, cx: &mut Cx) {
        let place = cx.playground.place();
        let path = sources::locate(&place.lesson_path(cx.playground.language().code()));
        let buffer = &mut self.workspace.document(&path).buffer;
        if buffer.text().is_empty() {
            let steps = cx.tr(include_str!("new_lesson.en.md"), include_str!("new_lesson.ko.md"));
            buffer.paste(&format!("# {}\n\n{steps}", place.name));
        }
        self.go_to(path, 1, 3).take_focus();
        cx.panes.lesson = true;
    }

    pub(super) fn save(&mut self, cx: &mut Cx, path: &Path) {
        let document = self.workspace.document(path);
        if document.is_answer() {
            cx.notify(Ok(cx.tr("Your answer is kept as you type.", "답은 입력하는 대로 보관됩니다.").into()));
        } else if sources::is_embedded(path) {
            cx.panes.offer_copy |= document.is_modified();
        } else if document.is_modified() || (document.unreadable().is_some() && !sources::exists(path)) {
            match document.save() {
                Ok(Saved::Written) => {
                    let name = files::short_name(cx.playground.place(), path);
                    cx.notify(Ok(format!("{} {name}", cx.tr("Saved", "저장했습니다:"))));
                }
                // Its banner asks.
                Ok(Saved::Conflict) => {}
                Err(problem) => cx.notify(Err(problem)),
            }
        }
    }
}

fn report(cx: &mut Cx, kept_as: &str, backups: Result<Vec<PathBuf>, Diagnostic>) {
    match backups {
        Ok(backups) => backups.iter().for_each(|backup| cx.notify(Ok(format!("{kept_as} {}", backup.display())))),
        Err(problem) => cx.notify(Err(problem)),
    }
}
