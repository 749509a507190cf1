//! The notes that are written as comments in a lesson, which are cut out before anything reads or shares it.
//!
//! Markdown hides a comment only in some places, and a lesson is shared while it is being typed. So whatever opens a
//! comment outside plainly finished code is a note, and one that is never closed runs to the end.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

/// As they are meant, as autocorrection leaves them, and as a keyboard set to full width types them.
const MARKS: [(&str, &str); 4] = [("<!--", "-->"), ("<!—", "—>"), ("<!–", "–>"), ("＜！－－", "－－＞")];

/// A lesson's text as it is read.
#[derive(Default)]
pub struct WithoutComments {
    pub text: String,
    /// The bytes in the file that open a note which is never closed.
    pub unclosed: Option<Range<usize>>,
    /// Where the text goes on after each note: here, and in the file.
    cuts: Vec<(usize, usize)>,
}

impl WithoutComments {
    pub fn of(file: &str) -> Self {
        // Most lessons have none, and the class's copy is made at every save of the shader.
        if !file.contains("]:") && MARKS.iter().all(|(open, _)| !file.contains(open)) {
            return Self { text: file.to_owned(), ..Self::default() };
        }
        let (mut result, mut code) = (Self::default(), finished_code(file).into_iter().peekable());
        let (mut at, mut is_escaped, mut may_nest) = (0, false, true);
        while let Some(c) = file[at..].chars().next() {
            // What starts inside a note is not code, whatever Markdown makes of it.
            while code.next_if(|code| code.start < at).is_some() {}
            if let Some(code) = code.next_if(|code| code.start == at) {
                result.text.push_str(&file[code.clone()]);
                (at, is_escaped) = (code.end, false);
                continue;
            }
            let rest = &file[at..];
            let length = match MARKS.into_iter().find(|(open, _)| !is_escaped && rest.starts_with(open)) {
                Some((open, close)) => {
                    let nested = may_nest.then(|| nested_length(rest, open, close)).flatten();
                    // Or every later note would search the whole file again.
                    may_nest = nested.is_some();
                    let length = nested.or_else(|| rest.find(close).map(|end| end + close.len()));
                    result.unclosed = length.is_none().then(|| at..at + open.len());
                    length.or(Some(rest.len()))
                }
                None if c == '[' && starts_line(&result.text) => definition_length(rest),
                None => None,
            };
            let Some(length) = length else {
                result.text.push(c);
                (at, is_escaped) = (at + c.len_utf8(), c == '\\' && !is_escaped);
                continue;
            };
            at += length;
            // Spaces left on both sides would break the line, or indent it into code.
            if result.text.chars().next_back().is_none_or(char::is_whitespace) {
                at = file.len() - file[at..].trim_start_matches([' ', '\t']).len();
            }
            result.cuts.push((result.text.len(), at));
        }
        result
    }

    /// Where a slice of [`Self::text`] stands in the file.
    pub fn bytes_in_file(&self, piece: &str) -> Range<usize> {
        let offset = piece.as_ptr().addr() - self.text.as_ptr().addr();
        let before = &self.cuts[..self.cuts.partition_point(|&(cut, _)| cut <= offset)];
        let start = before.last().map_or(offset, |(cut, in_file)| in_file + offset - cut);
        start..start + piece.len()
    }
}

/// Code spans and fenced blocks, but for those that a stray backtick or a fence not yet closed could have made.
pub(super) fn finished_code(file: &str) -> Vec<Range<usize>> {
    let is_fence = |line: &&str| ["```", "~~~"].iter().any(|fence| line.contains(fence));
    let is_finished = |(event, bytes): &(Event, Range<usize>)| {
        let written = &file[bytes.clone()];
        match event {
            Event::Code(span) => !written.contains('\n') && !MARKS.iter().any(|marks| ends_in_note(span, *marks)),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                written.lines().filter(is_fence).count() == 2 && !written.contains("\n## ")
            }
            _ => false,
        }
    };
    let events = Parser::new_ext(file, Options::ENABLE_TABLES).into_offset_iter();
    events.filter(is_finished).map(|(_, bytes)| bytes).collect()
}

/// As a span does that runs from a stray backtick to one inside a note.
fn ends_in_note(span: &str, (open, close): (&str, &str)) -> bool {
    span.rsplit_once(open).is_some_and(|(before, note)| (before, note) != ("", "") && !note.contains(close))
}

/// Of the note that starts the text, if each note in it is closed too: a stretch that is commented out may hold some.
fn nested_length(text: &str, open: &str, close: &str) -> Option<usize> {
    let (mut depth, mut from) = (0, 0);
    text.match_indices(close).map(|(at, _)| at + close.len()).find(|&end| {
        depth = depth + text[std::mem::replace(&mut from, end)..end].matches(open).count() - 1;
        depth == 0
    })
}

/// Whether what follows this text is first on its line, but for the marks of a quote or a list.
fn starts_line(before: &str) -> bool {
    before.trim_end_matches([' ', '\t', '>', '-', '*']).chars().next_back().is_none_or(|last| last == '\n')
}

/// Of `[//]: # (note)` or `[comment]: <> "note"`: a link to nowhere, which is Markdown's other way to write a comment.
fn definition_length(text: &str) -> Option<usize> {
    let line = text.lines().next()?;
    let (label, target) = line[1..].split_once("]:")?;
    let nowhere = ["#", "<>"].iter().find_map(|nowhere| target.trim_start().strip_prefix(nowhere));
    // `#anchor` does lead somewhere.
    let title = nowhere.filter(|rest| !rest.starts_with(char::is_alphanumeric));
    let title = title.or(["//", "comment"].contains(&label).then_some(target))?;
    // The title may start on the next line, and may run on over several.
    let title = if title.trim().is_empty() { text.lines().nth(1).unwrap_or(title) } else { title }.trim_start();
    let Some((open, close)) =
        [('(', ')'), ('"', '"'), ('\'', '\'')].into_iter().find(|(open, _)| title.starts_with(*open))
    else {
        return Some(line.len());
    };
    let mut end = title.as_ptr().addr() - text.as_ptr().addr() + open.len_utf8();
    for line in text[end..].split_inclusive('\n') {
        end += line.len();
        if line.trim_end().ends_with(close) || text[end..].trim_start_matches([' ', '\r']).starts_with('\n') {
            break;
        }
    }
    Some(text[..end].trim_end().len())
}
