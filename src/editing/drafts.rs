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
use super::document::merge_lines;
use crate::host::{Lock, host};
use crate::sources;
use crate::state::{self, Key, LateWriter};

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
    state_folder: PathBuf,
    /// Before the locks, so that it finishes before they are let go.
    writer: LateWriter,
    /// By the edited file's path.
    held: HashMap<PathBuf, Slot>,
}

/// A draft's file, which no other window has.
struct Slot {
    file: PathBuf,
    key: Key,
    _lock: Lock,
}

impl Drafts {
    pub fn new(state_folder: PathBuf) -> Self {
        let writer = LateWriter::new("unsaved text will not outlast this window");
        Self { state_folder, writer, held: HashMap::new() }
    }

    /// Takes over a draft that was left behind, together with any others that change different lines.
    pub fn claim(&mut self, path: &Path) -> Option<Draft> {
        if self.held.contains_key(path) {
            return None;
        }
        let mut left = self.slots(path, true).filter_map(|slot| Some((state::read::<Draft>(&slot.file)?, slot)));
        let (mut draft, slot) = left.next()?;
        for (other, other_slot) in left {
            let merged = (other.base == draft.base).then(|| merge_lines(&draft.base.text, &draft.text, &other.text));
            if let Some(both) = merged.flatten().map(|text| Draft { text: text.into(), ..other })
                && state::write(&slot.file, &both).is_ok()
            {
                draft = both;
                _ = host().remove_file(&other_slot.file);
            }
        }
        self.held.insert(path.to_owned(), slot);
        Some(draft)
    }

    /// None removes the draft.
    pub fn keep(&mut self, path: &Path, draft: Option<Draft>) {
        if draft.is_some() && !self.held.contains_key(path) {
            let free = self.slots(path, false).next();
            self.held.extend(free.map(|slot| (path.to_owned(), slot)));
        }
        let Some((file, key)) = self.held.get(path).map(|slot| (slot.file.clone(), slot.key.clone())) else { return };
        self.writer.write(file, move |file| match draft {
            Some(draft) => state::write(file, &draft).and_then(|()| key.record()),
            None => host().remove_file(file).or(Ok(())),
        });
    }

    fn slots(&self, path: &Path, is_filled: bool) -> impl Iterator<Item = Slot> + use<> {
        let (key, folder) = (Key::of(&self.state_folder, path), self.state_folder.join("drafts"));
        (1..=MAX_DRAFTS).filter_map(move |number| {
            let file = folder.join(format!("{}-{number}.ron", key.name));
            let file = Some(file).filter(|file| sources::exists(file) == is_filled)?;
            Some(Slot { _lock: host().lock(&file.with_extension("lock"), Duration::ZERO)?, file, key: key.clone() })
        })
    }
}
