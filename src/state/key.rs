//! The name under which a file's tweaks and drafts are kept. It stays with the file when that is renamed or moved.
//!
//! A name starts as a hash of the path. An index says where each name's file was last seen, and how to recognise it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{stable_hash, stable_name};
use crate::diagnostic::Diagnostic;
use crate::host::host;
use crate::sources::{self, MAX_TEXT_BYTES, Reader};

const INDEX: &str = "files.ron";
/// How far above a shader a renamed folder is looked for: its own, `shaders`, and the course's.
const FOLDERS_ABOVE: usize = 3;

type Index = BTreeMap<String, Sighting>;

#[derive(Clone)]
pub struct Key {
    pub name: String,
    index: PathBuf,
    sighting: Sighting,
}

impl Key {
    pub fn of(state_folder: &Path, file: &Path) -> Self {
        let (index, sighting) = (state_folder.join(INDEX), Sighting::of(file));
        let known: Index = super::read(&index).unwrap_or_default();
        let mine = known.iter().filter(|(_, earlier)| earlier.is_now(&sighting));
        let best = mine.max_by_key(|(_, earlier)| earlier.likeness(&sighting)).map(|(name, _)| name.clone());
        // A file that has moved away has taken this path's first name with it.
        let mut names = std::iter::successors(Some(stable_name(file)), |name| Some(stable_hash(name.as_bytes())));
        let name = best.or_else(|| names.find(|name| !known.contains_key(name))).unwrap_or_default();
        Self { name, index, sighting }
    }

    /// Notes how the file looks now. Call it whenever something is kept under the name.
    pub fn record(&self) -> Result<(), Diagnostic> {
        let now = Some(Sighting::of(&self.sighting.path)).filter(Sighting::has_marks).unwrap_or(self.sighting.clone());
        // RON holds only Unicode.
        if !now.has_marks() || now.path.to_str().is_none() {
            return Ok(());
        }
        super::update(&self.index, |known: Option<Index>| {
            known.unwrap_or_default().into_iter().chain([(self.name.clone(), now)]).collect()
        })
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Sighting {
    path: PathBuf,
    /// The folder's identity, and the file's name. This outlasts edits, and moves within a drive.
    place: Option<String>,
    /// The file's bytes, and when they were written. This outlasts a new name, and a move to another drive.
    contents: Option<String>,
}

/// The better sign comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    same_place: bool,
    same_path: bool,
    same_contents: bool,
    /// How many names at the ends of the paths agree.
    same_names: usize,
}

impl Likeness {
    fn is_any(&self) -> bool {
        self.same_place || self.same_path || self.same_contents
    }
}

impl Sighting {
    fn of(path: &Path) -> Self {
        let place = || Some(format!("{}/{}", host().identity(path.parent()?)?, path.file_name()?.to_str()?));
        let contents = || {
            let written = host().stat(path).ok()?.modified?.duration_since(SystemTime::UNIX_EPOCH).ok()?;
            let bytes = Reader::default().file(path, MAX_TEXT_BYTES).ok()?;
            // Drives differ in how finely they keep the time.
            Some(format!("{}@{}", stable_hash(&bytes), written.as_millis()))
        };
        Self { path: path.to_owned(), place: place(), contents: contents() }
    }

    fn has_marks(&self) -> bool {
        self.place.is_some() || self.contents.is_some()
    }

    fn likeness(&self, other: &Self) -> Likeness {
        Likeness {
            same_place: self.place.is_some() && self.place == other.place,
            same_path: self.path == other.path,
            same_contents: self.contents.is_some() && self.contents == other.contents,
            same_names: self.path.iter().rev().zip(other.path.iter().rev()).take_while(|(a, b)| a == b).count(),
        }
    }

    /// Whether the file that this saw is that one, and no other nearby has a better claim.
    fn is_now(&self, file: &Self) -> bool {
        let likeness = self.likeness(file);
        let is_outdone = || {
            let mut others = self.other_paths(file).into_iter().map(|path| self.likeness(&Self::of(&path)));
            others.any(|other| other.is_any() && other > likeness)
        };
        likeness.same_place || (likeness.is_any() && !is_outdone())
    }

    /// Where else it may be: where it was, under a renamed folder there, or in the folder that `file` has come in.
    fn other_paths(&self, file: &Self) -> Vec<PathBuf> {
        let mut paths = vec![self.path.clone()];
        for (old, new) in self.path.ancestors().zip(file.path.ancestors()).skip(1).take(FOLDERS_ABOVE) {
            let (Some(parent), Ok(inside)) = (old.parent(), self.path.strip_prefix(old)) else { break };
            paths.push(new.join(inside));
            paths.extend(host().list(parent).into_iter().flatten().map(|name| parent.join(name).join(inside)));
        }
        paths.retain(|path| sources::exists(path));
        paths
    }
}
