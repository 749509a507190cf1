//! Finding and replacing.

use std::ops::Range;

use super::{Buffer, Selection};
use crate::shader::lookalikes;

impl Buffer {
    /// Every place that holds the query. Letter case counts only if the query has a capital.
    pub fn find_all(&self, query: &str) -> Vec<Range<usize>> {
        if query.is_empty() {
            return Vec::new();
        }
        let lowered = (!query.contains(char::is_uppercase)).then(|| self.text().to_ascii_lowercase());
        let text = lowered.as_deref().unwrap_or(self.text());
        text.match_indices(query).map(|(at, _)| at..at + query.len()).collect()
    }

    /// One step of the history.
    pub fn replace_all(&mut self, query: &str, with: &str) {
        let all = self.find_all(query);
        if !self.admits(self.text().len() - all.len() * query.len() + all.len().saturating_mul(with.len())) {
            return;
        }
        let (mut text, mut copied) = (String::new(), 0);
        for found in all {
            text.extend([&self.text()[copied..found.start], with]);
            copied = found.end;
        }
        text.push_str(&self.text()[copied..]);
        self.set_text(&text);
    }

    /// Puts ASCII in place of what only looks like it in a shader's code, as one step of the history.
    pub fn replace_lookalikes(&mut self) {
        let (line, column) = (self.line_of(self.selection().caret), self.column_of(self.selection().caret));
        let (mut text, mut copied) = (String::new(), 0);
        for (bytes, lookalike) in lookalikes::in_code(self.text()) {
            text.extend(self.text()[copied..bytes.start].chars().chain(lookalike.ascii));
            copied = bytes.end;
        }
        text.push_str(&self.text()[copied..]);
        self.set_text(&text);
        self.select(Selection::at(self.offset_of(line, column)));
    }
}
