//! Saves the picture as it stands, without the interface.

use std::path::PathBuf;

use super::{Cx, widgets};
use crate::diagnostic::Diagnostic;
use crate::gpu::Readback;
use crate::host::{Folder, host};
use crate::jobs::{Priority, Task};
use crate::playground::Command;
use crate::{export, sources};

#[derive(Default)]
pub struct Screenshots {
    /// None is `Sward` in the user's pictures.
    pub folder: Option<PathBuf>,
    /// One has been asked for while the picture was drawn smaller, or was still on its way to the clock's time.
    is_awaited: bool,
    saving: Vec<(PathBuf, Task<Result<(), Diagnostic>>)>,
}

impl Screenshots {
    pub fn folder(&self) -> PathBuf {
        let pictures = || Some(host().folder(Folder::Pictures)?.join("Sward"));
        self.folder.clone().or_else(pictures).unwrap_or_default()
    }

    pub fn take(&mut self, ui: &egui::Ui, cx: &mut Cx) {
        self.is_awaited = !cx.playground.is_final();
        if self.is_awaited {
            return cx.send(Command::DrawSharp);
        }
        let Some(picture) = cx.runtime.picture() else {
            return cx.notify(Err(Diagnostic::error(cx.tr("There is no picture yet.", "아직 화면이 없습니다."))));
        };
        let folder = self.folder();
        let mut paths = (1..).map(|number| folder.join(format!("{}-{number:03}.png", cx.playground.place().name)));
        let is_free = |path: &PathBuf| !sources::exists(path) && self.saving.iter().all(|(taken, _)| taken != path);
        let path = paths.find(is_free).unwrap_or_default();
        let (readback, out) = (Readback::texture(cx.runtime.gpu(), picture.texture()), path.clone());
        let save = move || {
            let image = readback.wait()?.into_image().ok_or(Diagnostic::error("this picture cannot be saved"))?;
            export::save_picture(&image, &out)
        };
        self.saving.push((path, Task::spawn(Priority::Normal, save, widgets::waker(ui))));
    }

    pub fn report(&mut self, ui: &egui::Ui, cx: &mut Cx) {
        if self.is_awaited && cx.playground.is_final() {
            self.take(ui, cx);
        }
        self.saving.retain(|(path, task)| {
            let notice = |()| format!("{} {}", cx.playground.language().pick("Saved", "저장했습니다:"), path.display());
            task.poll().map(|outcome| outcome.map(notice)).map(|notice| cx.notify(notice)).is_none()
        });
    }
}
