//! Text with a selection and a history. Line endings stay in the text as they were read.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::diagnostic::Diagnostic;
use crate::sources::MAX_TEXT_BYTES;

/// Older steps are forgotten.
const MAX_UNDO_STEPS: usize = 2000;

/// Byte offsets. The caret is the end that moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub anchor: usize,
    pub caret: usize,
}

impl Selection {
    pub fn at(caret: usize) -> Self {
        Self { anchor: caret, caret }
    }

    pub fn of(bytes: Range<usize>) -> Self {
        Self { anchor: bytes.start, caret: bytes.end }
    }

    pub fn range(self) -> Range<usize> {
        self.anchor.min(self.caret)..self.anchor.max(self.caret)
    }

    pub fn is_empty(self) -> bool {
        self.anchor == self.caret
    }
}

/// Edits of one run that follow each other are undone together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run {
    Typing,
    Erasing,
    Scrubbing,
}

#[derive(Debug)]
struct Edit {
    at: usize,
    removed: String,
    inserted: String,
}

#[derive(Debug)]
struct UndoStep {
    edits: Vec<Edit>,
    before: Selection,
}

#[derive(Debug)]
pub struct Buffer {
    text: String,
    line_starts: Vec<usize>,
    pub(super) selection: Selection,
    /// The offsets of the closing brackets and quotes that nobody has typed yet.
    pub(super) closers: Vec<usize>,
    undo: Vec<UndoStep>,
    redo: Vec<UndoStep>,
    run: Option<Run>,
    version: u64,
    has_refused: bool,
}

impl Buffer {
    pub fn new(text: &str) -> Self {
        let mut buffer = Self {
            text: String::new(),
            line_starts: vec![0],
            selection: Selection::default(),
            closers: Vec::new(),
            undo: Vec::new(),
            redo: Vec::new(),
            run: None,
            version: 0,
            has_refused: false,
        };
        buffer.splice(0..0, text);
        buffer
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Changes with the text. It is never 0, and no two buffers share one.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The bytes of a line without its ending. Past the end, the last line.
    pub fn line(&self, index: usize) -> Range<usize> {
        let index = index.min(self.line_count() - 1);
        let start = self.line_starts[index];
        match self.line_starts.get(index + 1) {
            Some(&next) if self.text[start..next].ends_with("\r\n") => start..next - 2,
            Some(&next) => start..next - 1,
            None => start..self.text.len(),
        }
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of the line around an offset.
    pub fn line_at(&self, offset: usize) -> Range<usize> {
        self.line(self.line_of(offset))
    }

    /// The offset of a character in a line, both counted from 0.
    pub fn offset_of(&self, line: usize, column: usize) -> usize {
        let line = self.line(line);
        self.text[line.clone()].char_indices().nth(column).map_or(line.end, |(at, _)| line.start + at)
    }

    /// The caret's line and column, counted from 1 as a problem's are.
    pub fn caret_place(&self) -> (usize, usize) {
        let caret = self.selection.caret;
        (self.line_of(caret) + 1, self.text[self.line_at(caret).start..caret].chars().count() + 1)
    }

    /// Puts the caret at such a place, or as near as the text allows.
    pub fn place_caret(&mut self, (line, column): (usize, usize)) {
        self.select(Selection::at(self.offset_of(line.saturating_sub(1), column.saturating_sub(1))));
    }

    /// The ending of the first line, which new lines get too.
    pub fn line_ending(&self) -> &'static str {
        if self.text[self.line(0).end..].starts_with("\r\n") { "\r\n" } else { "\n" }
    }

    pub fn selection(&self) -> Selection {
        self.selection
    }

    pub fn selected_text(&self) -> &str {
        &self.text[self.selection.range()]
    }

    /// Any offsets will do: they go to the nearest place where a caret can stand.
    pub fn select(&mut self, selection: Selection) {
        self.end_run();
        self.selection = Selection { anchor: self.snap(selection.anchor), caret: self.snap(selection.caret) };
    }

    /// The next edit will be undone apart from the last.
    pub fn end_run(&mut self) {
        self.run = None;
    }

    /// Whether the text may grow to this length. If not, [`Self::take_refusal`] will say so.
    pub(super) fn admits(&mut self, length: usize) -> bool {
        self.has_refused = length > self.text.len() && length as u64 > MAX_TEXT_BYTES;
        !self.has_refused
    }

    /// Why a paste or a replacement has just done nothing.
    pub fn take_refusal(&mut self) -> Option<Diagnostic> {
        let problem = || Diagnostic::error(format!("the text would pass the limit of {} MiB", MAX_TEXT_BYTES >> 20));
        std::mem::take(&mut self.has_refused).then(problem)
    }

    /// Leaves the caret after the new text.
    pub fn replace(&mut self, bytes: Range<usize>, text: &str, run: Option<Run>) {
        if self.text[bytes.clone()] != *text {
            let edit =
                Edit { at: bytes.start, removed: self.text[bytes.clone()].to_owned(), inserted: text.to_owned() };
            match self.undo.last_mut().filter(|_| run.is_some() && run == self.run) {
                Some(step) => step.edits.push(edit),
                None => self.undo.push(UndoStep { edits: vec![edit], before: self.selection }),
            }
            if self.undo.len() > MAX_UNDO_STEPS {
                self.undo.remove(0);
            }
            self.redo.clear();
            self.run = run;
            self.splice(bytes.clone(), text);
        }
        self.selection = Selection::at(self.snap(bytes.start + text.len()));
    }

    /// One step of the history, which changes only what differs so that the selection stays with its text.
    pub fn set_text(&mut self, new: &str) {
        let old = &self.text;
        let alike = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        let head = old.floor_char_boundary(alike);
        let alike = old[head..].bytes().rev().zip(new[head..].bytes().rev()).take_while(|(a, b)| a == b).count();
        let old_end = old.ceil_char_boundary(old.len() - alike);
        let new_end = new.len() - (old.len() - old_end);
        let moved = |offset: usize| if offset >= old_end { offset - old_end + new_end } else { offset.min(new_end) };
        let selection = Selection { anchor: moved(self.selection.anchor), caret: moved(self.selection.caret) };
        self.replace(head..old_end, &new[head..new_end], None);
        self.select(selection);
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        let Some(step) = self.undo.pop() else { return };
        for edit in step.edits.iter().rev() {
            self.splice(edit.at..edit.at + edit.inserted.len(), &edit.removed);
        }
        self.select(step.before);
        self.redo.push(step);
    }

    pub fn redo(&mut self) {
        let Some(step) = self.redo.pop() else { return };
        for edit in &step.edits {
            self.splice(edit.at..edit.at + edit.removed.len(), &edit.inserted);
            self.select(Selection::at(edit.at + edit.inserted.len()));
        }
        self.undo.push(step);
    }

    /// Not inside a character, nor between the halves of a line ending.
    fn snap(&self, offset: usize) -> usize {
        let offset = self.text.floor_char_boundary(offset);
        offset.min(self.line_at(offset).end)
    }

    fn splice(&mut self, bytes: Range<usize>, text: &str) {
        let (first, last) = (self.line_of(bytes.start), self.line_of(bytes.end));
        for start in &mut self.line_starts[last + 1..] {
            *start = *start - bytes.len() + text.len();
        }
        self.line_starts.splice(first + 1..last + 1, text.match_indices('\n').map(|(at, _)| bytes.start + at + 1));
        self.closers.retain(|closer| !bytes.contains(closer));
        for closer in self.closers.iter_mut().filter(|closer| **closer >= bytes.end) {
            *closer = *closer - bytes.len() + text.len();
        }
        self.text.replace_range(bytes, text);
        static VERSIONS: AtomicU64 = AtomicU64::new(1);
        self.version = VERSIONS.fetch_add(1, Ordering::Relaxed);
    }
}
