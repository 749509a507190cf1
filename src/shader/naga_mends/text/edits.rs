//! Changes to a text, and the way back from the changed text's bytes to the original's.

use std::ops::Range;

use naga::{Module, Span};

use crate::shader::rewrite::walk;

/// These bytes become this text. Edits never overlap.
pub type Edit = (Range<usize>, String);

#[derive(Default)]
pub struct Edited {
    pub text: String,
    /// The bytes of each edit: here, and in the original.
    places: Vec<(Range<usize>, Range<usize>)>,
}

impl Edited {
    pub fn new(original: &str, mut edits: Vec<Edit>) -> Self {
        edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        let (mut edited, mut copied) = (Self::default(), 0);
        for (bytes, text) in edits {
            edited.text.push_str(&original[copied..bytes.start]);
            copied = bytes.end;
            edited.places.push((edited.text.len()..edited.text.len() + text.len(), bytes));
            edited.text.push_str(&text);
        }
        edited.text.push_str(&original[copied..]);
        edited
    }

    /// A span that starts or ends inside an edit takes in all that the edit replaced.
    pub fn original(&self, span: Span) -> Span {
        let Some(Range { start, end }) = span.to_range() else { return span };
        let last_before = |at: usize| self.places[..self.places.partition_point(|(new, _)| new.start < at)].last();
        let start = last_before(start + 1)
            .map_or(start, |(new, old)| if start < new.end { old.start } else { old.end + (start - new.end) });
        let end = last_before(end).map_or(end, |(new, old)| old.end + end.saturating_sub(new.end));
        Span::from(start..end.max(start))
    }

    /// Makes a module that was parsed from the edited text point into the original.
    pub fn restore_spans(&self, module: &mut Module) {
        walk::map_spans(module, &|span| self.original(span));
    }
}
