//! Closing brackets and quotes as they are opened. Code that is typed in full comes out the same either way.

use super::{Buffer, Run, Selection};
use crate::shader::tokens::is_word_character;

const PAIRS: [(&str, &str); 4] = [("(", ")"), ("[", "]"), ("{", "}"), ("\"", "\"")];

impl Buffer {
    /// [`Self::type_text`] for code. Without `closes`, it only types over what a completion has closed.
    pub fn type_code(&mut self, text: &str, closes: bool) {
        if self.type_over(text) {
            return;
        }
        let Some((opener, closer)) = PAIRS.into_iter().find(|(opener, _)| closes && *opener == text) else {
            return self.type_text(text);
        };
        let bytes = self.selection().range();
        let (before, after) = (&self.text()[..bytes.start], &self.text()[bytes.end..]);
        let has_room = after.chars().next().is_none_or(|next| next.is_whitespace() || ")]};,".contains(next));
        let line = &before[self.line_at(bytes.start).start..];
        let ends_quote =
            opener == closer && (before.ends_with(is_word_character) || line.matches('"').count() % 2 == 1);
        if !bytes.is_empty() {
            let wrapped = [opener, self.selected_text(), closer].concat();
            self.replace(bytes.clone(), &wrapped, None);
            self.select(Selection::of(bytes.start + 1..bytes.end + 1));
        } else if has_room && !ends_quote {
            self.insert_around(bytes, opener, closer, Some(Run::Typing));
        } else {
            // The next closer that is typed belongs to this one.
            self.closers.clear();
            self.type_text(text);
        }
    }

    /// Leaves the caret between the two. Closers at the start of `after` can then be typed over.
    pub fn insert_around(&mut self, bytes: std::ops::Range<usize>, before: &str, after: &str, run: Option<Run>) {
        let caret = bytes.start + before.len();
        self.replace(bytes, &[before, after].concat(), run);
        self.selection = Selection::at(caret);
        let closers = after.bytes().take_while(|byte| b")]}\"".contains(byte)).count();
        self.closers.extend((caret..caret + closers).rev());
    }

    /// Enter may have moved the closer to a line of its own.
    fn type_over(&mut self, text: &str) -> bool {
        let Selection { anchor, caret } = self.selection();
        let next = self.text().len() - self.text()[caret..].trim_start().len();
        if anchor != caret || self.text().get(next..next + 1) != Some(text) || !self.closers.contains(&next) {
            return false;
        }
        let (line, its_line) = (self.line_at(caret).start, self.line_at(next).start);
        let is_blank = its_line > line && self.text()[line..caret].trim().is_empty();
        let gap = if is_blank { line..its_line } else { caret..next };
        self.closers.retain(|closer| *closer != next);
        self.replace(gap.clone(), "", Some(Run::Typing));
        self.selection = Selection::at(next - gap.len() + 1);
        true
    }

    /// Whether the caret is in a pair that was closed for it, with nothing between.
    pub(super) fn is_in_empty_pair(&self) -> bool {
        let caret = self.selection().caret;
        let is_around = |(opener, closer): (&str, &str)| {
            self.text()[..caret].ends_with(opener) && self.text()[caret..].starts_with(closer)
        };
        self.closers.contains(&caret) && PAIRS.into_iter().any(is_around)
    }
}
