//! Declarations by name, so that a lesson can point at code that is being edited.

use std::ops::Range;

use super::Composed;
use super::tokens::{Kind, tokens};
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
    let mut found = Vec::new();
    let (mut depth, mut in_template) = (0, false);
    // The name and start of the open declaration at module scope, and of the one inside it.
    let (mut outer, mut inner) = (None::<(&str, usize)>, None::<(&str, usize)>);
    let (mut item_start, mut keyword_start, mut last_return) = (None, None, None);
    for token in tokens(text).filter(|token| !token.is_comment() && token.kind != Kind::Directive) {
        let start = *item_start.get_or_insert(token.start);
        match token.text {
            "fn" | "struct" | "const" | "let" | "var" | "override" | "alias" => keyword_start = Some(token.start),
            "<" | ">" => in_template = keyword_start.is_some() && token.text == "<",
            "return" => inner = Some((token.text, token.start)),
            "{" => depth += 1,
            "}" | ";" => {
                depth = (depth - i32::from(token.text == "}")).max(0);
                let end = token.range().end;
                if let (Some((function, _)), Some((local, start))) = (outer, inner.take()) {
                    let declaration = (format!("{function}.{local}"), start..end);
                    match local {
                        "return" => last_return = Some(declaration),
                        _ => found.push(declaration),
                    }
                }
                if depth == 0 {
                    found.extend(outer.take().map(|(name, start)| (name.to_owned(), start..end)));
                    found.extend(last_return.take());
                    item_start = None;
                }
            }
            name if token.kind == Kind::Word && !in_template => match keyword_start.take() {
                Some(_) if depth == 0 => outer = Some((name, start)),
                Some(start) => inner = Some((name, start)),
                None => {}
            },
            _ => {}
        }
    }
    found
}
