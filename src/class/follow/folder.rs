//! The folder that a follower writes to. Nothing lands outside it, and nothing of the student's is written over.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::displaced::{Displaced, EDITS};
use crate::class::limits::MAX_FILES;
use crate::class::protocol::Files;
use crate::class::share::names;
use crate::course::SceneRef;
use crate::diagnostic::Diagnostic;
use crate::scene::test_image_path;
use crate::sources::{self, Reader, cannot_write};
use crate::state::stable_hash;

const LEDGER: &str = ".sward-class.json";
const MAX_LEDGER_FILES: usize = 8 * MAX_FILES;

pub struct Folder {
    root: PathBuf,
    pub displaced: Displaced,
    /// The hash of each file as the teacher last sent it. A file that differs is the student's work.
    ledger: BTreeMap<String, String>,
    /// Hashes of what is on disk, good for as long as the time and the size stay the same.
    seen: HashMap<PathBuf, ((SystemTime, u64), String)>,
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self, Diagnostic> {
        let root = fs::create_dir_all(root)
            .and_then(|()| dunce::canonicalize(root))
            .map_err(|error| Diagnostic::error(format!("cannot make this folder: {error}")).in_file(root))?;
        let ledger = fs::read(root.join(LEDGER)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Ok(Self { displaced: Displaced::new(&root), root, ledger: ledger.unwrap_or_default(), seen: HashMap::new() })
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
            if path.is_symlink() {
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
        let found = self.path_of(name).ok().and_then(|path| self.hash_at(&path));
        found.is_some_and(|found| self.ledger.get(name) != Some(&found))
    }

    /// Writes what was fetched.
    pub fn receive(&mut self, fetched: &[(String, Vec<u8>)], files: &Files) -> Result<(), Diagnostic> {
        if self.ledger.len() > MAX_LEDGER_FILES {
            return Err(
                Diagnostic::error(format!("the class has sent over {MAX_LEDGER_FILES} files")).in_file(&self.root)
            );
        }
        for (name, bytes) in fetched {
            let path = self.path_of(name)?;
            self.displaced.replace(name, self.ledger.get(name), bytes).map_err(|error| cannot_write(&path, error))?;
            // A time stamp can be too coarse to show the last moment's save.
            self.seen.remove(&path);
            self.ledger.insert(name.clone(), stable_hash(bytes));
        }
        self.remove_dropped(files);
        sources::write_atomically(&self.root.join(LEDGER), serde_json::json!(self.ledger).to_string().as_bytes())
    }

    /// Copies edits that were set aside back to their places.
    pub fn restore(&mut self, edits: &Path) -> Result<(), Diagnostic> {
        for name in self.ledger.keys().cloned().collect::<Vec<_>>() {
            let path = self.path_of(&name)?;
            if let Ok(bytes) = Reader::default().bytes(&edits.join(&name)) {
                if self.is_edited(&name) {
                    sources::back_up(&path)?;
                }
                sources::write_atomically(&path, &bytes)?;
            }
        }
        Ok(())
    }

    /// A `scene.ron`, a preset or a test image that the teacher no longer has would go on having its effect here.
    fn remove_dropped(&mut self, files: &Files) {
        let place = SceneRef::of_file(&self.root.join(&files.main));
        let is_the_scenes = |path: PathBuf| {
            path == place.shader.with_file_name("scene.ron")
                || path.starts_with(&place.presets.0)
                || path == test_image_path(&place.shader, &sources::extension(&path))
        };
        let is_dropped = |name: &&String| !files.hashes.contains_key(*name) && is_the_scenes(self.root.join(name));
        for name in self.ledger.keys().filter(is_dropped).cloned().collect::<Vec<_>>() {
            if !self.is_edited(&name) && self.path_of(&name).is_ok() {
                _ = self.displaced.remove(&name, self.ledger.remove(&name).as_ref());
            }
        }
    }

    fn hash_at(&mut self, path: &Path) -> Option<String> {
        let file = fs::metadata(path).ok()?;
        let stamp = (file.modified().ok()?, file.len());
        if self.seen.get(path).is_none_or(|(known, _)| *known != stamp) {
            self.seen.insert(path.to_owned(), (stamp, stable_hash(&Reader::default().bytes(path).ok()?)));
        }
        self.seen.get(path).map(|(_, hash)| hash.clone())
    }
}
