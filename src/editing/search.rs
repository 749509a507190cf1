//! Finding and replacing.

use std::ops::Range;

use super::Buffer;
use crate::shader::lookalikes;
use crate::sources::with_replaced;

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
        self.set_text(&with_replaced(self.text(), all.into_iter().map(|found| (found, with))));
    }

    /// Puts ASCII in place of what only looks like it in a shader's code, as one step of the history.
    pub fn replace_lookalikes(&mut self) {
        let place = self.caret_place();
        let plain =
            lookalikes::in_code(self.text()).map(|(bytes, lookalike)| (bytes, String::from_iter(lookalike.ascii)));
        self.set_text(&with_replaced(self.text(), plain));
        self.place_caret(place);
    }
}
