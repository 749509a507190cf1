//! The mentions in RON, however broken it is.

use std::ops::Range;

use super::{Mention, Named, SceneFile, ron_words};
use crate::manifest::Manifest;
use crate::params::Camera;
use crate::ron_file::{self, Expected};
use crate::scene::selection::whole_name;
use crate::shader::tokens::{Kind, tokens};

/// Nothing that is valid has a longer way to a value.
const MAX_OPENING: usize = 400;

enum Token<'a> {
    Word(&'a str),
    /// Its bytes lie inside the quotes.
    Text,
    Other(&'a str),
}

/// A bracket that is open.
struct Bracket<'a> {
    offset: usize,
    /// The length of the opening up to and with it.
    opened: usize,
    is_map: bool,
    /// Whose value it is, or is within.
    key: &'a str,
}

pub fn mentions(text: &str) -> Vec<Mention> {
    let (all, mut mentions) = (scan(text), Vec::new());
    // The shortest RON that leads to the same place, such as `(passes:[Draw(when:`.
    let (mut opening, mut open, mut key) = (String::new(), Vec::<Bracket>::new(), "");
    for (index, (token, bytes)) in all.iter().enumerate() {
        let is_before = |symbol| matches!(all.get(index + 1), Some((Token::Other(next), _)) if *next == symbol);
        let (offset, opened, is_map, outer) =
            open.last().map_or((0, 0, false, ""), |last| (last.offset, last.opened, last.is_map, last.key));
        if is_before(":") {
            opening.truncate(opened);
        }
        let of = match token {
            Token::Word(_) => Some(Named::Word(opening.clone(), offset)),
            Token::Text if is_map && opening.len() == opened => ron_words::key_in_map(outer),
            Token::Text => ron_words::value_of(if opening.len() == opened || is_map { outer } else { key }),
            Token::Other(_) => None,
        };
        match of {
            Some(Named::Reference) => mentions.extend(parts_of_reference(text, bytes.clone())),
            of => mentions.extend(of.map(|of| Mention { bytes: bytes.clone(), of })),
        }
        match *token {
            _ if opening.len() > MAX_OPENING => break,
            Token::Word(word) if is_before(":") => (key, opening) = (word, opening + word + ":"),
            Token::Text if is_before(":") => (key, opening) = ("", opening + "\"\":"),
            Token::Word(name) if is_before("(") => opening += name,
            Token::Other(":") => {}
            Token::Other(bracket @ ("(" | "[" | "{")) => {
                let key = if opening[opened..].contains(':') { key } else { outer };
                opening += bracket;
                open.push(Bracket { offset: bytes.start, opened: opening.len(), is_map: bracket == "{", key });
            }
            Token::Other(")" | "]" | "}") => {
                open.pop();
                opening.truncate(open.last().map_or(0, |last| last.opened));
            }
            // A value ends here, whether or not its comma has been typed.
            _ => opening.truncate(opened),
        }
    }
    mentions
}

/// Its resource, and the counts of its level and its layer.
fn parts_of_reference(text: &str, bytes: Range<usize>) -> impl Iterator<Item = Mention> {
    let (reference, start) = (&text[bytes.clone()], bytes.start);
    let whole = whole_name(reference);
    let name = whole.strip_suffix("_previous").unwrap_or(whole);
    let counts = reference[whole.len()..].find('(').map(|bracket| start + whole.len() + bracket + 1..bytes.end);
    std::iter::once(Mention { bytes: start..start + name.len(), of: Named::Resource })
        .chain(counts.map(|bytes| Mention { bytes, of: Named::Formula }))
}

/// What may follow an opening, as the file's own parser says.
pub fn expected(kind: SceneFile, opening: &str) -> Expected {
    match (opening.rsplit_once("camera:"), kind) {
        // A value that remembers its place is parsed apart.
        (Some((_, inside)), _) => ron_file::expected::<Camera>(inside),
        (None, SceneFile::Preset) => crate::preset::Preset::expected(opening),
        (None, _) => ron_file::expected::<Manifest>(opening),
    }
}

/// Without the comments, which are as in WGSL.
fn scan(text: &str) -> Vec<(Token<'_>, Range<usize>)> {
    let (mut all, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens(&text[at..]).next() {
        let start = at + token.start;
        at = start + token.text.len();
        let hashes = text[at..].bytes().take_while(|&byte| token.text == "r" && byte == b'#').count();
        if token.text == "r" && text[at + hashes..].starts_with('"') {
            let (inside, close) = (at + hashes + 1, ["\"", &text[at..at + hashes]].concat());
            let end = text[inside..].find(&close).map_or(text.len(), |length| inside + length);
            all.push((Token::Text, inside..end));
            at = (end + close.len()).min(text.len());
        } else if token.text == "\"" {
            // Only a note runs over lines. Any other string that does has yet to be closed.
            let is_note = matches!(all[..], [.., (Token::Word("note" | "note_ko"), _), _]);
            let mut is_escaped = false;
            let is_end = |c: char| {
                let was_escaped = std::mem::replace(&mut is_escaped, false);
                is_escaped = c == '\\' && !was_escaped;
                (c == '"' && !was_escaped) || (matches!(c, '\r' | '\n') && !is_note)
            };
            let end = text[at..].find(is_end).map_or(text.len(), |length| at + length);
            all.push((Token::Text, at..end));
            at = (end + 1).min(text.len());
        } else if token.kind == Kind::Word {
            all.push((Token::Word(token.text), start..at));
        } else if !token.is_comment() && token.kind != Kind::Directive {
            all.push((Token::Other(token.text), start..at));
        }
    }
    all
}
