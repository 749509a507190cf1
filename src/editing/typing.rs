//! What the keys do to the text.

use std::ops::{Range, RangeInclusive};

use super::rows::{TAB_COLUMNS, width};
use super::{Buffer, Motion, Run, Selection};

const OPENERS: [char; 3] = ['{', '(', '['];
const CLOSERS: [char; 3] = ['}', ')', ']'];

impl Buffer {
    pub fn type_text(&mut self, text: &str) {
        let mut bytes = self.selection().range();
        let before = &self.text()[self.line_at(bytes.start).start..bytes.start];
        if text == "}" && before.trim().is_empty() {
            bytes.start -= self.one_level_of(before);
        }
        // Undo takes back a word at a time.
        if text == " " && !before.ends_with(' ') {
            self.end_run();
        }
        self.replace(bytes, text, Some(Run::Typing));
    }

    /// The lines take the file's own ending.
    pub fn paste(&mut self, text: &str) {
        let text = text.replace('\0', "").replace("\r\n", "\n").replace(['\r', '\n'], self.line_ending());
        if self.admits(self.text().len() - self.selected_text().len() + text.len()) {
            self.replace(self.selection().range(), &text, None);
        }
    }

    /// Erases the selection, or else as far as the motion goes.
    pub fn erase(&mut self, motion: Motion) {
        let mut span = self.selection();
        if span.is_empty() && motion == Motion::Left && self.is_in_empty_pair() {
            span = Selection::of(span.caret - 1..span.caret + 1);
        } else if span.is_empty() {
            let before = &self.text()[self.line_at(span.caret).start..span.caret];
            span.anchor = match motion {
                Motion::Left if !before.is_empty() && before.bytes().all(|byte| byte == b' ') => {
                    span.caret - self.one_level_of(before)
                }
                _ => self.reach(motion),
            };
        }
        self.replace(span.range(), "", Some(Run::Erasing));
    }

    /// Keeps the indentation, and deepens it after an opening bracket.
    pub fn new_line(&mut self) {
        let bytes = self.selection().range();
        let before = &self.text()[self.line_at(bytes.start).start..bytes.start];
        let after = &self.text()[bytes.end..self.line_at(bytes.end).end];
        let indentation = self.indentation(self.line_of(bytes.start));
        let fresh = [self.line_ending(), &indentation[..indentation.len().min(before.len())]].concat();
        let opens = before.trim_end().ends_with(OPENERS);
        let text = [fresh.as_str(), if opens { self.indent_unit() } else { "" }].concat();
        let closing = if opens && after.trim_start().starts_with(CLOSERS) { &fresh } else { "" };
        // No space is left trailing.
        let start = bytes.start - (before.len() - before.trim_end_matches([' ', '\t']).len());
        self.replace(start..bytes.end, &[&text, closing].concat(), None);
        self.select(Selection::at(start + text.len()));
    }

    /// Indents the selected lines, or fills up to the next level.
    pub fn indent(&mut self) {
        let (unit, selection) = (self.indent_unit(), self.selection());
        if selection.is_empty() {
            let past_level = width(&self.text()[self.line_at(selection.caret).start..selection.caret]) % unit.len();
            self.replace(selection.range(), &unit[past_level..], Some(Run::Typing));
        } else {
            self.change_lines(|_, line| (0..0, if line.is_empty() { "" } else { unit }));
        }
    }

    pub fn outdent(&mut self) {
        self.change_lines(|buffer, line| (0..buffer.one_level_of(&line[..line.len() - line.trim_start().len()]), ""));
    }

    pub fn toggle_comment(&mut self) {
        let lines = self.selected_lines().map(|index| (self.indentation(index).len(), &self.text()[self.line(index)]));
        let written: Vec<_> = lines.filter(|(depth, line)| *depth < line.len()).collect();
        let are_comments = written.iter().all(|(depth, line)| line[*depth..].starts_with("//"));
        let shallowest = written.iter().map(|(depth, _)| *depth).min().unwrap_or(0);
        self.change_lines(|_, line| {
            let code = line.trim_start_matches([' ', '\t']);
            let depth = line.len() - code.len();
            match (code, are_comments) {
                ("", _) => (0..0, ""),
                (_, true) => (depth..depth + if code.starts_with("// ") { 3 } else { 2 }, ""),
                (_, false) => (shallowest..shallowest, "// "),
            }
        });
    }

    /// What Cut and Copy take: the selection, or else the caret's line with its ending.
    pub fn clipboard_range(&self) -> Range<usize> {
        let selection = self.selection();
        let (line, next) = (self.line_at(selection.caret), self.line(self.line_of(selection.caret) + 1));
        if selection.is_empty() { line.start..next.start.max(line.end) } else { selection.range() }
    }

    /// A selection that ends at the start of a line leaves that line out.
    fn selected_lines(&self) -> RangeInclusive<usize> {
        let bytes = self.selection().range();
        self.line_of(bytes.start)..=self.line_of(bytes.end.saturating_sub(1).max(bytes.start))
    }

    /// Replaces some bytes of each selected line, as one step.
    fn change_lines(&mut self, change: impl Fn(&Self, &str) -> (Range<usize>, &'static str)) {
        let (old, lines) = (self.selection(), self.selected_lines());
        let start = self.line(*lines.start()).start;
        let (mut text, mut copied, mut new) = (String::new(), start, old);
        for line in lines.map(|index| self.line(index)) {
            let (bytes, with) = change(self, &self.text()[line.clone()]);
            let at = line.start + bytes.start;
            text.extend([&self.text()[copied..at], with]);
            copied = at + bytes.len();
            for (was, offset) in [(old.anchor, &mut new.anchor), (old.caret, &mut new.caret)] {
                if was > at {
                    *offset = *offset + with.len() - (was - at).min(bytes.len());
                }
            }
        }
        self.replace(start..copied, &text, None);
        self.select(new);
    }

    /// A tab, two spaces or four, as the file's first indented line has it.
    fn indent_unit(&self) -> &'static str {
        let mut seen = (0..self.line_count()).map(|line| self.indentation(line));
        match seen.find(|indentation| !matches!(*indentation, "" | " ")) {
            Some(indentation) if indentation.starts_with('\t') => "\t",
            Some("  ") => "  ",
            _ => "    ",
        }
    }

    /// How many bytes of this indentation make up its last level.
    fn one_level_of(&self, indentation: &str) -> usize {
        let unit = self.indent_unit();
        match indentation.len() {
            _ if !indentation.is_ascii() => 0,
            0 => 0,
            _ if indentation.ends_with('\t') => 1,
            length => (length - 1) % if unit == "\t" { TAB_COLUMNS } else { unit.len() } + 1,
        }
    }
}
