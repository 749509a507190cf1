//! The problems that the editor shows: the build's, and those of a scene file, a preset or a lesson that it never
//! comes to.

use std::path::PathBuf;
use std::time::Duration;

use egui::Ui;

use crate::analysis::{Analysis, Includers};
use crate::diagnostic::Diagnostic;
use crate::editing::Document;
use crate::file_kind::FileKind;
use crate::jobs::{Latest, Priority, Task};
use crate::sources::{Reader, SourceFile};
use crate::ui::{Cx, widgets};

/// A check loads the whole scene, in a browser on the one thread, so it waits for a pause in the typing.
const PAUSE: Duration = Duration::from_millis(400);

/// A file, its buffer's version, and when the scene was last built.
type Checked = (PathBuf, u64, Option<Duration>);

#[derive(Default)]
pub struct Checks {
    latest: Latest<Checked, Vec<Diagnostic>>,
    /// With the time at which it came about.
    present: Option<(Checked, f64)>,
    pub problems: Vec<Diagnostic>,
}

impl Checks {
    pub fn update(&mut self, ui: &Ui, cx: &Cx, document: &Document) {
        self.problems = cx.playground.diagnostics().to_vec();
        let path = document.path();
        if !matches!(FileKind::of(path), Some(FileKind::Ron | FileKind::Lesson)) {
            return;
        }
        let (now, checked) = (ui.time(), (path.to_owned(), document.buffer.version(), cx.playground.build_time()));
        self.present.take_if(|(known, _)| *known != checked);
        let since = self.present.get_or_insert((checked.clone(), now)).1;
        if now - since < PAUSE.as_secs_f64() {
            ui.ctx().request_repaint_after(PAUSE);
        } else {
            self.latest.ask(checked, || {
                let (file, mut reader) =
                    (SourceFile::new(path, document.text()), Reader::with_overlay(cx.playground.overlay().clone()));
                let check = move || {
                    reader.cover(file.clone());
                    let (reader, includers) = (&mut reader, &Includers::default());
                    Analysis { reader, includers, language: Default::default(), main: None }.diagnostics(&file.path)
                };
                Task::spawn(Priority::Normal, check, widgets::waker(ui))
            });
        }
        let line = |problem: &Diagnostic| (problem.file.clone(), problem.span.as_ref().map(|span| span.line));
        let known: Vec<_> = self.problems.iter().map(line).collect();
        let found = self.latest.get().into_iter().flat_map(|(_, found)| found);
        let is_further =
            |problem: &&Diagnostic| problem.file.as_deref() == Some(path) && !known.contains(&line(problem));
        self.problems.extend(found.filter(is_further).cloned());
    }
}
