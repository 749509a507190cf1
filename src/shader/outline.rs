//! Declarations by name, so that a lesson can point at code that is being edited.

use std::ops::Range;

use super::Composed;
use super::items::{items, name_after};
use super::tokens::{Kind, Token, tokens};
use crate::diagnostic::Diagnostic;
use crate::sources::SourceFile;

/// A file, and the bytes of a declaration in it.
pub type Found<'a> = (&'a SourceFile, Range<usize>);

pub struct Outline<'a> {
    source: &'a Composed,
    declared: Vec<(String, Range<usize>)>,
}

/// [`Outline::find`], for a single name.
pub fn find<'a>(source: &'a Composed, name: &str) -> Result<Found<'a>, Diagnostic> {
    Outline::new(source).find(name)
}

impl<'a> Outline<'a> {
    pub fn new(source: &'a Composed) -> Self {
        Self { source, declared: declarations(&source.text) }
    }

    /// A module-scope declaration, `function.local`, `function.return` for its last, or `function.first..last`.
    pub fn find(&self, name: &str) -> Result<Found<'a>, Diagnostic> {
        let exactly = |name: &str| self.search(name, |declared| declared == name);
        let Some((first, last)) = name.split_once("..") else { return self.place(exactly(name)?) };
        let function = first.split('.').next().unwrap_or_default();
        let (from, to) = (exactly(first)?, exactly(&format!("{function}.{last}"))?);
        if from.start > to.start {
            return Err(Diagnostic::error(format!("`{last}` comes before `{first}`")));
        }
        self.place(from.start..to.end)
    }

    /// A `let` or `var`, with or without its function's name.
    pub fn find_local(&self, name: &str) -> Result<Found<'a>, Diagnostic> {
        let is_named = |declared: &str| match declared.split_once('.') {
            Some((_, "return")) | None => false,
            Some((_, local)) => local == name || declared == name,
        };
        self.place(self.search(name, is_named)?)
    }

    fn search(&self, name: &str, matches: impl Fn(&str) -> bool) -> Result<Range<usize>, Diagnostic> {
        self.declared.iter().find(|(declared, _)| matches(declared)).map(|(_, bytes)| bytes.clone()).ok_or_else(|| {
            let names = self.declared.iter().map(|(name, _)| name).filter(|other| *other != name);
            Diagnostic::error(format!("the shader declares no `{name}`")).suggest(name, names)
        })
    }

    fn place(&self, bytes: Range<usize>) -> Result<Found<'a>, Diagnostic> {
        let (file, bytes) = self.source.origin(bytes).ok_or_else(|| Diagnostic::error("this code is in no file"))?;
        // A declaration with an `#include` in it runs on past the end of its own file.
        Ok((file, bytes.start..file.text.floor_char_boundary(bytes.end)))
    }
}

/// Each name, as `function.local` for a local, with the bytes of its declaration.
pub fn declarations(text: &str) -> Vec<(String, Range<usize>)> {
    let code: Vec<_> = tokens(text).filter(|token| !token.is_comment() && token.kind != Kind::Directive).collect();
    let mut found = Vec::new();
    for item in items(text, &code) {
        let Some(name) = item.name.map(|at| code[at].text) else { continue };
        let mut last_return = None;
        for statement in code[item.body()].split_inclusive(|token| matches!(token.text, ";" | "}")) {
            let is_keyword = |token: &Token| matches!(token.text, "let" | "var" | "const" | "return");
            let Some(at) = statement.iter().rposition(is_keyword) else { continue };
            let bytes = statement[at].start..statement[statement.len() - 1].range().end;
            if statement[at].text == "return" {
                last_return = Some((format!("{name}.return"), bytes));
            } else if let Some(local) = name_after(statement, at) {
                found.push((format!("{name}.{}", statement[local].text), bytes));
            }
        }
        found.push((name.to_owned(), item.bytes(&code)));
        found.extend(last_return);
    }
    found
}
