//! Saves a student's answers as one file to send.

use std::path::PathBuf;

use egui::Ui;

use crate::diagnostic::Diagnostic;
use crate::host::{Folder, IS_DESKTOP, host};
use crate::sources;
use crate::task::{Student, Submission};
use crate::ui::Cx;
use crate::ui::widgets::{self, Answer};

#[derive(Default)]
pub struct Homework {
    /// None is `Sward` in the user's documents, or a browser's downloads.
    pub folder: Option<PathBuf>,
    /// With the name as it is being typed, while the dialog is open.
    student: Option<Student>,
}

impl Homework {
    /// Only a course with tasks has one.
    pub fn button(ui: &mut Ui, cx: &mut Cx) {
        if !cx.playground.catalog().tasks.is_empty() {
            cx.panes.offer_homework |= ui.button(cx.tr("Save as homework…", "숙제 파일로 저장…")).clicked();
        }
    }

    pub fn show(&mut self, ui: &Ui, cx: &mut Cx) {
        if std::mem::take(&mut cx.panes.offer_homework) {
            self.student = Some(Student::load(cx.runtime.state_folder()));
        }
        let Some(student) = &mut self.student else { return };
        let answer = widgets::dialog(ui, cx.tr("Homework", "숙제"), |ui| {
            let (passed, count) = super::score(cx);
            ui.strong(format!("{} {passed} / {count}", cx.tr("Tasks passed:", "통과한 과제:")));
            ui.label(cx.tr(
                "One file holds your answers to all the tasks. Send it to your teacher.",
                "모든 과제의 답이 파일 하나에 담깁니다. 이 파일을 선생님께 보내세요.",
            ));
            let is_entered = widgets::dialog_text(ui, &mut student.name, cx.tr("Your name", "이름"));
            let has_name = !Student::plain_name(&student.name).is_empty();
            widgets::dialog_buttons(ui, cx, cx.tr("Save the file", "파일 저장하기"), has_name, is_entered)
        });
        if let Some(student) = self.student.take_if(|_| answer.is_some()).filter(|_| answer == Some(Answer::Yes)) {
            let saved = self.save(cx, student).map(|path| {
                let name = path.file_name().filter(|_| !IS_DESKTOP).unwrap_or(path.as_os_str());
                format!("{} {}", cx.tr("Saved", "저장했습니다:"), name.display())
            });
            cx.notify(saved);
        }
    }

    fn save(&self, cx: &Cx, mut student: Student) -> Result<PathBuf, Diagnostic> {
        // A name that cannot be remembered is only asked for again.
        _ = student.rename(&student.name.clone(), cx.runtime.state_folder());
        let json = Submission::of(cx.playground, &student).to_json();
        // Better to hear of it now than from the teacher.
        Submission::parse(&json)?;
        let usual =
            || [Folder::Documents, Folder::Home, Folder::Pictures].into_iter().find_map(|kind| host().folder(kind));
        let folder = self.folder.clone().or_else(|| Some(usual()?.join("Sward"))).unwrap_or_default();
        let stem = format!("homework-{}", student.name.replace(|c: char| !c.is_alphanumeric(), "-"));
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut paths = std::iter::once(stem.clone()).chain(numbered).map(|stem| folder.join(stem + ".json"));
        let path = paths.find(|path| !sources::exists(path)).unwrap_or_default();
        sources::write_atomically(&path, json.as_bytes()).map(|()| path)
    }
}
