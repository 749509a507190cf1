//! What the rest of Sward asks about the files of tabs, without compiling them.

use std::path::{Path, PathBuf};

use super::export::Export;
use super::{Tab, folder};
use crate::shader::Composed;
use crate::sources::{self, Reader, SourceFile};

/// The file that opens the one shader in a folder: its Image tab, or its export.
pub fn shadertoy_in(folder: &Path) -> Option<PathBuf> {
    let paths = sources::shaders_in(folder);
    folder::only_image(&paths).or_else(|| Export::among(&Reader::default(), &paths).map(|(_, path)| path))
}

/// The code of a tab that has no file yet, from the export beside where that would be.
pub fn exported_tab(reader: &mut Reader, path: &Path) -> Option<String> {
    let (export, shader) = Export::around(reader, path)?;
    export.code(shader, path).filter(|_| reader.optional_text(path) == Ok(None))
}

/// The tabs of the shader that a file is part of. From now on the reader has those that have no file too.
fn tabs_around(reader: &mut Reader, path: &Path) -> Vec<(Tab, PathBuf)> {
    let Some((export, shader)) = Export::around(reader, path) else {
        return folder::tabs_around(reader, path).unwrap_or_default();
    };
    let tabs = export.paths(shader);
    for (_, path) in &tabs {
        if let Some(code) = export.code(shader, path).filter(|_| reader.optional_text(path) == Ok(None)) {
            reader.cover(SourceFile::new(path, code));
        }
    }
    tabs
}

/// For a Common tab, the tabs that it goes before.
pub fn tabs_after(reader: &mut Reader, common: &Path) -> Vec<PathBuf> {
    let tabs = tabs_around(reader, common);
    let is_common = tabs.contains(&(Tab::Common, common.to_owned()));
    tabs.into_iter().filter(|(tab, _)| is_common && *tab != Tab::Common).map(|(_, path)| path).collect()
}

/// Adds to the source of a tab the Common tab whose names it knows.
pub fn add_common(reader: &mut Reader, source: &mut Composed) {
    let common = tabs_around(reader, &source.files[0].path).into_iter().find(|(tab, _)| *tab == Tab::Common);
    let common = common.and_then(|(_, path)| reader.text(&path).ok());
    if let Some(common) = common.filter(|common| !source.files.contains(common)) {
        source.put_first(common);
    }
}
