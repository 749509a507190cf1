//! Files that are dropped on the window, or chosen in the system's dialog.

use std::path::{Path, PathBuf};

use egui::{Align2, FontId, LayerId, Order, StrokeKind, Ui};

use super::theme::palette;
use super::{Cx, widgets};
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::host::{Dialog, host};
use crate::jobs::Task;
use crate::playground::{Command, SoundSource};
use crate::preset::Preset;
use crate::sources::{self, Reader};

/// Gives none if the user cancelled.
pub type Chooser = Task<Option<PathBuf>>;

pub fn choose_file(ui: &Ui) -> Chooser {
    let extensions = [
        FileKind::Wgsl,
        FileKind::Glsl,
        FileKind::Hlsl,
        FileKind::Json,
        FileKind::Ron,
        FileKind::Image,
        FileKind::Sound,
    ]
    .map(FileKind::extensions)
    .concat();
    choose(ui, Dialog::Open { extensions })
}

pub fn choose(ui: &Ui, dialog: Dialog) -> Chooser {
    Task::from_callback(|done| host().choose(dialog, done), widgets::waker(ui))
}

/// A shader or a course opens, a preset is applied, an image replaces the test image, and a sound is heard.
pub fn open(cx: &mut Cx, path: &Path) {
    let is_scene_file = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("scene.ron"));
    let command = match FileKind::of(path) {
        _ if sources::is_folder(path) || is_scene_file => SceneRef::find(path).map(Command::Open),
        Some(FileKind::Ron) => use_preset(cx, path),
        Some(FileKind::Image) => Ok(Command::UseImage(path.to_owned())),
        Some(FileKind::Sound) => Ok(Command::UseSound(SoundSource::File(path.to_owned()))),
        Some(kind) if kind.opens() => Ok(Command::Open(SceneRef::of_file(path))),
        _ => Err(Diagnostic::error(cx.tr(
            "This is not a shader, a course, a preset, an image or sound.",
            "셰이더, 코스, 프리셋, 이미지, 소리가 아닙니다.",
        ))
        .in_file(path)),
    };
    match command {
        Ok(command) => cx.send(command),
        Err(problem) => cx.notify(Err(problem)),
    }
}

/// One of the scene's own becomes the current preset; any other's values become unsaved changes.
fn use_preset(cx: &mut Cx, path: &Path) -> Result<Command, Diagnostic> {
    let listed = cx.playground.place().presets.list(&mut Reader::default());
    if let Some((name, _)) = listed.into_iter().find(|(_, own)| host().real_path(own) == host().real_path(path)) {
        return Ok(Command::UsePreset(Some(name)));
    }
    let preset = Preset::parse(Reader::default().text(path)?)?;
    let unbuilt = cx.tr("A preset needs a scene that builds.", "프리셋을 쓰려면 장면이 빌드되어야 합니다.");
    let (settings, problems) = preset.resolve(cx.playground.scene().ok_or(Diagnostic::error(unbuilt))?);
    problems.into_iter().for_each(|problem| cx.notify(Err(problem)));
    Ok(Command::Adopt(settings))
}

pub fn take_drops(ui: &Ui, cx: &mut Cx) {
    let dropped = ui.input(|input| input.raw.dropped_files.clone());
    dropped.iter().for_each(|file| open(cx, file.path()));
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let (palette, rect) = (palette(ui), ui.ctx().content_rect());
        let painter = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, egui::Id::unique("drop")));
        painter.rect_filled(rect, 0, palette.stage.gamma_multiply(0.85));
        painter.rect_stroke(rect.shrink(16.0), 16, (2.0, palette.accent), StrokeKind::Inside);
        let text = cx.tr(
            "Drop a shader, a course, a preset, an image or sound",
            "셰이더, 코스, 프리셋, 이미지, 소리를 놓으세요",
        );
        painter.text(rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(24.0), palette.strong);
    }
}
