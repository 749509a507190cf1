//! Unsaved text, kept so that it outlasts the window.
//!
//! A window holds a lock on each draft that is its own, so two windows on one file keep two drafts, and a draft that
//! can be locked has been left behind.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Stored;
use crate::host::{Lock, host};
use crate::sources;
use crate::state::{LateWriter, stable_name};

/// For one file, at one time.
const MAX_DRAFTS: usize = 16;

#[derive(Clone, Serialize, Deserialize)]
pub struct Draft {
    /// For whoever comes looking by hand.
    pub path: String,
    /// What the file held, so that a change made since can be told.
    pub base: Stored,
    pub text: Arc<str>,
}

pub struct Drafts {
    folder: PathBuf,
    /// Before the locks, so that it finishes before they are let go.
    writer: LateWriter,
    /// By the edited file's path: its draft's path, and the lock on that.
    held: HashMap<PathBuf, (PathBuf, Lock)>,
}

impl Drafts {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, writer: LateWriter::new("unsaved text will not outlast this window"), held: HashMap::new() }
    }

    /// Takes over a draft that was left behind.
    pub fn claim(&mut self, path: &Path) -> Option<Draft> {
        if self.held.contains_key(path) {
            return None;
        }
        let (held, draft) = self.slots(path).filter(|slot| sources::exists(slot)).find_map(|slot| {
            let held = hold(slot)?;
            let draft = ron::de::from_bytes(&host().read(&held.0).ok()?).ok()?;
            Some((held, draft))
        })?;
        self.held.insert(path.to_owned(), held);
        Some(draft)
    }

    /// None removes the draft.
    pub fn keep(&mut self, path: &Path, draft: Option<Draft>) {
        if draft.is_some() && !self.held.contains_key(path) {
            let free = self.slots(path).filter(|slot| !sources::exists(slot)).find_map(hold);
            self.held.extend(free.map(|held| (path.to_owned(), held)));
        }
        if let Some((slot, _)) = self.held.get(path) {
            self.writer.write(slot.clone(), draft);
        }
    }

    fn slots(&self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let name = stable_name(path);
        (1..=MAX_DRAFTS).map(move |number| self.folder.join(format!("{name}-{number}.ron")))
    }
}

/// None if another window has it.
fn hold(slot: PathBuf) -> Option<(PathBuf, Lock)> {
    host().lock(&slot.with_extension("lock"), Duration::ZERO).map(|lock| (slot, lock))
}
