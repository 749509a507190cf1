//! GLSL's tokens. Unlike WGSL's, its block comments do not nest, and a backslash joins lines.

use std::ops::Range;
use std::rc::Rc;

use naga::Span;

use super::problem::Problem;

const LONG_SYMBOLS: [&str; 22] = [
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=", "##",
];

#[derive(Clone, Debug, Default)]
pub struct Token {
    pub text: Rc<str>,
    /// Where it is written, which may be in a `#define`.
    pub written: Span,
    /// Where it is used: the same, or the name of the macro that brought it.
    pub site: Span,
    /// What `__LINE__` is here.
    pub line: i64,
    pub starts_line: bool,
    pub follows_space: bool,
    /// It names a macro that must not expand again.
    pub is_spent: bool,
    /// The `///` comments above it, or after it on its line.
    pub docs: Vec<Doc>,
}

#[derive(Clone, Debug)]
pub struct Doc {
    pub text: Rc<str>,
    /// Undefined if it stands in no file.
    pub span: Span,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&&*self.text)
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    /// Other text in its place.
    pub fn becomes(&self, text: &str) -> Self {
        Self { text: text.into(), ..self.clone() }
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::new(self.written, message)
    }
}

/// The tokens of a file that lies at `start` in the composed text.
pub fn lex(text: &str, start: usize) -> Vec<Token> {
    scan(text, |bytes| Span::from(start + bytes.start..start + bytes.end))
}

/// The tokens of text that stands in no file. A problem with it is shown at `span`.
pub fn generated(text: &str, span: Span) -> Vec<Token> {
    scan(text, |_| span)
}

/// The text with its lines joined, and for each join its place there and the bytes removed up to it.
fn join_lines(text: &str) -> (String, Vec<(usize, usize)>) {
    let (mut joined, mut joins, mut copied) = (String::new(), Vec::new(), 0);
    for (at, _) in text.match_indices('\\') {
        if let Some(end) = ["\r\n", "\n", "\r"].into_iter().find(|end| text[at + 1..].starts_with(end)) {
            joined.push_str(&text[copied..at]);
            copied = at + 1 + end.len();
            joins.push((joined.len(), copied - joined.len()));
        }
    }
    (joined + &text[copied..], joins)
}

fn scan(text: &str, span_of: impl Fn(Range<usize>) -> Span) -> Vec<Token> {
    let (text, joins) = join_lines(text);
    let joins_up_to = |at: usize| joins.partition_point(|&(place, _)| place <= at);
    let original = |at: usize| at + joins[..joins_up_to(at)].last().map_or(0, |&(_, removed)| removed);
    let span = |at: usize, length: usize| span_of(original(at)..original(at + length - 1) + 1);

    let (mut tokens, mut docs) = (Vec::<Token>::new(), Vec::new());
    let (mut at, mut line, mut starts_line, mut last_end) = (0, 1, true, 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        at += match rest.as_bytes() {
            [b'/', b'*', ..] => {
                let length = rest[2..].find("*/").map_or(rest.len(), |end| end + 4);
                line += rest[..length].matches('\n').count();
                length
            }
            [b'/', b'/', ..] => {
                let length = rest.find(['\r', '\n']).unwrap_or(rest.len());
                if rest.starts_with("///") && !rest.starts_with("////") {
                    let owner = tokens.last_mut().filter(|_| !starts_line).map_or(&mut docs, |last| &mut last.docs);
                    owner.push(Doc { text: rest[..length].into(), span: span(at, length) });
                }
                length
            }
            [b'\r', b'\n', ..] => 1,
            [b'\r' | b'\n', ..] => {
                (line, starts_line) = (line + 1, true);
                1
            }
            // Pasting files together leaves their BOMs inside, and a C string its end.
            _ if first.is_whitespace() || matches!(first, '\u{feff}' | '\0') => first.len_utf8(),
            _ => {
                let length = token_length(rest, first);
                let written = span(at, length);
                tokens.push(Token {
                    text: rest[..length].into(),
                    written,
                    site: written,
                    line: (line + joins_up_to(at)) as i64,
                    starts_line: std::mem::take(&mut starts_line),
                    follows_space: at != last_end,
                    is_spent: false,
                    docs: std::mem::take(&mut docs),
                });
                last_end = at + length;
                length
            }
        };
    }
    tokens
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

fn token_length(text: &str, first: char) -> usize {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => word_length(text),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => decimal_length(text),
        [b'"', ..] => {
            text[1..].find(['"', '\n']).filter(|&end| text[1 + end..].starts_with('"')).map_or(1, |end| end + 2)
        }
        _ if first.is_alphabetic() || first == '_' => word_length(text),
        _ => LONG_SYMBOLS
            .iter()
            .find(|symbol| text.starts_with(**symbol))
            .map_or(first.len_utf8(), |symbol| symbol.len()),
    }
}

fn decimal_length(text: &str) -> usize {
    let digits = |text| str::trim_start_matches(text, |c: char| c.is_ascii_digit());
    let mut rest = digits(text);
    rest = rest.strip_prefix('.').map_or(rest, digits);
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = rest.as_bytes() {
        rest = &rest[2..];
    }
    text.len() - rest.len() + word_length(rest)
}

/// A decimal, octal or hexadecimal number without its suffix.
pub fn whole_number(text: &str) -> Option<u64> {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&text[2..], 16).ok(),
        [b'0', ..] => u64::from_str_radix(text, 8).ok(),
        _ => text.parse().ok(),
    }
}
