//! Lines cut into rows that fit a width, so that no code is out of sight to the right.

use std::ops::Range;
use std::sync::Arc;

use unicode_width::UnicodeWidthChar;

pub const TAB_COLUMNS: usize = 4;
/// How much deeper than its line a continuation starts.
const HANG: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Counted from 0.
    pub line: usize,
    /// Without the line's ending.
    pub bytes: Range<usize>,
    /// Blank columns before it: 0 for the first row of a line, and only for that.
    pub indent: usize,
}

impl Row {
    /// Whether it only makes room under its line. The caret is never there.
    pub fn is_blank(&self) -> bool {
        self.indent > 0 && self.bytes.is_empty()
    }
}

/// Never empty, and cheap to clone.
#[derive(Clone, Debug)]
pub struct Rows(Arc<[Row]>);

impl Rows {
    pub fn new(text: &str, columns: usize) -> Self {
        Self::leaving(text, columns, &[])
    }

    /// Each line has as many free columns after it as `room` gives for it, or else a blank row under it.
    pub fn leaving(text: &str, columns: usize, room: &[usize]) -> Self {
        let columns = columns.max(2 * TAB_COLUMNS);
        let (mut rows, mut start) = (Vec::new(), 0);
        for (line, whole) in text.split('\n').enumerate() {
            let next = start + whole.len() + 1;
            let mut rest = whole.strip_suffix('\r').filter(|_| next <= text.len()).unwrap_or(whole);
            let hang = (width(&rest[..rest.len() - rest.trim_start().len()]) + HANG).min(columns / 2);
            let mut indent = 0;
            loop {
                let length = fitting(rest, columns - indent);
                rows.push(Row { line, bytes: start..start + length, indent });
                start += length;
                if length == rest.len() {
                    break;
                }
                (rest, indent) = (&rest[length..], hang);
            }
            if room.get(line).is_some_and(|&room| room > 0 && indent + width(rest) + room > columns) {
                rows.push(Row { line, bytes: start..start, indent: hang });
            }
            start = next;
        }
        Self(rows.into())
    }

    pub fn all(&self) -> &[Row] {
        &self.0
    }

    /// An offset where a line wraps belongs to the later row.
    pub fn index_of(&self, offset: usize) -> usize {
        let index = self.0.partition_point(|row| row.bytes.start <= offset) - 1;
        index - usize::from(self.0[index].is_blank())
    }

    /// Whether the row's line goes on in the next row.
    pub fn is_continued(&self, index: usize) -> bool {
        self.0.get(index + 1).is_some_and(|next| next.indent > 0 && !next.is_blank())
    }
}

/// Hangul counts as two columns.
pub fn width(text: &str) -> usize {
    text.chars().map(columns_of).sum()
}

fn columns_of(c: char) -> usize {
    if c == '\t' { TAB_COLUMNS } else { c.width().unwrap_or(0) }
}

/// How many bytes go in a row: up to a space if that fills half of it, else up to a bracket or the like, else all.
fn fitting(text: &str, columns: usize) -> usize {
    if text.len() <= columns && !text.contains('\t') {
        return text.len();
    }
    let (mut used, mut after_space, mut after_symbol) = (0, None, None);
    for (at, c) in text.char_indices() {
        // One space may hang over the edge.
        if used + columns_of(c) > columns + usize::from(c == ' ') {
            return after_space.or(after_symbol).unwrap_or(at);
        }
        used += columns_of(c);
        match c {
            _ if used < columns / 2 => {}
            ' ' | '\t' => after_space = Some(at + 1),
            '(' | '[' | ',' | '<' => after_symbol = Some(at + 1),
            _ => {}
        }
    }
    text.len()
}
