//! A change to several files, such as a rename. It is undone, redone and saved in all of them together.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Selection, Workspace};
use crate::analysis::Edit;
use crate::diagnostic::Diagnostic;
use crate::sources::with_replaced;

#[derive(Default)]
pub struct Linked {
    /// Each file with its text before the change, and after it.
    files: Vec<(PathBuf, [Arc<str>; 2])>,
    is_undone: bool,
}

impl Workspace {
    /// As unsaved text, and one step of each file's history. Returns how many files changed.
    pub fn apply(&mut self, edits: &[Edit]) -> Result<usize, Diagnostic> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        edits.iter().for_each(|edit| by_file.entry(&*edit.at.file.path).or_default().push(edit));
        for (path, edits) in &by_file {
            let document = self.document(path);
            document.look_at_disk();
            if document.buffer.text() != &*edits[0].at.file.text {
                return Err(Diagnostic::error("this file has just changed; try again").in_file(path));
            }
        }
        self.linked = Linked::default();
        for (path, mut edits) in by_file {
            edits.sort_by_key(|edit| edit.at.bytes.start);
            let (old, buffer) = (edits[0].at.file.text.clone(), &mut self.document(path).buffer);
            let text = with_replaced(&old, edits.iter().map(|edit| (edit.at.bytes.clone(), &edit.text)));
            // A caret inside an edit goes to its start.
            let (before, rest) =
                edits.split_at(edits.partition_point(|edit| edit.at.bytes.end <= buffer.selection().caret));
            let was = buffer.selection().caret.min(rest.first().map_or(usize::MAX, |next| next.at.bytes.start));
            let caret = before.iter().fold(was, |caret, edit| caret + edit.text.len() - edit.at.bytes.len());
            buffer.set_text(&text);
            buffer.select(Selection::at(caret));
            self.linked.files.push((path.to_owned(), [old, text.into()]));
        }
        Ok(self.linked.files.len())
    }

    /// The unsaved files that must be saved with this one, or the scene on disk would not build.
    pub fn linked_to(&self, path: &Path) -> Vec<PathBuf> {
        let is_linked = |path: &Path| self.linked.files.iter().any(|(own, _)| own == path);
        let others = self.unsaved().map(|document| document.path()).filter(|other| *other != path && is_linked(other));
        others.filter(|_| is_linked(path)).map(Path::to_owned).collect()
    }

    /// Once one file is back where it was, the others follow, unless they have been changed since.
    pub(super) fn follow_undo(&mut self, showing: &Path) {
        let Linked { files, is_undone } = std::mem::take(&mut self.linked);
        let (from, to) = (usize::from(!is_undone), usize::from(is_undone));
        let own = files.iter().find(|(path, texts)| path == showing && texts[0] != texts[1]);
        let has_turned = own.is_some_and(|(_, texts)| self.document(showing).buffer.text() == &*texts[to]);
        let mut is_any_left = false;
        for (path, texts) in files.iter().filter(|_| has_turned) {
            let buffer = &mut self.document(path).buffer;
            if buffer.text() == &*texts[from] {
                buffer.set_text(&texts[to]);
                is_any_left = true;
            }
        }
        self.linked = Linked { files, is_undone: is_undone != is_any_left };
    }
}
