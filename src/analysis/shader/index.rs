//! What every name in a shader means, as far as its code can be read.

use std::collections::HashMap;
use std::ops::Range;

use super::Syntax;
use super::types::{Generic, Scalar, Type};
use super::walk::Walk;
use crate::analysis::Kind;
use crate::shader::tokens::{self, Token, tokens};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    /// Not a name, or a keyword.
    #[default]
    None,
    /// The name of this declaration, where it is declared or used.
    Declared(usize),
    /// The language's own, or a mistake.
    Undeclared,
    /// It follows a `.`, and is no struct's member.
    Component,
}

/// Places count in tokens unless they say otherwise.
pub struct Declaration {
    pub kind: Kind,
    pub name: usize,
    /// The first of its name in its scope: GLSL's overloads and prototypes are one symbol.
    pub first: usize,
    /// In GLSL, the qualifiers and the type, which several names may share.
    pub lead: Range<usize>,
    /// What follows the lead, up to a body or a local's value.
    pub head: Range<usize>,
    pub end: usize,
    /// For a function, its result's.
    pub ty: Type,
    pub owner: Option<usize>,
    /// Members or parameters.
    pub parts: Vec<usize>,
    /// The bytes in which its bare name means it, unless another hides it.
    pub scope: Range<usize>,
}

pub struct Call {
    /// The token of the function or type.
    pub name: usize,
    /// The bytes between its brackets, or as far as they have been written.
    pub inside: Range<usize>,
    /// Each with the offset at which it starts.
    pub arguments: Vec<(usize, Type)>,
}

#[derive(Default)]
pub struct Index<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
    /// The code in order; then, from `macros` on, what each `#define` holds.
    pub code: Vec<Token<'a>>,
    pub macros: usize,
    pub comments: Vec<Token<'a>>,
    /// One for each token.
    pub meanings: Vec<Meaning>,
    /// For each token, that of the name, member, call or bracket that ends with it.
    pub types: Vec<Type>,
    pub declarations: Vec<Declaration>,
    /// By their struct and their name.
    pub members: HashMap<(usize, &'a str), usize>,
    pub generics: Vec<Generic<'a>>,
    /// Inner ones first.
    pub calls: Vec<Call>,
}

impl<'a> Index<'a> {
    /// From `supplied` on, the text declares what the shader's host does.
    pub fn new(text: &'a str, supplied: usize, syntax: Syntax) -> Self {
        let (mut index, mut macros, mut read) = (Self { text, syntax, ..Self::default() }, Vec::new(), 0);
        index.code.reserve(text.len() / 3);
        let from = |bytes: Range<usize>| {
            tokens(&text[bytes.clone()]).map(move |token| Token { start: bytes.start + token.start, ..token })
        };
        for token in from(0..supplied).chain(from(supplied..text.len())) {
            match token.kind {
                _ if token.start < read => {}
                tokens::Kind::Comment | tokens::Kind::Doc => index.comments.push(token),
                tokens::Kind::Directive if syntax.is_like_c() => {
                    read = end_of_directive(text, token.start);
                    for inner in from(token.start + 1..read).filter(|inner| inner.text != "\\") {
                        if inner.is_comment() { index.comments.push(inner) } else { macros.push(inner) }
                    }
                    macros.push(Token { kind: tokens::Kind::Directive, text: ";", start: read });
                }
                tokens::Kind::Directive => {}
                _ => index.code.push(token),
            }
        }
        let supplied = index.code.partition_point(|token| token.start < supplied);
        index.macros = index.code.len();
        index.code.append(&mut macros);
        index.meanings = vec![Meaning::None; index.code.len()];
        index.types = vec![Type::Unknown; index.code.len()];
        let mut walk = Walk::new(&mut index);
        if syntax.is_like_c() {
            walk.glsl(supplied)
        } else {
            walk.wgsl(supplied)
        }
        index
    }

    /// The word or number that an offset is in, or at an end of.
    pub fn word_at(&self, offset: usize) -> Option<usize> {
        [0..self.macros, self.macros..self.code.len()].into_iter().find_map(|part| {
            let after = part.start + self.code[part.clone()].partition_point(|token| token.start <= offset);
            let is_word = |token: &Token| matches!(token.kind, tokens::Kind::Word | tokens::Kind::Number);
            (part.start..after).rev().take(2).find(|&at| is_word(&self.code[at]) && self.code[at].range().end >= offset)
        })
    }

    /// The tokens that start before an offset: those of its directive, or else all code.
    pub fn before(&self, offset: usize) -> Range<usize> {
        let count = |tokens: &[Token]| tokens.partition_point(|token| token.start < offset);
        let end = self.macros + count(&self.code[self.macros..]);
        let is_in_directive = end > self.macros && self.code[end - 1].kind != tokens::Kind::Directive;
        if is_in_directive { self.macros..end } else { 0..count(&self.code[..self.macros]) }
    }

    /// A line comment, or one that is never closed, includes its end.
    pub fn comment_at(&self, offset: usize) -> Option<&Token<'a>> {
        let last = self.comments[..self.comments.partition_point(|comment| comment.start < offset)].last()?;
        let is_closed = last.text.starts_with("/*") && last.text.ends_with("*/");
        (offset < last.range().end + usize::from(!is_closed)).then_some(last)
    }

    pub fn declaration_of(&self, token: usize) -> Option<usize> {
        if let Meaning::Declared(declaration) = self.meanings[token] { Some(declaration) } else { None }
    }

    /// What all uses of one symbol have in common.
    pub fn symbol_of(&self, token: usize) -> Option<usize> {
        self.declaration_of(token).map(|declaration| self.declarations[declaration].first)
    }

    pub fn name(&self, declaration: usize) -> &'a str {
        self.code[self.declarations[declaration].name].text
    }

    pub fn generic(&self, ty: Type) -> Option<&Generic<'a>> {
        if let Type::Generic(at) = ty { self.generics.get(at) } else { None }
    }

    /// What a pointer points at; any other type as it is.
    pub fn pointee(&self, ty: Type) -> Type {
        self.generic(ty).filter(|generic| generic.name == "ptr").map_or(ty, |pointer| pointer.inner)
    }

    pub fn element(&self, ty: Type) -> Type {
        match self.pointee(ty) {
            Type::Numbers(scalar, 1, _) => Type::scalar(scalar),
            Type::Numbers(scalar, _, rows) => Type::Numbers(scalar, 1, rows),
            other => self.generic(other).map_or(Type::Unknown, |array| array.inner),
        }
    }

    /// The members of what a built-in function returns.
    pub fn results(&self, ty: Type) -> Option<[(&'static str, Type); 2]> {
        let &Generic { name, inner, .. } = self.generic(ty)?;
        Some(match name {
            "modf" => [("fract", inner), ("whole", inner)],
            "frexp" => [("fract", inner), ("exp", inner.of(Type::scalar(Scalar::I32)))],
            "atomicCompareExchangeWeak" => [("old_value", inner), ("exchanged", Type::BOOL)],
            _ => return None,
        })
    }

    pub fn type_name(&self, ty: Type) -> Option<String> {
        Some(match ty {
            Type::Unknown => return None,
            Type::Numbers(scalar, columns, rows) => self.syntax.numbers_name(scalar, columns, rows),
            Type::Struct(declaration) => self.name(declaration).into(),
            Type::Generic(at) => self.generics[at].written.clone(),
        })
    }

    /// Tokens on one line, without comments, and cut short if they are very many.
    pub fn written(&self, tokens: Range<usize>) -> String {
        const MAX_BYTES: usize = 400;
        let (mut text, mut end) = (String::new(), None);
        for token in &self.code[tokens] {
            if text.len() > MAX_BYTES {
                return text + " …";
            }
            if token.text == ")" && text.ends_with(',') {
                text.pop();
            } else if end.is_some_and(|end| end < token.start) && token.text != ")" && !text.ends_with('(') {
                text.push(' ');
            }
            text.push_str(token.text);
            end = Some(token.range().end);
        }
        text
    }
}

/// A backslash joins the next line to it.
fn end_of_directive(text: &str, start: usize) -> usize {
    let mut ends = text[start..].match_indices('\n').map(|(at, _)| start + at);
    ends.find(|&end| !text[..end].trim_end_matches('\r').ends_with('\\')).unwrap_or(text.len())
}
