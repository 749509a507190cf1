//! Characters that pass for ASCII. Slides, chat programs and Korean keyboards put them into code.

use std::fmt;
use std::ops::Range;

use super::tokens::tokens;
use crate::diagnostic::{Diagnostic, MAX_REPORTED};
use crate::sources::Reader;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lookalike {
    pub character: char,
    /// With its article: "a no-break space".
    pub name: &'static str,
    /// What it passes for; none for a character that cannot be seen.
    pub ascii: Option<char>,
}

impl Lookalike {
    pub fn of(character: char) -> Option<Self> {
        let (name, ascii) = match character {
            '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a no-break space", Some(' ')),
            '\u{3000}' => ("an ideographic space", Some(' ')),
            '\u{1680}' | '\u{2000}'..='\u{200a}' | '\u{205f}' => ("a typographic space", Some(' ')),
            '\u{3164}' | '\u{ffa0}' => ("a Hangul filler", Some(' ')),
            '\u{2800}' => ("a blank Braille cell", Some(' ')),
            '\u{200b}' => ("a zero-width space", None),
            '\u{200c}' => ("a zero-width non-joiner", None),
            '\u{200d}' => ("a zero-width joiner", None),
            '\u{180e}' | '\u{2060}'..='\u{2064}' => ("a zero-width character", None),
            '\u{feff}' => ("a byte order mark", None),
            '\u{ad}' => ("a soft hyphen", None),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => ("a mark of text direction", None),
            '‘' | '’' => ("a curly quote", Some('\'')),
            '“' | '”' | '„' => ("a curly quote", Some('"')),
            '\u{2212}' => ("a minus sign", Some('-')),
            '\u{2010}'..='\u{2015}' => ("a dash", Some('-')),
            '×' | '\u{2217}' => ("a multiplication sign", Some('*')),
            '÷' | '\u{2044}' | '\u{2215}' => ("a division sign", Some('/')),
            '\u{37e}' => ("a Greek question mark", Some(';')),
            '、' => ("an ideographic comma", Some(',')),
            '。' => ("an ideographic full stop", Some('.')),
            '\u{ff01}'..='\u{ff5e}' => ("a full-width character", char::from_u32(u32::from(character) - 0xfee0)),
            _ => return None,
        };
        Some(Self { character, name, ascii })
    }

    /// What to do about it.
    pub fn cure(self) -> String {
        match self.ascii {
            None => "delete it".into(),
            Some(' ') => "replace it with a plain space".into(),
            Some(ascii) => format!("replace it with `{ascii}`, typed with the keyboard set to English"),
        }
    }
}

impl fmt::Display for Lookalike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { character, name, ascii } = *self;
        let code = u32::from(character);
        match ascii {
            None | Some(' ') => write!(f, "this is {name} (U+{code:04X})"),
            Some(_) => write!(f, "`{character}` is not ASCII: it is {name} (U+{code:04X})"),
        }
    }
}

/// Each one in a text, with its bytes.
pub fn find(text: &str) -> impl Iterator<Item = (Range<usize>, Lookalike)> {
    text.char_indices().filter_map(|(at, c)| Some((at..at + c.len_utf8(), Lookalike::of(c)?)))
}

/// Those in a shader's code. Comments may hold any, and so may a path between plain quotes.
pub fn in_code(text: &str) -> impl Iterator<Item = (Range<usize>, Lookalike)> {
    let prose = tokens(text).filter_map(|token| match (token.text.find('"'), token.text.rfind('"')) {
        _ if token.is_comment() => Some(token.range()),
        (Some(open), Some(close)) if open < close => Some(token.start + open..token.start + close),
        _ => None,
    });
    let mut prose = prose.peekable();
    find(text).filter(move |(bytes, _)| {
        while prose.next_if(|passed| passed.end <= bytes.start).is_some() {}
        !prose.peek().is_some_and(|next| next.contains(&bytes.start))
    })
}

/// A compiler that trips over one says nothing useful, and stops at the first.
pub(super) fn blame(problem: Diagnostic, reader: &mut Reader) -> Diagnostic {
    let file = problem.file.as_ref().and_then(|path| reader.text(path).ok());
    let (Some(file), Some(span)) = (file, &problem.span) else { return problem };
    let found = in_code(&file.text).take(MAX_REPORTED);
    let mut all: Vec<_> = found.map(|(bytes, found)| file.error(bytes, found.to_string()).hint(found.cure())).collect();
    let place = |problem: &Diagnostic| problem.span.as_ref().map_or((0, 0), |span| (span.line, span.column));
    let blamed = (span.line, span.column)..=(span.line, span.column + span.length);
    if !all.iter().any(|found| blamed.contains(&place(found))) {
        return problem;
    }
    all.dedup_by(|next, first| place(next).0 == place(first).0 && next.message == first.message);
    let first = all.remove(0);
    Diagnostic { more: all, ..first }
}
