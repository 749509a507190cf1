//! A numbered file for each piece of a student's own work. Several windows may share them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::OwnWork;
use crate::diagnostic::Diagnostic;
use crate::host::host;
use crate::sources::Reader;
use crate::state;

pub const WORKS: &str = ".sward-work";

pub struct WorkFiles {
    folder: PathBuf,
    /// Each as this window last read or wrote it.
    known: Mutex<BTreeMap<u32, BTreeMap<String, String>>>,
}

impl WorkFiles {
    pub fn in_folder(root: &Path) -> Self {
        Self { folder: root.join(WORKS), known: Mutex::default() }
    }

    pub fn file(&self, number: u32) -> PathBuf {
        self.folder.join(format!("{number}.ron"))
    }

    fn numbers(&self) -> impl Iterator<Item = u32> + use<> {
        Reader::default().list(&self.folder).into_iter().filter_map(|name| name.strip_suffix(".ron")?.parse().ok())
    }

    pub fn free_number(&self) -> u32 {
        self.numbers().max().unwrap_or(0).saturating_add(1)
    }

    /// Those whose text is new to this window.
    pub fn read_new(&self) -> Vec<(u32, OwnWork)> {
        let mut known = self.known.lock();
        let stored = self.numbers().filter_map(|number| Some((number, state::read::<OwnWork>(&self.file(number))?)));
        stored
            .filter(|(number, work)| known.insert(*number, work.files.clone()).as_ref() != Some(&work.files))
            .collect()
    }

    /// None removes it. Text that another window has put there meanwhile gets a number of its own.
    pub fn write(&self, number: u32, work: Option<OwnWork>) -> Result<(), Diagnostic> {
        let (mut known, file) = (self.known.lock(), self.file(number));
        let ours = [known.get(&number), work.as_ref().map(|work| &work.files)];
        let is_anothers = |stored: &OwnWork| !stored.files.is_empty() && !ours.contains(&Some(&stored.files));
        if let Some(anothers) = state::read(&file).filter(is_anothers) {
            state::write(&self.file(self.free_number()), &anothers)?;
        }
        match work {
            Some(work) => state::write(&file, &work).map(|()| _ = known.insert(number, work.files)),
            None => {
                known.remove(&number);
                host().remove_file(&file).or(Ok(()))
            }
        }
    }
}
