//! Valid WGSL that naga's parser refuses, rewritten as WGSL that it reads.
//!
//! One walk over the tokens follows scopes and evaluates constants. It passes over whatever it does not understand.

mod edits;
mod expression;
mod names;

use std::collections::HashSet;
use std::ops::Range;

use self::edits::Edit;
pub use self::edits::Edited;
use self::names::{Meaning, Names, RENAMED};
use super::constant::Shape;
use super::swizzles::{Patterns, Swizzle};
use crate::shader::tokens::{Kind, Token, tokens};

/// What `requires` and `enable` may name that naga has under no name, or that the mends provide.
const PROVIDED: [&str; 7] = [
    "subgroups",
    "subgroup_id",
    "subgroup_uniformity",
    "swizzle_assignment",
    "texture_and_sampler_let",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
];

pub struct Mended {
    pub edited: Edited,
    pub assigned: Patterns,
    /// Accessors such as `.rgb` that were left alone because some struct has a member of that name.
    pub doubtful: Vec<Range<usize>>,
}

/// `swizzles` are doubtful accessors that have proved to be swizzles.
pub fn mend(text: &str, swizzles: &HashSet<Range<usize>>) -> Mended {
    let tokens: Vec<_> = tokens(text).filter(|token| !token.is_comment()).collect();
    let mut walker = Walker {
        names: Names::at_module_scope(&tokens),
        tokens,
        at: 0,
        depth: 0,
        edits: Vec::new(),
        assigned: Patterns::new(),
        doubtful: Vec::new(),
        swizzles,
    };
    walker.walk();
    Mended { edited: Edited::new(text, walker.edits), assigned: walker.assigned, doubtful: walker.doubtful }
}

struct Walker<'a> {
    tokens: Vec<Token<'a>>,
    /// The next token's index.
    at: usize,
    /// Of the walk's recursion.
    depth: usize,
    names: Names<'a>,
    edits: Vec<Edit>,
    assigned: Patterns,
    doubtful: Vec<Range<usize>>,
    swizzles: &'a HashSet<Range<usize>>,
}

impl<'a> Walker<'a> {
    fn walk(&mut self) {
        // A function's parameters come into scope with its body, and a `for` has one scope with its body.
        let (mut parameters, mut in_signature, mut in_for) = (Vec::new(), false, false);
        // The depths of the open `continuing` blocks.
        let mut continuing = Vec::new();
        while let Some(token) = self.tokens.get(self.at).cloned() {
            let start = self.at;
            self.at += 1;
            match token.text {
                "{" => {
                    if !std::mem::take(&mut in_for) {
                        self.names.open_scope();
                    }
                    parameters.drain(..).for_each(|(name, meaning)| self.names.declare(name, meaning));
                    in_signature = false;
                }
                "}" => {
                    continuing.pop_if(|depth| *depth == self.names.depth());
                    self.names.close_scope();
                }
                "continuing" => continuing.push(self.names.depth() + 1),
                "fn" => (self.at, in_signature) = (self.at + 2, true),
                "for" => {
                    self.names.open_scope();
                    (self.at, in_for) = (self.at + 1, true);
                }
                "const" | "let" | "var" | "override" | "alias" => {
                    let (name, mut meaning) = self.declaration(token.text);
                    // naga gives `continuing` no scope of its own.
                    if continuing.last() == Some(&self.names.depth())
                        && self.names.is_declared(name)
                        && let Some(declared) = self.tokens[start..self.at].iter().find(|token| token.text == name)
                    {
                        self.edits.push((declared.range(), format!("{name}{RENAMED}")));
                        meaning = Meaning::Renamed;
                    }
                    self.names.declare(name, meaning);
                }
                "requires" | "enable" => self.extensions(start),
                "@" => self.attribute(start),
                "if" | "return" | "while" | "switch" | "case" | "const_assert" => {}
                name if in_signature && token.kind == Kind::Word && self.eat(":") => {
                    parameters.push((name, self.expression().of_variable()));
                }
                "-" if self.eat(">") => {}
                text if token.kind != Kind::Symbol || "(*&-!~".contains(text) => {
                    self.at = start;
                    if let Meaning::Swizzle(swizzle) = self.expression() {
                        self.assign_to(swizzle);
                    }
                    self.at = self.at.max(start + 1);
                }
                _ => {}
            }
        }
    }

    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.at + ahead).map_or("", |token| token.text)
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek(0) == text;
        self.at += usize::from(is_next);
        is_next
    }

    fn word(&mut self) -> Option<&'a str> {
        let word = self.tokens.get(self.at).filter(|token| token.kind == Kind::Word)?.text;
        self.at += 1;
        Some(word)
    }

    /// From the token with this index to the last one read.
    fn bytes_since(&self, start: usize) -> Range<usize> {
        self.tokens[start].start..self.tokens[self.at - 1].range().end
    }

    /// What follows the keyword.
    fn declaration(&mut self, keyword: &str) -> (&'a str, Meaning) {
        if keyword == "var" && self.eat("<") {
            self.list(">");
        }
        let name = self.word().unwrap_or_default();
        let ty = self.eat(":").then(|| self.expression_in(true));
        if !self.eat("=") {
            return (name, ty.unwrap_or_default().of_variable());
        }
        let (start, edits) = (self.at, self.edits.len());
        let meaning = match (keyword, ty, self.expression()) {
            ("const", None, Meaning::Constant(value)) => {
                // naga cannot hold such a constant, and each use of it is written out.
                if matches!(value.shape(), Some(Shape::ResultOf(_))) {
                    self.edits.truncate(edits);
                    self.edits.push((self.bytes_since(start), "0".into()));
                }
                Meaning::Constant(value)
            }
            ("const", Some(Meaning::Type(ty)), Meaning::Constant(value)) => value.convert_to_type(&ty).into(),
            ("alias", _, ty @ Meaning::Type(_)) => ty,
            (.., other) => other.of_variable(),
        };
        (name, meaning)
    }

    fn extensions(&mut self, start: usize) {
        let mut names = Vec::new();
        while let Some(name) = self.word() {
            names.push(name);
            if !self.eat(",") {
                break;
            }
        }
        if names.iter().any(|name| PROVIDED.contains(name)) && self.eat(";") {
            let keyword = self.tokens[start].text;
            let kept = names.iter().filter(|name| !PROVIDED.contains(name)).map(|name| format!("{keyword} {name};"));
            self.edits.push((self.bytes_since(start), kept.collect()));
        }
    }

    /// naga takes `@diagnostic` only before a function, and has no warning for it to filter.
    fn attribute(&mut self, start: usize) {
        let (name, edits) = (self.word(), self.edits.len());
        if self.eat("(") && self.list(")").is_some() && name == Some("diagnostic") {
            self.edits.truncate(edits);
            self.edits.push((self.bytes_since(start), " ".into()));
        }
    }

    /// If an assignment follows, leaves naga a target of one component: see [`super::swizzles`].
    fn assign_to(&mut self, Swizzle { accessors, pattern, index }: Swizzle) {
        let follows = |ahead| "+-*/%&|^<>".contains(self.peek(ahead));
        let is_assigned = matches!((self.peek(0), self.peek(1)), ("+", "+") | ("-", "-"))
            || (0..3).any(|length| (0..length).all(follows) && self.peek(length) == "=");
        let is_repeated = (1..pattern.len()).any(|at| pattern[..at].contains(&pattern[at]));
        if !is_assigned || is_repeated {
            return;
        }
        self.edits.extend(accessors[1..].iter().map(|bytes| (bytes.clone(), String::new())));
        let first = accessors[0].clone();
        if let Some((open, close)) = index {
            let table = pattern.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
            self.edits.extend([(first, String::new()), (open, format!("[array({table})[")), (close, "]]".into())]);
            return;
        }
        // naga checks that the vector has the last component.
        let last = pattern.iter().copied().max().unwrap_or_default();
        self.edits.push((first.clone(), format!(".{}", &"xyzw"[last..=last])));
        if pattern.len() > 1 {
            self.assigned.insert(first.end, pattern);
        }
    }
}
