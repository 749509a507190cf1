//! The text of a shader with its macros, conditionals, includes and strings worked out.

use std::collections::BTreeMap;
use std::ops::Range;

use super::directives::Directives;
use crate::diagnostic::Diagnostic;
use crate::shader::Composed;
use crate::shader::tokens::{Kind, Token, tokens};
use crate::sources::{MAX_TEXT_BYTES, Reader, SourceFile, with_replaced};

pub const STRING_MAX_LEN: usize = 20;
const SCREEN_SIDES: [&str; 2] = ["SCREEN_WIDTH", "SCREEN_HEIGHT"];

/// Some bytes of a file, by its index.
pub type Site = (usize, Range<usize>);

/// A stretch of the output: a copy of its site, or else text that stands in its place.
struct Piece(Site, Option<String>);

pub struct Preprocessor<'a> {
    pub reader: &'a mut Reader,
    pub files: Vec<SourceFile>,
    /// How many files are being read, each of which includes the next.
    pub depth: usize,
    pub macros: BTreeMap<String, String>,
    pub directives: Directives,
    pub warnings: Vec<Diagnostic>,
    /// Whether `#include <string>` has come.
    pub has_strings: bool,
    pub uses_screen_size: bool,
    /// WGSL wants its `enable`s first, and the host lets them stand anywhere.
    extensions: Vec<Piece>,
    pieces: Vec<Piece>,
    /// Of all that macros and directives have put out.
    expanded_bytes: usize,
    /// Open braces.
    nesting: usize,
    has_old_syntax: bool,
}

impl<'a> Preprocessor<'a> {
    pub fn run(reader: &'a mut Reader, main: SourceFile, screen: [u32; 2]) -> Result<Self, Diagnostic> {
        let sides = SCREEN_SIDES.into_iter().zip(screen.map(|side| side.to_string()));
        let others = [("STRING_MAX_LEN", STRING_MAX_LEN.to_string()), ("_keyboard", "toy_key_bits()".into())];
        let text = main.text.clone();
        let mut preprocessor = Self {
            reader,
            files: vec![main],
            depth: 0,
            macros: sides.chain(others).map(|(name, value)| (name.to_owned(), value)).collect(),
            directives: Directives::default(),
            warnings: Vec::new(),
            has_strings: false,
            uses_screen_size: false,
            extensions: Vec::new(),
            pieces: Vec::new(),
            expanded_bytes: 0,
            nesting: 0,
            has_old_syntax: false,
        };
        preprocessor.read(&text, 0, None)?;
        preprocessor.check_conditions_are_closed().map(|()| preprocessor)
    }

    pub fn composed(&self) -> Composed {
        let mut source = Composed::of_files(self.files.clone());
        for Piece((file, bytes), text) in self.extensions.iter().chain(&self.pieces) {
            match text {
                Some(text) => source.push_instead(text, *file, bytes.clone()),
                None => source.push(*file, bytes.clone()),
            }
        }
        source
    }

    /// Reads a file's text, or a standard include, all of which then `stands_for` some bytes of that file.
    pub fn read(&mut self, text: &str, file: usize, stands_for: Option<Range<usize>>) -> Result<(), Diagnostic> {
        let site = |bytes: Range<usize>| (file, stands_for.clone().unwrap_or(bytes));
        let copy = |bytes: Range<usize>| Piece(site(bytes.clone()), stands_for.is_some().then(|| text[bytes].into()));
        let (mut at, mut copied) = (0, 0);
        self.depth += 1;
        while let Some(token) = tokens(&text[at..]).next().map(|token| Token { start: at + token.start, ..token }) {
            let (rest, is_active) = (&text[token.start..], self.directives.is_active());
            at = token.range().end;
            let replacement = match token.text {
                _ if token.kind == Kind::Directive => None,
                _ if !is_active => continue,
                "enable" | "requires" if self.nesting == 0 => {
                    at = rest.find(';').map_or(text.len(), |end| token.start + end + 1);
                    self.extensions.push(copy(token.start..at));
                    None
                }
                _ => match self.replacement(&token, rest, &site(token.range()))? {
                    Some((length, replacement)) => {
                        at = token.start + length;
                        Some(replacement)
                    }
                    None => continue,
                },
            };
            self.pieces.extend(is_active.then(|| copy(copied..token.start)));
            copied = at;
            match replacement {
                Some(replacement) => self.put(replacement, site(token.start..at))?,
                None if token.kind == Kind::Directive => {
                    // A comment may run on past the directive's line.
                    let words = tokens(&rest[1..]).take_while(|word| word.start < token.text.len() - 1);
                    at = words.last().map_or(at, |last| at.max(token.start + 1 + last.range().end));
                    copied = at;
                    self.directive(&without_comments(&token.text[1..]), site(token.range()))?
                }
                None => {}
            }
        }
        self.pieces.extend(self.directives.is_active().then(|| copy(copied..text.len())));
        self.depth -= 1;
        Ok(())
    }

    /// How many bytes of the `rest`, which starts with the token, give way to what.
    fn replacement(&mut self, token: &Token, rest: &str, site: &Site) -> Result<Option<(usize, String)>, Diagnostic> {
        const OLD_STAGE: &str = "stage(compute)";
        let (length, present) = match token.text {
            "let" if self.nesting == 0 => (token.text.len(), "const"),
            "type" if self.nesting == 0 => (token.text.len(), "alias"),
            "stage" if rest.starts_with(OLD_STAGE) => (OLD_STAGE.len(), "compute"),
            "\"" if self.has_strings => return string(rest).map(Some).map_err(|cause| self.error(site, cause)),
            word if token.kind == Kind::Word => return Ok(self.value_of(word).map(|value| (word.len(), value))),
            other => {
                self.nesting = (self.nesting + usize::from(other == "{")).saturating_sub(usize::from(other == "}"));
                return Ok(None);
            }
        };
        if !std::mem::replace(&mut self.has_old_syntax, true) {
            let message = format!("this is WGSL as it was in 2022, and is read as `{present}`");
            self.add_warning(site, message);
        }
        Ok(Some((length, present.into())))
    }

    fn value_of(&mut self, name: &str) -> Option<String> {
        self.uses_screen_size |= SCREEN_SIDES.contains(&name);
        self.macros.get(name).cloned()
    }

    /// With each macro's value for its name. As on the host, a value is not searched again.
    pub fn expand(&mut self, text: &str, site: &Site) -> Result<String, Diagnostic> {
        let mut values = Vec::new();
        for word in tokens(text).filter(|token| token.kind == Kind::Word) {
            if let Some(value) = self.value_of(word.text) {
                self.count(&value, site)?;
                values.push((word.range(), value));
            }
        }
        Ok(with_replaced(text, values))
    }

    pub fn put(&mut self, text: String, site: Site) -> Result<(), Diagnostic> {
        self.count(&text, &site)?;
        self.pieces.push(Piece(site, Some(text)));
        Ok(())
    }

    fn count(&mut self, text: &str, site: &Site) -> Result<(), Diagnostic> {
        self.expanded_bytes += text.len();
        match self.expanded_bytes as u64 {
            ..=MAX_TEXT_BYTES => Ok(()),
            _ => Err(self.error(site, format!("here the macros expand to more than {} MiB", MAX_TEXT_BYTES >> 20))),
        }
    }

    pub fn error(&self, (file, bytes): &Site, message: impl Into<String>) -> Diagnostic {
        self.files[*file].error(bytes.clone(), message)
    }
}

fn without_comments(line: &str) -> String {
    with_replaced(line, tokens(line).filter(Token::is_comment).map(|comment| (comment.range(), String::new())))
}

/// The length of the literal that the text starts with, and a `String` of its characters.
fn string(text: &str) -> Result<(usize, String), String> {
    let mut is_escaped = false;
    let inside = text[1..].find(|c| {
        let ends = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    });
    let literal = inside.map(|inside| &text[..inside + 2]);
    let parsed = literal.and_then(|literal| serde_json::from_str::<serde_json::Value>(literal).ok());
    let (Some(literal), Some(serde_json::Value::String(value))) = (literal, parsed) else {
        return Err("expected a string that ends on this line, with escapes as in JSON".into());
    };
    let mut codes: Vec<_> = value.chars().map(|c| u32::from(c).to_string()).collect();
    let length = codes.len();
    if length > STRING_MAX_LEN {
        return Err(format!("a string is limited to {STRING_MAX_LEN} characters"));
    }
    codes.resize(STRING_MAX_LEN, "0".into());
    Ok((literal.len(), format!("String({length}, array<u32, {STRING_MAX_LEN}>({}))", codes.join(", "))))
}
