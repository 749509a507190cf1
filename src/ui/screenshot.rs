//! Saves the picture as it stands, without the interface.

use std::path::PathBuf;

use image::codecs::png::PngEncoder;

use super::{Cx, widgets};
use crate::diagnostic::Diagnostic;
use crate::gpu::Readback;
use crate::host::{Folder, host};
use crate::jobs::{Priority, Task};
use crate::playground::Command;
use crate::sources;

#[derive(Default)]
pub struct Screenshots {
    /// None is `Sward` in the user's pictures.
    pub folder: Option<PathBuf>,
    /// One has been asked for while the picture was drawn smaller, or was still on its way to the clock's time.
    is_awaited: bool,
    reading: Vec<(PathBuf, Readback)>,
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
        let taken = || self.reading.iter().map(|(path, _)| path).chain(self.saving.iter().map(|(path, _)| path));
        let path = paths.find(|path| !sources::exists(path) && taken().all(|taken| taken != path)).unwrap_or_default();
        self.reading.push((path, Readback::texture(cx.runtime.gpu(), picture.texture())));
        ui.ctx().request_repaint();
    }

    pub fn report(&mut self, ui: &egui::Ui, cx: &mut Cx) {
        if self.is_awaited && cx.playground.is_final() {
            self.take(ui, cx);
        }
        self.reading.retain(|(path, readback)| {
            let Some(texels) = readback.poll() else {
                ui.ctx().request_repaint();
                return true;
            };
            let out = path.clone();
            let save = move || {
                let image = texels?.into_image().ok_or(Diagnostic::error("this picture cannot be saved"))?;
                let mut png = Vec::new();
                image
                    .write_with_encoder(PngEncoder::new(&mut png))
                    .map_err(|error| sources::cannot_write(&out, error))?;
                sources::write_atomically(&out, &png)
            };
            self.saving.push((path.clone(), Task::spawn(Priority::Normal, save, widgets::waker(ui))));
            false
        });
        self.saving.retain(|(path, task)| {
            let notice = |()| format!("{} {}", cx.playground.language().pick("Saved", "저장했습니다:"), path.display());
            task.poll().map(|outcome| outcome.map(notice)).map(|notice| cx.notify(notice)).is_none()
        });
    }
}
