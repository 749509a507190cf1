//! Which files belong to the open scene, and which of them came with the built-in course.

use std::path::{Path, PathBuf};

use super::Stored;
use crate::course::{Course, SceneRef};
use crate::file_kind::FileKind;
use crate::playground::Playground;
use crate::shader::Composed;
use crate::sources::{EMBEDDED_ROOT, Reader, exists};
use crate::task::Task;

pub fn is_code(path: &Path) -> bool {
    FileKind::of(path).is_some_and(|kind| kind.is_shader_code() || kind == FileKind::Ron)
}

/// A task's answer, the main shader, its includes and `scene.ron`, as far as any build has got. An export comes
/// after its tabs.
pub fn scene_files(playground: &Playground) -> Vec<PathBuf> {
    let built = playground.scene().into_iter().flat_map(|scene| scene.files()).map(|file| &*file.path);
    let read = playground.build_inputs().iter().map(|(path, _)| path.as_path()).filter(|path| is_code(path));
    let mut files = Vec::from_iter(playground.task().map(Task::path));
    files.push(playground.place().shader.clone());
    // A tab of an export need not be a file that was read.
    let is_export = FileKind::Json.matches(&playground.place().shader);
    let blamed = playground.diagnostics().iter().filter_map(|problem| problem.file.as_deref()).filter(|_| is_export);
    for path in built.filter(|path| !Task::is_answer(path) || exists(path)).chain(read).chain(blamed) {
        if !files.iter().any(|known| known == path) {
            files.push(path.to_owned());
        }
    }
    files.rotate_left(usize::from(is_export));
    files
}

/// What the built-in course holds at the same place.
pub fn original(place: &SceneRef, path: &Path) -> Option<Stored> {
    let inside = path.strip_prefix(&place.course.as_ref()?.root).ok()?;
    Stored::read(&mut Reader::default(), &Path::new(EMBEDDED_ROOT).join(inside)).ok()
}

/// Whether the file on disk is no longer the built-in course's.
pub fn differs_from_original(place: &SceneRef, path: &Path) -> bool {
    let is_on_disk = |original: &Stored| Reader::default().text(path).is_ok_and(|file| file.text == original.text);
    original(place, path).is_some_and(|original| !is_on_disk(&original))
}

/// Where a built-in file would be in the open course.
pub fn in_course(place: &SceneRef, built_in: &Path) -> Option<PathBuf> {
    Some(place.course.as_ref()?.root.join(built_in.strip_prefix(EMBEDDED_ROOT).ok()?))
}

/// Where the files of the built-in scene of this name should be, so that a deleted one can be restored.
pub fn original_files(place: &SceneRef) -> Vec<PathBuf> {
    let reader = &mut Reader::default();
    let main = Course::embedded().scene(&place.name).shader;
    let shader = Composed::read(reader, &main).map(|source| source.files).unwrap_or_default();
    let files = shader.into_iter().chain(reader.text(&main.with_file_name("scene.ron")).ok());
    files.filter_map(|file| in_course(place, &file.path)).collect()
}

/// `main.wgsl` beside the scene's shader, `lib/camera.wgsl` elsewhere.
pub fn short_name(place: &SceneRef, path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match path.parent().filter(|_| path.parent() != place.shader.parent()).and_then(Path::file_name) {
        Some(folder) => format!("{}/{name}", folder.to_string_lossy()),
        None => name.into_owned(),
    }
}
