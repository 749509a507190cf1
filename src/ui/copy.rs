//! The offer of a copy on disk, for one who would change the built-in course.

use std::path::PathBuf;

use egui::Ui;

use super::Cx;
use super::open::{self, Chooser};
use super::widgets::{self, Answer};
use crate::course::SceneRef;
use crate::host::{Dialog, Folder, host};
use crate::playground::Command;
use crate::sources;

#[derive(Default)]
pub struct CopyDialog {
    /// None while it is closed.
    form: Option<Form>,
}

struct Form {
    folder: String,
    chooser: Option<Chooser>,
    /// When another scene is open, the copy has been made.
    from: SceneRef,
}

impl CopyDialog {
    pub fn show(&mut self, ui: &Ui, cx: &mut Cx) {
        if !cx.panes.offer_copy {
            self.form = None;
            return;
        }
        let form = self.form.get_or_insert_with(|| Form {
            folder: free_folder(host().folder(Folder::Documents).unwrap_or_default()),
            chooser: None,
            from: cx.playground.place().clone(),
        });
        if form.from != *cx.playground.place() {
            cx.panes.offer_copy = false;
            let copied = cx.tr("You are now working in", "이제 이 폴더에서 작업합니다:");
            return cx.notify(Ok(format!("{copied} {}", form.folder)));
        }
        if let Some(parent) = form.chooser.as_ref().and_then(Chooser::poll).flatten() {
            form.folder = free_folder(parent);
        }
        let answer = widgets::dialog(ui, cx.tr("Make your own copy", "내 복사본 만들기"), |ui| {
            ui.label(cx.tr(
                "The built-in course cannot be changed. Copy it to a folder, and carry on there with your changes.",
                "내장 코스는 바꿀 수 없습니다. 폴더에 복사하면 지금까지 바꾼 내용 그대로 그곳에서 이어 갑니다.",
            ));
            let is_entered = widgets::dialog_text(ui, &mut form.folder, cx.tr("New folder", "새 폴더"));
            if ui.button(cx.tr("Browse…", "찾아보기…")).clicked() {
                form.chooser = Some(open::choose(ui, Dialog::Folder));
            }
            widgets::dialog_buttons(ui, cx, cx.tr("Copy", "복사"), !form.folder.trim().is_empty(), is_entered)
        });
        match answer {
            Some(Answer::Yes) => cx.send(Command::CopyCourse(typed_path(&form.folder))),
            Some(Answer::No) => cx.panes.offer_copy = false,
            None => {}
        }
    }
}

fn free_folder(parent: PathBuf) -> String {
    let names = std::iter::once("sward-course".into()).chain((2..).map(|number| format!("sward-course-{number}")));
    names
        .map(|name| parent.join(name))
        .find(|folder| !sources::exists(folder))
        .unwrap_or_default()
        .display()
        .to_string()
}

/// No shell is there to expand `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let path = PathBuf::from(text.trim());
    path.strip_prefix("~").ok().zip(host().folder(Folder::Home)).map(|(rest, home)| home.join(rest)).unwrap_or(path)
}
