//! Where the caret can go from where it is.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::{Buffer, Selection};
use crate::shader::tokens::is_word_character;

/// How far apart two brackets can be and still be shown as a pair.
const BRACKET_REACH: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Left,
    Right,
    WordLeft,
    WordRight,
    /// To the line's first word, or from there to its very start.
    LineStart,
    LineEnd,
    Start,
    End,
}

impl Buffer {
    pub fn move_caret(&mut self, motion: Motion, extend: bool) {
        let selection = self.selection();
        let caret = match motion {
            Motion::Left if !extend && !selection.is_empty() => selection.range().start,
            Motion::Right if !extend && !selection.is_empty() => selection.range().end,
            _ => self.reach(motion),
        };
        self.move_to(caret, extend);
    }

    /// As the user does. A closer that the caret leaves behind is then text like any other.
    pub fn move_to(&mut self, caret: usize, extend: bool) {
        let line = self.line_of(self.selection().caret);
        self.select(Selection { anchor: if extend { self.selection().anchor } else { caret }, caret });
        let has_left_line = self.line_of(self.selection().caret) != line;
        self.closers.retain(|closer| !has_left_line && *closer >= caret);
    }

    pub(super) fn reach(&self, motion: Motion) -> usize {
        let caret = self.selection().caret;
        let (index, line) = (self.line_of(caret), self.line_at(caret));
        let (before, after) = (&self.text()[line.start..caret], &self.text()[caret..line.end]);
        match motion {
            Motion::Left | Motion::WordLeft if before.is_empty() => self.line(index.saturating_sub(1)).end.min(caret),
            Motion::Right | Motion::WordRight if after.is_empty() => self.line(index + 1).start.max(caret),
            Motion::Left => line.start + before.rfind(|c| !joins_previous(c)).unwrap_or(0),
            Motion::Right => {
                let next = after.char_indices().skip(1).find(|(_, c)| !joins_previous(*c));
                next.map_or(line.end, |(at, _)| caret + at)
            }
            Motion::WordLeft => {
                let before = before.trim_end();
                let kind = before.chars().next_back().map(kind_of);
                line.start + before.trim_end_matches(|c| Some(kind_of(c)) == kind).len()
            }
            Motion::WordRight => {
                let after = after.trim_start();
                let kind = after.chars().next().map(kind_of);
                line.end - after.trim_start_matches(|c| Some(kind_of(c)) == kind).len()
            }
            Motion::LineStart => {
                let first_word = line.start + self.indentation(index).len();
                if caret == first_word { line.start } else { first_word }
            }
            Motion::LineEnd => line.end,
            Motion::Start => 0,
            Motion::End => self.text().len(),
        }
    }

    /// The white space that a line starts with.
    pub fn indentation(&self, line: usize) -> &str {
        let line = &self.text()[self.line(line)];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The word, or the run of symbols or spaces, at an offset.
    pub fn word_at(&self, offset: usize) -> Range<usize> {
        let line = self.line_at(offset);
        let (before, after) = (&self.text()[line.start..offset], &self.text()[offset..line.end]);
        let kind = after.chars().next().into_iter().chain(before.chars().next_back()).map(kind_of).max();
        let alike = |c| Some(kind_of(c)) == kind;
        line.start + before.trim_end_matches(alike).len()..line.end - after.trim_start_matches(alike).len()
    }

    /// The bracket beside the caret, and its partner.
    pub fn bracket_pair(&self) -> Option<[usize; 2]> {
        let (bytes, caret) = (self.text().as_bytes(), self.selection().caret);
        [caret, caret.wrapping_sub(1)].into_iter().find_map(|at| {
            let own = *bytes.get(at)?;
            let [open, close] = *[b"()", b"[]", b"{}"].into_iter().find(|pair| pair.contains(&own))?;
            let mut depth = 0;
            let balances = |&other: &usize| {
                depth += i32::from(bytes[other] == open) - i32::from(bytes[other] == close);
                depth == 0
            };
            let partner = match own == open {
                true => (at..bytes.len()).take(BRACKET_REACH).find(balances),
                false => (0..=at).rev().take(BRACKET_REACH).find(balances),
            };
            Some([at, partner?])
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Space,
    Symbol,
    Word,
}

fn kind_of(c: char) -> Kind {
    match c {
        _ if is_word_character(c) || is_combining_mark(c) => Kind::Word,
        _ if c.is_whitespace() => Kind::Space,
        _ => Kind::Symbol,
    }
}

/// An accent, or the vowel or final consonant of a Hangul syllable that is stored in parts, as macOS does.
fn joins_previous(c: char) -> bool {
    is_combining_mark(c) || ('\u{1160}'..='\u{11FF}').contains(&c)
}
