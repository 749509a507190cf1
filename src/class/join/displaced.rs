//! The files that the teacher's take the place of.
//!
//! A student can save between any look at a file and the write that follows it. So nothing is written over: the file
//! is moved out of the way in one step, and only then looked at.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, mem};

use tempfile::TempDir;

use crate::diagnostic::Diagnostic;
use crate::follow::{Disk, EDITS};
use crate::host::host;
use crate::sources::{Reader, cannot_write};
use crate::state::stable_hash;

const WAITING: &str = ".sward-replaced";
/// An editor that had opened a file before it was moved writes to it where it is now.
const GRACE: Duration = Duration::from_secs(3);

pub struct Displaced {
    root: PathBuf,
    waiting: Vec<Waiting>,
    /// Where the student's files have gone since that was last asked.
    edits: Option<PathBuf>,
}

struct Waiting {
    name: String,
    /// Of the teacher's version, if there was one.
    hash: Option<String>,
    folder: PathBuf,
    since: Instant,
}

impl Waiting {
    fn path(&self) -> PathBuf {
        self.folder.join("file")
    }

    fn is_edited(&self) -> bool {
        self.hash.is_none() || Reader::default().bytes(&self.path()).ok().map(|bytes| stable_hash(&bytes)) != self.hash
    }
}

impl Displaced {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), waiting: Vec::new(), edits: None }
    }

    fn keep(&mut self, file: &Waiting) -> Result<(), Diagnostic> {
        let free = || {
            let numbered = (1_u32..).map(|number| self.root.join(EDITS).join(number.to_string()));
            numbered.into_iter().find(|folder| !folder.exists()).unwrap_or_default()
        };
        let edits = self.edits.clone().filter(|edits| !edits.join(&file.name).exists()).unwrap_or_else(free);
        let path = edits.join(&file.name);
        fs::create_dir_all(path.parent().unwrap_or(&edits))
            .and_then(|()| host().rename(&file.path(), &path))
            .map_err(|error| cannot_write(&path, error))?;
        self.edits = Some(edits);
        Ok(())
    }

    /// On the same drive as the files, so that a move is one step.
    fn scratch(&self) -> io::Result<TempDir> {
        fs::create_dir_all(self.root.join(WAITING))?;
        tempfile::tempdir_in(self.root.join(WAITING))
    }
}

impl Disk for Displaced {
    fn replace(&mut self, name: &str, hash: Option<&String>, bytes: &[u8]) -> io::Result<()> {
        let (path, scratch) = (self.root.join(name), self.scratch()?);
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        // `File::create_new` gives the usual permissions, where a temporary file would be private.
        let mut new = tempfile::Builder::new().make_in(&scratch, |path| fs::File::create_new(path))?;
        new.write_all(bytes)?;
        loop {
            self.remove(name, hash)?;
            match new.persist_noclobber(&path) {
                Err(refused) if refused.error.kind() == ErrorKind::AlreadyExists => new = refused.file,
                // Some shared and removable drives can only rename over whatever is there.
                Err(refused) => return host().rename(refused.file.path(), &path),
                Ok(_) => return Ok(()),
            }
        }
    }

    fn remove(&mut self, name: &str, hash: Option<&String>) -> io::Result<()> {
        let scratch = self.scratch()?;
        match host().rename(&self.root.join(name), &scratch.path().join("file")) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            moved => moved?,
        }
        let file =
            Waiting { name: name.to_owned(), hash: hash.cloned(), folder: scratch.keep(), since: Instant::now() };
        self.waiting.push(file);
        Ok(())
    }

    /// Moves the student's work to their edits, and lets the teacher's old versions go when their time is up.
    fn settle(&mut self) -> Result<Option<PathBuf>, Diagnostic> {
        let mut result = Ok(());
        for file in mem::take(&mut self.waiting) {
            let is_due = file.since.elapsed() > GRACE;
            let is_edited = file.is_edited();
            let kept = if is_edited { self.keep(&file) } else { Ok(()) };
            if kept.is_ok() && (is_edited || is_due) {
                _ = fs::remove_dir_all(&file.folder);
            } else {
                self.waiting.push(file);
            }
            result = result.and(kept);
        }
        result.map(|()| self.edits.take())
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }
}
