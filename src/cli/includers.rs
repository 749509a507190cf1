//! Finds the shaders that include a file, which may well use names that only they define.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::file_kind::FileKind;
use crate::jobs::on_compiler_stack;
use crate::shader::Shader;
use crate::sources::{self, Reader};

/// The search covers this many folders upwards, the file's own included, and the folders directly in them.
const REACH: usize = 3;

/// Reads each folder once, however many files are asked about.
#[derive(Default)]
pub struct Includers(Mutex<HashMap<PathBuf, Arc<Folder>>>);

#[derive(Default)]
struct Folder {
    folders: Vec<PathBuf>,
    /// Each shader with a file that it includes, directly or not.
    includes: Vec<(PathBuf, PathBuf)>,
}

impl Includers {
    /// Those nearby that nothing includes in turn.
    pub fn of(&self, file: &Path) -> BTreeSet<PathBuf> {
        let mut folders: Vec<_> = file.ancestors().skip(1).take(REACH).map(|path| self.folder(path)).collect();
        let inner: Vec<_> = folders.iter().flat_map(|folder| &folder.folders).map(|path| self.folder(path)).collect();
        folders.extend(inner);
        let includes = || folders.iter().flat_map(|folder| &folder.includes);
        let shaders = includes().filter(|(_, included)| included == file).map(|(shader, _)| shader);
        shaders.filter(|shader| includes().all(|(_, included)| included != *shader)).cloned().collect()
    }

    fn folder(&self, path: &Path) -> Arc<Folder> {
        self.0.lock().entry(path.to_owned()).or_insert_with(|| Arc::new(Folder::read(path))).clone()
    }
}

impl Folder {
    fn read(path: &Path) -> Self {
        let mut folder = Self::default();
        for entry in Reader::default().list(path).iter().filter(|name| !name.starts_with('.')) {
            let (entry, reader) = (path.join(entry), &mut Reader::default());
            if entry.is_dir() {
                folder.folders.push(entry);
            } else if FileKind::of(&entry).is_some_and(FileKind::is_shader)
                && reader.text(&entry).is_ok_and(|file| file.text.contains("include"))
            {
                _ = on_compiler_stack(|| Shader::load(reader, &entry));
                let included = reader.seen().map(|(read, _)| sources::locate(read)).filter(|read| *read != entry);
                folder.includes.extend(included.map(|read| (entry.clone(), read)));
            }
        }
        folder
    }
}
