//! Which files of a folder are the tabs of one shader.

use std::path::{Path, PathBuf};

use super::tab::{Tab, plain};
use crate::file_kind::FileKind;
use crate::sources::Reader;

struct File {
    path: PathBuf,
    /// None for a file whose name says nothing.
    tab: Option<Tab>,
    /// What is left of the name.
    shader: String,
}

fn files(paths: &[PathBuf]) -> Vec<File> {
    let file = |path: PathBuf| {
        let mut stem = path.with_extension("");
        // As in `image.frag.glsl`.
        if FileKind::Glsl.matches(&stem) {
            stem.set_extension("");
        }
        let stem = stem.file_name().unwrap_or_default().to_string_lossy();
        let (tab, shader) = Tab::in_name(&stem).map_or_else(|| (None, plain(&stem)), |(tab, rest)| (Some(tab), rest));
        File { path, tab, shader }
    };
    paths.iter().filter(|path| FileKind::Glsl.matches(path)).cloned().map(file).collect()
}

/// A shader's tabs in the order in which they run, so the Image tab last. None without that.
fn tabs(files: &[File], shader: &str) -> Option<Vec<(Tab, PathBuf)>> {
    let own = || files.iter().filter(|file| file.shader == shader);
    let mut tabs: Vec<_> = own().filter_map(|file| Some((file.tab?, file.path.clone()))).collect();
    // Of `image.glsl` and `main.glsl`, the first by name stays.
    tabs.sort();
    tabs.dedup_by_key(|(tab, _)| *tab);
    if tabs.last()?.0 != Tab::Image {
        let others: Vec<_> = files.iter().filter(|file| file.tab.is_none() && shader.is_empty()).collect();
        let is_named_so = |file: &&File| {
            let folder = file.path.parent().and_then(Path::file_name).unwrap_or_default();
            others.len() == 1 || file.shader == "shader" || file.shader == plain(&folder.to_string_lossy())
        };
        let image = own().find(|file| file.tab.is_none()).or_else(|| others.iter().copied().find(is_named_so))?;
        tabs.push((Tab::Image, image.path.clone()));
    }
    Some(tabs)
}

/// The tabs of the shader that a file is part of, if it has several.
pub fn tabs_around(reader: &mut Reader, path: &Path) -> Option<Vec<(Tab, PathBuf)>> {
    let files = files(&FileKind::Glsl.matches(path).then(|| reader.shaders_beside(path))?);
    let own = files.iter().find(|file| file.path == path)?;
    let mut candidates = [own.shader.as_str(), ""].into_iter().filter_map(|shader| tabs(&files, shader));
    candidates.find(|tabs| tabs.len() > 1 && tabs.iter().any(|(_, tab)| tab == path))
}

/// The Image tab, if these files hold one shader.
pub fn only_image(paths: &[PathBuf]) -> Option<PathBuf> {
    let files = files(paths);
    let mut shaders = files.iter().filter(|file| file.tab.is_some()).map(|file| file.shader.as_str());
    let first = shaders.next()?;
    let only = tabs(&files, "").or_else(|| tabs(&files, first).filter(|_| shaders.all(|other| other == first)));
    only?.pop().map(|(_, path)| path)
}
