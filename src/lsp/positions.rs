//! Byte offsets as the protocol's lines and characters.

use std::sync::Arc;

use gen_lsp_types::{Position, Range};

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What the characters of a position count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        if self == Self::Utf8 { "utf-8" } else { "utf-16" }
    }

    pub fn length(self, text: &str) -> usize {
        if self == Self::Utf8 || text.is_ascii() { text.len() } else { text.encode_utf16().count() }
    }
}

pub struct Lines {
    pub text: Arc<str>,
    starts: Vec<usize>,
    encoding: Encoding,
    /// The length of a byte order mark that the editor counts, and the text lacks.
    mark: usize,
}

impl Lines {
    pub fn new(text: Arc<str>, encoding: Encoding, has_mark: bool) -> Self {
        let ends = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        let starts = std::iter::once(0).chain(ends.map(|(at, _)| at + 1)).collect();
        Self { text, starts, encoding, mark: if has_mark { encoding.length(BYTE_ORDER_MARK) } else { 0 } }
    }

    /// Past the end of its line, a position means that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.starts.get(line as usize) else { return self.text.len() };
        let mut left = (character as usize).saturating_sub(if line == 0 { self.mark } else { 0 });
        let is_past = |c: char| {
            let rest = left.checked_sub(if self.encoding == Encoding::Utf8 { c.len_utf8() } else { c.len_utf16() });
            left = rest.unwrap_or(0);
            rest.is_none() || matches!(c, '\r' | '\n')
        };
        self.text[start..].find(is_past).map_or(self.text.len(), |at| start + at)
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        let position = |offset: usize| {
            let offset = self.text.floor_char_boundary(offset);
            let line = self.starts.partition_point(|&start| start <= offset) - 1;
            let before = self.encoding.length(&self.text[self.starts[line]..offset]);
            Position { line: line as u32, character: (before + if line == 0 { self.mark } else { 0 }) as u32 }
        };
        Range { start: position(bytes.start), end: position(bytes.end) }
    }
}
