//! One file being edited, and how its text and the disk's are kept from overwriting each other.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use similar::TextMerge;
use similar::algorithms::{Capture, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use web_time::Instant;

use super::drafts::Draft;
use super::hidden::Hidden;
use super::{Buffer, LegacyEncoding, Stored};
use crate::diagnostic::Diagnostic;
use crate::sources::{self, MAX_TEXT_BYTES, Reader, SourceFile};
use crate::task::Task;

/// Lines are compared on the UI thread, in time that grows with the square of their number where all differ.
const MAX_MERGED_BYTES: usize = 512 << 10;

#[derive(Debug)]
pub struct Document {
    /// Without what is hidden.
    pub buffer: Buffer,
    hidden: Hidden,
    /// A task's answer has no file, and is never unsaved: the playground keeps it.
    is_answer: bool,
    path: PathBuf,
    /// What the text was last read from, or written as.
    base: Stored,
    /// What the file has become while the text had changes of its own.
    conflict: Option<Stored>,
    /// Why the file could not be read at the last look.
    unreadable: Option<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saved {
    Written,
    /// Nothing was written: the file has changed, and the user must choose.
    Conflict,
}

impl Document {
    pub fn open(path: &Path) -> Self {
        let (read, is_answer) =
            (Stored::read(&mut Reader::default(), path), Task::is_answer(path) && !sources::exists(path));
        let unreadable = read.as_ref().err().filter(|_| !is_answer).cloned();
        Self { unreadable, is_answer, ..Self::new(path, read.unwrap_or_default()) }
    }

    pub(super) fn of_answer(path: &Path, text: &str) -> Self {
        Self { buffer: Buffer::new(text), is_answer: true, ..Self::new(path, Stored::default()) }
    }

    fn new(path: &Path, base: Stored) -> Self {
        let (buffer, hidden) = (Buffer::new(&base.text), Hidden::default());
        Self { buffer, hidden, is_answer: false, path: path.to_owned(), base, conflict: None, unreadable: None }
    }

    pub fn is_answer(&self) -> bool {
        self.is_answer
    }

    /// With what is hidden.
    pub fn text(&self) -> Cow<'_, str> {
        self.hidden.put_into(self.buffer.text())
    }

    fn set_text(&mut self, text: &str) {
        self.buffer.set_text(&self.hidden.take_from(text));
    }

    /// Keeps the bodies of just these functions out of the buffer. Where that changes it, its history is lost.
    pub fn hide(&mut self, functions: Vec<String>) {
        if functions != self.hidden.functions {
            let text = self.text().into_owned();
            self.hidden = Hidden::new(functions);
            let shown = self.hidden.take_from(&text);
            if shown != self.buffer.text() {
                let place = self.buffer.caret_place();
                self.buffer = Buffer::new(&shown);
                self.buffer.place_caret(place);
            }
        }
    }

    pub fn hides_code(&self) -> bool {
        !self.hidden.is_empty()
    }

    /// Undo leads back to the text that the draft started from.
    pub(super) fn from_draft(path: &Path, draft: Draft) -> Self {
        let mut document = Self::new(path, draft.base);
        document.buffer.set_text(&draft.text);
        document.look_at_disk();
        document
    }

    /// None if the disk holds everything.
    pub(super) fn draft(&self) -> Option<Draft> {
        self.is_modified().then(|| Draft {
            path: self.path.display().to_string(),
            base: self.base.clone(),
            text: self.text().into(),
        })
    }

    pub(super) fn move_to(&mut self, path: PathBuf) {
        self.path = path;
    }

    pub(super) fn base(&self) -> &Stored {
        &self.base
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The names of its encoding and its line ending.
    pub fn form(&self) -> [&'static str; 2] {
        let ending = match self.buffer.line_ending() {
            _ if self.base.ends_lines_in_cr => "CR",
            "\n" => "LF",
            _ => "CRLF",
        };
        [self.base.encoding.name(), ending]
    }

    pub fn is_modified(&self) -> bool {
        !self.is_answer && (self.conflict.is_some() || *self.text() != *self.base.text)
    }

    pub fn conflict(&self) -> Option<&Stored> {
        self.conflict.as_ref()
    }

    pub fn unreadable(&self) -> Option<&Diagnostic> {
        self.unreadable.as_ref()
    }

    /// Whether the file could be read, but not as text.
    pub fn is_misencoded(&self) -> bool {
        self.unreadable.as_ref().is_some_and(|problem| problem.span.is_some())
    }

    /// Makes unsaved text of such a file. Saving it writes UTF-8, and leaves a backup.
    pub fn read_as(&mut self, encoding: LegacyEncoding) -> Result<(), Diagnostic> {
        let text = encoding.decode(&Reader::default().bytes(&self.path)?);
        self.set_text(&SourceFile::decode(&self.path, text.as_bytes())?.text);
        Ok(())
    }

    pub fn look_at_disk(&mut self) {
        self.see(Stored::read(&mut Reader::default(), &self.path));
    }

    /// Takes in what the file holds now. It replaces the text only where that loses nothing.
    pub fn see(&mut self, disk: Result<Stored, Diagnostic>) {
        if self.is_answer {
            return;
        }
        self.unreadable = disk.as_ref().err().cloned();
        match disk {
            Err(_) => self.conflict = None,
            Ok(disk) if disk.text == self.base.text || *disk.text == *self.text() => self.rest_on(disk),
            Ok(disk) if self.is_modified() => self.conflict = Some(disk),
            Ok(disk) => self.adopt(disk),
        }
    }

    /// Looks at the disk first, since a watcher can be late.
    pub fn save(&mut self) -> Result<Saved, Diagnostic> {
        self.look_at_disk();
        if self.conflict.is_some() {
            return Ok(Saved::Conflict);
        }
        if self.is_opaque() {
            sources::back_up(&self.path)?;
        }
        self.write().map(|()| Saved::Written)
    }

    /// Saves over an outside change. Returns the backup that holds it.
    pub fn keep_mine(&mut self) -> Result<PathBuf, Diagnostic> {
        let backup = sources::back_up(&self.path)?;
        self.write().map(|()| backup)
    }

    /// Goes back to the file. Returns the backup, named after `backup_of`, that holds the unsaved text.
    pub fn take_theirs(&mut self, backup_of: &Path) -> Result<PathBuf, Diagnostic> {
        let disk = Stored::read(&mut Reader::default(), &self.path)?;
        let backup = sources::keep_backup(backup_of, &self.bytes())?;
        self.adopt(disk);
        Ok(backup)
    }

    /// Both changes together, where they touch different lines.
    pub fn merged(&self) -> Option<String> {
        merge_lines(&self.base.text, &self.text(), &self.conflict.as_ref()?.text)
    }

    /// Brings the outside change into the unsaved text, if [`Self::merged`] can.
    pub fn merge(&mut self) {
        if let (Some(text), Some(disk)) = (self.merged(), self.conflict.clone()) {
            self.set_text(&text);
            self.rest_on(disk);
        }
    }

    /// What was done to the file outside, as a unified diff.
    pub fn outside_change(&self) -> Option<String> {
        let theirs = &*self.conflict.as_ref()?.text;
        let [old, new] = [&*self.base.text, theirs].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let (mut changes, deadline) = (Replace::new(Capture::new()), Instant::now() + Duration::from_millis(200));
        // `TextDiff` would bring every other algorithm into the browser's download.
        _ = myers::diff_deadline(&mut changes, &old, 0..old.len(), &new, 0..new.len(), Some(deadline));
        let mut diff = String::new();
        for hunk in similar::group_diff_ops(changes.into_inner().into_ops(), 1) {
            diff += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
            for line in hunk.iter().flat_map(|change| change.iter_changes(&old, &new)) {
                diff += &format!("{}{}\n", line.tag(), line.value().trim_end_matches('\n'));
            }
        }
        Some(diff)
    }

    /// Writes another text over the file. Returns the backups of what the file and the editor held.
    pub fn restore(&mut self, original: Stored) -> Result<Vec<PathBuf>, Diagnostic> {
        self.look_at_disk();
        let mut backups = Vec::new();
        let on_disk = self.conflict.as_ref().unwrap_or(&self.base);
        if self.is_opaque() || (self.unreadable.is_none() && on_disk.text != original.text) {
            backups.push(sources::back_up(&self.path)?);
        }
        if (self.is_modified() || self.unreadable.is_some()) && !self.text().is_empty() {
            backups.push(sources::keep_backup(&self.path, &self.bytes())?);
        }
        sources::write_atomically(&self.path, &original.encode(&original.text))?;
        self.adopt(original);
        Ok(backups)
    }

    /// Whether the file holds something that cannot be shown, in another encoding perhaps.
    fn is_opaque(&self) -> bool {
        self.unreadable.is_some() && sources::exists(&self.path)
    }

    fn bytes(&self) -> Vec<u8> {
        self.base.encode(&self.text())
    }

    fn write(&mut self) -> Result<(), Diagnostic> {
        let bytes = self.bytes();
        if bytes.len() as u64 > MAX_TEXT_BYTES {
            let problem = format!("the text is larger than the limit of {} MiB", MAX_TEXT_BYTES >> 20);
            return Err(Diagnostic::error(problem).in_file(&self.path));
        }
        sources::write_atomically(&self.path, &bytes)?;
        self.buffer.end_run();
        self.rest_on(Stored { text: self.text().into(), ..self.base });
        Ok(())
    }

    fn adopt(&mut self, disk: Stored) {
        self.set_text(&disk.text);
        self.rest_on(disk);
    }

    fn rest_on(&mut self, disk: Stored) {
        (self.base, self.conflict, self.unreadable) = (disk, None, None);
    }
}

/// None if both change the same lines.
pub(super) fn merge_lines(base: &str, mine: &str, theirs: &str) -> Option<String> {
    let is_small = [base, mine, theirs].iter().all(|text| text.len() <= MAX_MERGED_BYTES);
    let merge = is_small.then(|| TextMerge::from_lines(base, mine, theirs))?;
    (!merge.is_conflicted()).then(|| merge.to_string())
}
