//! Every open document, kept in step with the disk, the drafts and the playground's overlay.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk_watch::DiskWatch;
use super::drafts::Drafts;
use super::linked::Linked;
use super::{Document, Saved, Stored, files};
use crate::course::lesson::Language;
use crate::diagnostic::Diagnostic;
use crate::host::Wake;
use crate::playground::{Command, Playground};
use crate::runtime::Runtime;
use crate::sources::{self, SourceFile};

struct Entry {
    document: Document,
    /// The buffer's version and whether it was modified, when the overlay and the draft were last made to match.
    published: (u64, bool),
    was_in_conflict: bool,
    /// For a task's answer, the playground's text at the last look. What is typed reaches it at the end of the frame.
    answer: Option<Arc<str>>,
}

/// What [`Workspace::sync`] found.
#[derive(Default)]
pub struct News {
    pub commands: Vec<Command>,
    /// A file whose draft has come back or whose text has come into conflict. The user must see it: the picture is
    /// not following that file.
    pub needs_attention: Option<PathBuf>,
    pub has_recovered: bool,
    /// Whether the disk has been read anew, so that what was just shown may be out of date.
    pub has_new_text: bool,
    /// Unsaved files that have gone with the course to its copy, by their new paths.
    pub moved: Vec<PathBuf>,
}

/// Drafts go under the playground's state folder. Without one, unsaved text lasts only as long as the workspace.
#[derive(Default)]
pub struct Workspace {
    entries: BTreeMap<PathBuf, Entry>,
    state_folder: Option<PathBuf>,
    drafts: Option<Drafts>,
    /// Files that have been searched for a draft.
    searched: HashSet<PathBuf>,
    revision: Option<u64>,
    course_root: Option<PathBuf>,
    /// The watched files, each with the text it was known to hold. There is no watcher while there are none.
    watched: Vec<(PathBuf, Stored)>,
    watch: Option<DiskWatch>,
    pub(super) linked: Linked,
}

impl Workspace {
    /// Opens it, from its draft if it has one.
    pub fn document(&mut self, path: &Path) -> &mut Document {
        let open = || match self.drafts.as_mut().and_then(|drafts| drafts.claim(path)) {
            Some(draft) => Entry::new(Document::from_draft(path, draft)),
            None => Entry::new(Document::open(path)),
        };
        &mut self.entries.entry(path.to_owned()).or_insert_with(open).document
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &Document> {
        self.entries.values().map(|entry| &entry.document).filter(|document| document.is_modified())
    }

    /// Over any outside change, which gets a backup. Returns what could not be saved.
    pub fn save_all(&mut self) -> Vec<Diagnostic> {
        let unsaved =
            self.entries.values_mut().map(|entry| &mut entry.document).filter(|document| document.is_modified());
        let save = |document: &mut Document| match document.save() {
            Ok(Saved::Conflict) => document.keep_mine().err(),
            saved => saved.err(),
        };
        unsaved.filter_map(save).collect()
    }

    /// Goes back to the file, and returns the backup of the unsaved text.
    pub fn revert(&mut self, path: &Path) -> Result<PathBuf, Diagnostic> {
        let backup_of = match (path.strip_prefix(sources::EMBEDDED_ROOT), &self.state_folder) {
            (Ok(inside), Some(folder)) => folder.join("backups").join(inside),
            _ => path.to_owned(),
        };
        self.document(path).take_theirs(&backup_of)
    }

    /// Call it before anything else, and after any edits. Unsaved files are watched, and the one that is showing.
    pub fn sync(&mut self, runtime: &Runtime, showing: Option<&Path>, wake: impl FnOnce() -> Wake) -> News {
        let playground: &Playground = runtime;
        let mut news = News::default();
        if let (None, Some(folder)) = (&self.state_folder, runtime.state_folder()) {
            (self.state_folder, self.drafts) = (Some(folder.to_owned()), Some(Drafts::new(folder.to_owned())));
        }
        if self.revision.replace(playground.revision()) != Some(playground.revision()) {
            self.follow_copy(playground, &mut news);
            self.recover_drafts(playground, &mut news);
        }
        for (path, disk) in self.watch.as_mut().map(DiskWatch::take).unwrap_or_default() {
            // After a save, what was read before it is out of date.
            let is_current = |entry: &&mut Entry| self.watched.contains(&(path.clone(), entry.document.base().clone()));
            if let Some(entry) = self.entries.get_mut(&path).filter(is_current) {
                entry.document.see(disk);
                news.has_new_text = true;
            }
        }
        showing.into_iter().for_each(|path| self.follow_undo(path));
        news.commands.extend(self.sync_answer(playground));
        for (path, entry) in &mut self.entries {
            let document = &entry.document;
            let is_in_conflict = document.conflict().is_some();
            let was_in_conflict = std::mem::replace(&mut entry.was_in_conflict, is_in_conflict);
            if is_in_conflict && !was_in_conflict {
                news.needs_attention = Some(path.clone());
            }
            let state = (document.buffer.version(), document.is_modified());
            let published = std::mem::replace(&mut entry.published, state);
            if published == state && is_in_conflict == was_in_conflict {
                continue;
            }
            let draft = document.draft();
            let text = draft.as_ref().map(|draft| draft.text.clone());
            if text.is_some() || published.1 {
                news.commands.push(Command::Overlay(path.clone(), text));
            }
            self.drafts.iter_mut().for_each(|drafts| drafts.keep(path, draft.clone()));
        }
        self.watch_files(showing, wake);
        news
    }

    /// Gives what was typed, or else takes in a text that has come from another window or language.
    fn sync_answer(&mut self, playground: &Playground) -> Option<Command> {
        let (task, SourceFile { path, text }) = (playground.task()?, &playground.answer()?.file);
        let Some(entry) = self.entries.get_mut(&**path).filter(|entry| entry.answer.is_some()) else {
            let entry = Entry { answer: Some(text.clone()), ..Entry::new(Document::of_answer(path, text)) };
            self.entries.insert(path.to_path_buf(), entry);
            return None;
        };
        let (is_new, buffer) = (entry.answer.replace(text.clone()).as_ref() != Some(text), &mut entry.document.buffer);
        if entry.published.0 != buffer.version() {
            return Some(Command::Answer(task.id.clone(), buffer.text().into()));
        }
        if is_new && buffer.text() != &**text {
            buffer.set_text(text);
        }
        None
    }

    /// When the course is copied, the playground takes the overlay along, and the documents must follow.
    fn follow_copy(&mut self, playground: &Playground, news: &mut News) {
        let root = playground.place().course.as_ref().map(|course| course.root.clone());
        let (Some(old_root), Some(root)) = (std::mem::replace(&mut self.course_root, root.clone()), root) else {
            return;
        };
        let moves = self.unsaved().filter_map(|document| {
            let to = root.join(document.path().strip_prefix(&old_root).ok()?);
            let has_moved =
                playground.overlay().contains_key(&to) && !playground.overlay().contains_key(document.path());
            has_moved.then(|| (document.path().to_owned(), to))
        });
        for (from, to) in moves.collect::<Vec<_>>() {
            let Some(mut entry) = self.entries.remove(&from) else { continue };
            self.drafts.iter_mut().for_each(|drafts| drafts.keep(&from, None));
            entry.document.move_to(to.clone());
            entry.published.0 = 0;
            self.entries.insert(to.clone(), entry);
            news.moved.push(to);
        }
    }

    fn recover_drafts(&mut self, playground: &Playground, news: &mut News) {
        let Some(drafts) = &mut self.drafts else { return };
        let lessons = Language::ALL.map(|language| playground.place().lesson_path(language.code()));
        // A rename leaves unsaved text in these too.
        let presets = playground.catalog().presets.values().flatten().map(|preset| preset.file.path.to_path_buf());
        for path in files::scene_files(playground).into_iter().chain(lessons).chain(presets) {
            if !self.entries.contains_key(&path)
                && self.searched.insert(path.clone())
                && let Some(draft) = drafts.claim(&path)
            {
                let document = Document::from_draft(&path, draft);
                if document.is_modified() {
                    news.has_recovered = true;
                    news.needs_attention.get_or_insert(path.clone());
                }
                self.entries.insert(path, Entry::new(document));
            }
        }
    }

    fn watch_files(&mut self, showing: Option<&Path>, wake: impl FnOnce() -> Wake) {
        let wanted = self.entries.iter().filter(|(path, entry)| entry.published.1 || showing == Some(path));
        let on_disk = wanted.filter(|(path, entry)| !sources::is_embedded(path) && !entry.document.is_answer());
        let watched: Vec<_> = on_disk.map(|(path, entry)| (path.clone(), entry.document.base().clone())).collect();
        if watched.is_empty() {
            self.watch = None;
        } else if watched != self.watched {
            let watch = self.watch.get_or_insert_with(|| DiskWatch::new(wake()));
            watch.watch(watched.iter().map(|(path, _)| path.clone()).collect());
        }
        self.watched = watched;
    }
}

impl Entry {
    fn new(document: Document) -> Self {
        // No buffer has version 0, so the first sync publishes it.
        Self { document, published: (0, false), was_in_conflict: false, answer: None }
    }
}
