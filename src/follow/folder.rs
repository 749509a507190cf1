//! The folder that a follower writes to. Nothing lands outside it, and nothing of the student's is written over.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::file_kind::FileKind;
use crate::host::{Stat, host};
use crate::protocol::{Files, MAX_FILES, names};
use crate::scene::{sound_path, test_image_path};
use crate::sources::{self, Reader, cannot_write};
use crate::state::stable_hash;

/// Holds a numbered folder for each time that edits were set aside.
pub const EDITS: &str = "my-edits";
const LEDGER: &str = ".sward-class.json";
const MAX_LEDGER_FILES: usize = 8 * MAX_FILES;

/// How the teacher's files take their places, which differs where other programs can save to them.
pub trait Disk: Send {
    /// Puts the bytes under this name. What is there is the student's work, unless it has this hash.
    fn replace(&mut self, name: &str, hash: Option<&String>, bytes: &[u8]) -> io::Result<()>;
    /// The same, leaving nothing in its place.
    fn remove(&mut self, name: &str, hash: Option<&String>) -> io::Result<()>;
    /// Returns where the student's files have gone, if any were in the way since the last call.
    fn settle(&mut self) -> Result<Option<PathBuf>, Diagnostic>;
    fn is_link(&self, path: &Path) -> bool;
}

pub struct Folder {
    root: PathBuf,
    pub(super) disk: Box<dyn Disk>,
    /// The hash of each file as the teacher last sent it. A file that differs is the student's work.
    ledger: BTreeMap<String, String>,
    /// Hashes of what is on disk, good for as long as the time and the size stay the same.
    seen: HashMap<PathBuf, (Stat, String)>,
}

impl Folder {
    pub fn open(root: &Path, disk: impl Disk + 'static) -> Self {
        Self { root: root.to_owned(), disk: Box::new(disk), ledger: read_ledger(root), seen: HashMap::new() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Refuses a name that could lead anywhere but to a plain file inside, by its spelling or through a link.
    pub fn path_of(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        // Windows compares names in upper case.
        let is_ours = name.split('/').next().is_some_and(|top| top.to_uppercase() == EDITS.to_uppercase());
        if is_ours || !names::is_safe(name) {
            let shown: String = name.chars().take(80).collect();
            return Err(Diagnostic::error(format!("the server sent a file with the unsafe name {shown:?}")));
        }
        let mut path = self.root.clone();
        for part in name.split('/') {
            path.push(part);
            if self.disk.is_link(&path) {
                return Err(Diagnostic::error("the class's files are not written through a link").in_file(&path));
            }
        }
        Ok(path)
    }

    /// Whether the file is there with these contents, which from now on count as the teacher's.
    pub fn holds(&mut self, name: &str, hash: &str) -> Result<bool, Diagnostic> {
        let holds = self.hash_at(&self.path_of(name)?).is_some_and(|found| found == hash);
        if holds {
            self.ledger.insert(name.to_owned(), hash.to_owned());
        }
        Ok(holds)
    }

    pub fn is_edited(&mut self, name: &str) -> bool {
        let Some(found) = self.path_of(name).ok().and_then(|path| self.hash_at(&path)) else { return false };
        // Another window that follows may have written it.
        if self.ledger.get(name) != Some(&found) && read_ledger(&self.root).get(name) == Some(&found) {
            self.ledger.insert(name.to_owned(), found.clone());
        }
        self.ledger.get(name) != Some(&found)
    }

    pub(super) fn text_and_received_hash(&self, name: &str) -> Option<(String, String)> {
        let text = Reader::default().text(&self.path_of(name).ok()?).ok()?.text.to_string();
        Some((text, self.ledger.get(name)?.clone()))
    }

    pub fn edited_texts(&mut self) -> BTreeMap<String, String> {
        let mut names: Vec<_> = self.ledger.keys().cloned().collect();
        names.retain(|name| is_text(name.as_ref()) && self.is_edited(name));
        names.into_iter().filter_map(|name| Some((name.clone(), self.text_and_received_hash(&name)?.0))).collect()
    }

    /// Makes room by removing the teacher's files, which come again when they are needed.
    pub fn remove_unedited(&mut self) {
        for name in self.ledger.keys().cloned().collect::<Vec<_>>() {
            self.remove_unless_edited(&name);
        }
    }

    fn remove_unless_edited(&mut self, name: &str) {
        if !self.is_edited(name) && self.path_of(name).is_ok() {
            _ = self.disk.remove(name, self.ledger.remove(name).as_ref());
        }
    }

    /// Writes what was fetched, and removes what the scene has dropped if all its `files` are given.
    pub fn receive(&mut self, fetched: &[(String, Vec<u8>)], files: Option<&Files>) -> Result<(), Diagnostic> {
        if self.ledger.len() > MAX_LEDGER_FILES {
            return Err(
                Diagnostic::error(format!("the class has sent over {MAX_LEDGER_FILES} files")).in_file(&self.root)
            );
        }
        for (name, bytes) in fetched {
            let path = self.path_of(name)?;
            self.disk.replace(name, self.ledger.get(name), bytes).map_err(|error| cannot_write(&path, error))?;
            // A time stamp can be too coarse to show the last moment's save.
            self.seen.remove(&path);
            self.ledger.insert(name.clone(), stable_hash(bytes));
        }
        files.into_iter().for_each(|files| self.remove_dropped(files));
        // A browser whose storage is full can still follow. An old ledger would make the new files pass for edits.
        let file = self.root.join(LEDGER);
        if let Err(problem) = sources::write_atomically(&file, serde_json::json!(self.ledger).to_string().as_bytes()) {
            log::warn!("{}", problem.into_warning());
            _ = host().remove_file(&file);
        }
        Ok(())
    }

    /// Puts the student's texts back. Any other edit that is in their way gets a backup.
    pub fn restore(&mut self, texts: &BTreeMap<String, String>) -> Result<(), Diagnostic> {
        for (name, text) in texts {
            let path = self.path_of(name)?;
            // It is an edit even where the teacher's file has gone.
            self.ledger.entry(name.clone()).or_default();
            if Reader::default().text(&path).is_ok_and(|file| *file.text == **text) {
                continue;
            }
            if self.is_edited(name) {
                sources::back_up(&path)?;
            }
            sources::write_atomically(&path, text.as_bytes())?;
            self.seen.remove(&path);
        }
        Ok(())
    }

    /// A `scene.ron`, tab, preset, test image or sound that the teacher no longer has would go on having its effect here.
    fn remove_dropped(&mut self, files: &Files) {
        let place = SceneRef::of_file(&self.root.join(&files.main));
        let is_the_scenes = |path: PathBuf| {
            path == place.shader.with_file_name("scene.ron")
                || (path.parent() == place.shader.parent() && FileKind::Glsl.matches(&path))
                || path.starts_with(&place.presets.0)
                || path == test_image_path(&place.shader, &sources::extension(&path))
                || path == sound_path(&place.shader, &sources::extension(&path))
        };
        let is_dropped = |name: &&String| !files.hashes.contains_key(*name) && is_the_scenes(self.root.join(name));
        for name in self.ledger.keys().filter(is_dropped).cloned().collect::<Vec<_>>() {
            self.remove_unless_edited(&name);
        }
    }

    fn hash_at(&mut self, path: &Path) -> Option<String> {
        let stamp = host().stat(path).ok()?;
        // A browser's files have no time, and only its text files can be edited.
        let is_unsure = stamp.modified.is_none() && is_text(path);
        if is_unsure || self.seen.get(path).is_none_or(|(known, _)| *known != stamp) {
            self.seen.insert(path.to_owned(), (stamp, stable_hash(&Reader::default().bytes(path).ok()?)));
        }
        self.seen.get(path).map(|(_, hash)| hash.clone())
    }
}

fn read_ledger(root: &Path) -> BTreeMap<String, String> {
    host().read(&root.join(LEDGER)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

fn is_text(path: &Path) -> bool {
    !matches!(FileKind::of(path), Some(FileKind::Image | FileKind::Mesh | FileKind::Buffer | FileKind::Sound))
}
