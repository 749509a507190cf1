//! The course inside the binary. The browser app goes without it, since its lessons may hold a teacher's notes.

use std::path::Path;

use include_dir::{Dir, DirEntry, include_dir};

use super::{Content, folder};

static EMBEDDED: [(&str, Dir); 2] = [
    ("shaders", include_dir!("$CARGO_MANIFEST_DIR/shaders")),
    ("presets", include_dir!("$CARGO_MANIFEST_DIR/presets")),
];

pub fn read(path: &Path) -> Option<Content> {
    if path.as_os_str().is_empty() {
        return Some(folder(EMBEDDED.iter().map(|(name, _)| name.into())));
    }
    let (inside, top) = EMBEDDED.iter().find_map(|(name, top)| Some((path.strip_prefix(name).ok()?, top)))?;
    let dir = match top.get_entry(inside) {
        Some(DirEntry::File(file)) => return Some(Content::File(file.contents().into())),
        Some(DirEntry::Dir(dir)) => dir,
        None if inside.as_os_str().is_empty() => top,
        None => return None,
    };
    Some(folder(dir.entries().iter().filter_map(|entry| Some(entry.path().file_name()?.to_owned()))))
}
