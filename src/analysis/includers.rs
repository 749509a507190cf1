//! Finds the shaders that include a file, which may well use names that only they define.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::file_kind::FileKind;
use crate::shader::Composed;
use crate::sources::Reader;

/// The search covers this many folders upwards, the file's own included, and the folders directly in them.
const REACH: usize = 3;

/// Reads each folder once, however many files are asked about.
#[derive(Default)]
pub struct Includers(Mutex<HashMap<PathBuf, Arc<Folder>>>);

#[derive(Default)]
struct Folder {
    /// What may be folders.
    others: Vec<PathBuf>,
    /// Each shader with a file that it includes, directly or not.
    includes: Vec<(PathBuf, Arc<Path>)>,
}

impl Includers {
    /// Those nearby that nothing includes in turn.
    pub fn of(&self, reader: &mut Reader, file: &Path) -> BTreeSet<PathBuf> {
        let mut folder = |path: &Path| {
            self.0.lock().entry(path.to_owned()).or_insert_with(|| Arc::new(Folder::read(reader, path))).clone()
        };
        let mut folders: Vec<_> = file.ancestors().skip(1).take(REACH).map(&mut folder).collect();
        let inner: Vec<_> = folders.iter().flat_map(|outer| &outer.others).map(|path| folder(path)).collect();
        folders.extend(inner);
        let includes = || folders.iter().flat_map(|folder| &folder.includes);
        let shaders = includes().filter(|(_, included)| **included == *file).map(|(shader, _)| shader);
        shaders.filter(|shader| includes().all(|(_, included)| **included != **shader)).cloned().collect()
    }
}

impl Folder {
    fn read(reader: &mut Reader, path: &Path) -> Self {
        let mut folder = Self::default();
        for name in Reader::default().list(path).iter().filter(|name| !name.starts_with('.')) {
            let entry = path.join(name);
            match FileKind::of(&entry) {
                None => folder.others.push(entry),
                Some(kind) if kind.is_shader() => {
                    let files = Composed::read_loosely(reader, &entry).map(|source| source.files).unwrap_or_default();
                    folder.includes.extend(files.into_iter().skip(1).map(|file| (entry.clone(), file.path)));
                }
                Some(_) => {}
            }
        }
        folder
    }
}
