//! The system's events about files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use notify::event::ModifyKind;
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::host::{Wake, Watcher};
use crate::sources::fold;

/// Watches the folders around the files. Editors replace files, so a watch on the file itself would be lost.
pub struct Folders {
    watcher: Option<RecommendedWatcher>,
    events: Receiver<Event>,
    watched: BTreeSet<PathBuf>,
    /// Folded, so that they match however an event spells them.
    paths: Vec<PathBuf>,
}

impl Folders {
    pub fn new(wake: Wake) -> Self {
        let (sender, events) = mpsc::channel();
        let forward = move |event: notify::Result<_>| {
            _ = event.map(|event| sender.send(event));
            wake();
        };
        // Our own reads are access events.
        let watcher = RecommendedWatcher::new(forward, notify::Config::default().with_event_kinds(EventKindMask::CORE))
            .inspect_err(|error| log::warn!("files are checked only once a second: {error}"));
        Self { watcher: watcher.ok(), events, watched: BTreeSet::new(), paths: Vec::new() }
    }
}

impl Watcher for Folders {
    fn watch(&mut self, paths: &[PathBuf]) {
        // A link's own folder matters, and so does its target's.
        let spellings = paths.iter().flat_map(|path| [dunce::canonicalize(path).ok(), std::path::absolute(path).ok()]);
        let paths: BTreeSet<_> = spellings.flatten().collect();
        let wanted: BTreeSet<_> = paths
            .iter()
            .filter_map(|path| path.ancestors().find(|folder| folder.is_dir()))
            .map(Path::to_owned)
            .collect();
        self.paths = paths.iter().map(|path| folded(path)).collect();
        let Some(watcher) = &mut self.watcher else { return };
        self.watched.difference(&wanted).for_each(|folder| _ = watcher.unwatch(folder));
        let is_watched = |folder: &PathBuf| {
            self.watched.contains(folder) || watcher.watch(folder, RecursiveMode::NonRecursive).is_ok()
        };
        self.watched = wanted.into_iter().filter(is_watched).collect();
    }

    fn has_news(&mut self) -> bool {
        let is_ours = |changed: PathBuf| {
            self.paths.iter().any(|path| path.starts_with(&changed) || changed.parent() == Some(path))
        };
        let mut has_news = false;
        for event in self.events.try_iter() {
            if matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))) {
                // A new folder of the same name needs a new watch.
                self.watched.retain(|folder| !event.paths.contains(folder));
            }
            has_news |= event.need_rescan() || event.paths.iter().map(|path| folded(path)).any(is_ours);
        }
        has_news
    }
}

fn folded(path: &Path) -> PathBuf {
    fold(&path.to_string_lossy()).into()
}
