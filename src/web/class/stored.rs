//! The teacher's files in the browser's storage, where a student's work on them finds them after a reload.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::follow::{Disk, Folder};
use crate::host::{host, web};
use crate::sources::{exists, write_atomically};

/// A larger file is only held in memory.
const MAX_STORED_BYTES: usize = 256 << 10;
/// Past this, those of earlier classes make room.
const MAX_FOLDER_BYTES: usize = 1500 << 10;

/// Only this app edits them, and it has kept the edits as the student's own work before any is replaced.
pub struct StoredFiles(PathBuf);

impl StoredFiles {
    pub fn open(root: &Path, is_in_use: bool) -> Folder {
        web::mount(root, []);
        let mut folder = Folder::open(root, Self(root.to_owned()));
        if !is_in_use && web::bytes_under(root) > MAX_FOLDER_BYTES {
            folder.remove_unedited();
        }
        folder
    }
}

impl Disk for StoredFiles {
    fn replace(&mut self, name: &str, hash: Option<&String>, bytes: &[u8]) -> io::Result<()> {
        // A preset that the student made, and whose name the teacher now uses.
        let path = self.0.join(name);
        if hash.is_none() && FileKind::Ron.matches(&path) && name.contains("presets/") && exists(&path) {
            let mut names = (2..).map(|number| self.0.join(format!("{} {number}.ron", &name[..name.len() - 4])));
            names.find(|free| !exists(free)).map_or(Ok(()), |free| host().rename(&path, &free))?;
        }
        let write = || write_atomically(&path, bytes).map_err(|problem| io::Error::other(problem.message));
        if bytes.len() <= MAX_STORED_BYTES && write().is_ok() {
            return Ok(());
        }
        // What equals its original takes no storage.
        web::mount(&self.0, [(name.to_owned(), Some(Arc::from(bytes)))]);
        write()
    }

    fn remove(&mut self, name: &str, _: Option<&String>) -> io::Result<()> {
        web::mount(&self.0, [(name.to_owned(), None)]);
        host().remove_file(&self.0.join(name))
    }

    fn settle(&mut self) -> Result<Option<PathBuf>, Diagnostic> {
        Ok(None)
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }
}
