//! Expressions and types, which one grammar covers: a type stands for a value of it, and so for its constructor too.

use super::index::{Call, Meaning};
use super::types::{Generic, Scalar, Type};
use super::walk::Walk;
use super::{Syntax, built_ins};
use crate::analysis::Kind;
use crate::shader::tokens;

/// Deeper brackets are read as if they stood side by side, since this runs on the window's own stack.
pub const MAX_DEPTH: usize = 128;

/// How tightly each binds; the longer ones first. An assignment, with 0, ends an expression.
const OPERATORS: [(&str, u8); 29] = [
    ("<<=", 0),
    (">>=", 0),
    ("+=", 0),
    ("-=", 0),
    ("*=", 0),
    ("/=", 0),
    ("%=", 0),
    ("&=", 0),
    ("|=", 0),
    ("^=", 0),
    ("||", 1),
    ("&&", 1),
    ("==", 3),
    ("!=", 3),
    ("<=", 3),
    (">=", 3),
    ("<<", 4),
    (">>", 4),
    ("->", 0),
    ("|", 2),
    ("&", 2),
    ("^", 2),
    ("<", 3),
    (">", 3),
    ("+", 5),
    ("-", 5),
    ("*", 6),
    ("/", 6),
    ("%", 6),
];

impl<'a> Walk<'_, 'a> {
    pub fn expression(&mut self) -> Type {
        let mut ty = self.binary(1);
        while self.eat("?") {
            ty = self.binary(1);
            if self.eat(":") {
                self.binary(1);
            }
        }
        ty
    }

    fn binary(&mut self, loosest: u8) -> Type {
        let start = self.at;
        let mut left = self.unary();
        while let Some((operator, binding)) = self.operator().filter(|(_, own)| *own >= loosest && self.at > start) {
            self.at += operator.len();
            let right = self.binary(binding + 1);
            left = match binding {
                1 => Type::BOOL,
                3 if self.index.syntax == Syntax::Glsl => Type::BOOL,
                3 => left.joined(right).of(Type::BOOL),
                4 => left,
                _ if operator == "*" && self.index.syntax != Syntax::Hlsl => left.times(right),
                _ => left.joined(right),
            };
        }
        left
    }

    fn operator(&self) -> Option<(&'static str, u8)> {
        let first = *self.peek().as_bytes().first().filter(|first| b"<>+-*/%&|^=!".contains(first))?;
        let rest = &self.index.text[self.offset(self.at)..];
        let is_next = |operator: &str| {
            operator.as_bytes()[0] == first && rest.starts_with(operator) && self.at + operator.len() <= self.end
        };
        OPERATORS.into_iter().find(|(own, _)| is_next(own)).filter(|_| !(self.in_template && first == b'>'))
    }

    fn unary(&mut self) -> Type {
        let start = self.at;
        while matches!(self.peek(), "-" | "+" | "!" | "~" | "*" | "&") {
            self.at += 1;
        }
        let prefixes = start..self.at;
        let ty = self.operand();
        prefixes.rev().fold(ty, |ty, at| match self.text(at) {
            "*" => self.index.pointee(ty),
            "&" => self.around("ptr", ty, |inner| format!("ptr<…, {inner}>")),
            _ => ty,
        })
    }

    /// A name, a number or a bracket, with what follows it.
    pub fn operand(&mut self) -> Type {
        if self.depth >= MAX_DEPTH || self.at >= self.end {
            return Type::Unknown;
        }
        self.depth += 1;
        let start = self.at;
        let mut ty = match self.peek() {
            "(" => self.arguments(None).last().copied().unwrap_or_default(),
            "." => Type::Unknown,
            _ if self.is_name(start) => self.named_or_called(),
            number if self.index.code[start].kind == tokens::Kind::Number => {
                self.at += 1;
                Type::of_literal(number)
            }
            _ => {
                self.depth -= 1;
                return Type::Unknown;
            }
        };
        loop {
            if self.at > start {
                self.index.types[self.at - 1] = ty;
            }
            ty = match self.peek() {
                "[" => {
                    self.arguments(None);
                    self.index.element(ty)
                }
                "." => self.member(ty),
                _ => break,
            };
        }
        self.depth -= 1;
        ty
    }

    /// The name alone.
    pub fn named(&mut self) -> Type {
        let (at, name) = (self.at, self.peek());
        self.at += 1;
        let declaration = self.look_up(name);
        self.index.meanings[at] = declaration.map_or(Meaning::Undeclared, Meaning::Declared);
        match declaration {
            Some(declaration) => {
                self.read_ahead(declaration);
                self.index.declarations[declaration].ty
            }
            None if matches!(name, "true" | "false") => Type::BOOL,
            None => self.index.syntax.type_named(name).unwrap_or_default(),
        }
    }

    fn named_or_called(&mut self) -> Type {
        let (start, name) = (self.at, self.peek());
        let mut ty = self.named();
        let is_built_in = self.index.meanings[start] == Meaning::Undeclared;
        let is_wrapper =
            matches!(name, "array" | "ptr" | "atomic" | "binding_array" | "sampler" | "sampler_comparison")
                || name.starts_with("texture_");
        let is_open = matches!(ty, Type::Numbers(Scalar::AbstractInt | Scalar::AbstractFloat, ..));
        let is_generic = is_built_in && !self.index.syntax.is_like_c() && (is_wrapper || is_open || name == "bitcast");
        let has_template = is_generic && self.peek() == "<";
        if has_template || (is_generic && is_wrapper) {
            let inner = if has_template { self.template(name) } else { Type::Unknown };
            let written = is_wrapper.then(|| self.index.written(start..self.at));
            ty = match written {
                Some(written) => self.generic(name, inner, written),
                None if is_open => ty.of(inner),
                None => inner,
            };
        }
        if self.peek() != "(" {
            return ty;
        }
        let arguments = self.arguments(Some(start));
        let joined = || arguments.iter().copied().reduce(Type::joined).unwrap_or(ty);
        match name {
            _ if !is_built_in || has_template => ty,
            "array" => {
                let element = joined();
                self.around("array", element, |inner| format!("array<{inner}, {}>", arguments.len()))
            }
            _ if is_open => ty.joined(ty.of(joined())),
            _ if ty != Type::Unknown => ty,
            _ => self.result_of(name, &arguments),
        }
    }

    /// From the `<` on. Returns the type inside.
    fn template(&mut self, name: &str) -> Type {
        let was_in_template = std::mem::replace(&mut self.in_template, true);
        let mut parts = Vec::new();
        self.at += 1;
        loop {
            let word = self.peek();
            let ty = self.binary(2);
            parts.push(match () {
                () if !name.starts_with("texture_storage") => ty,
                () if word.ends_with("uint") => Type::scalar(Scalar::U32),
                () if word.ends_with("sint") => Type::scalar(Scalar::I32),
                () => Type::scalar(Scalar::F32),
            });
            if !self.eat(",") {
                break;
            }
        }
        self.eat(">");
        self.in_template = was_in_template;
        parts.get(usize::from(name == "ptr")).copied().unwrap_or_default()
    }

    /// From any opening bracket to its partner, or to where the statement evidently ends.
    pub fn arguments(&mut self, callee: Option<usize>) -> Vec<Type> {
        let was_in_template = std::mem::replace(&mut self.in_template, false);
        let (is_list, start) = (self.peek() == "{", self.offset(self.at) + 1);
        let (mut arguments, mut lists) = (vec![(start, Type::Unknown)], 0);
        self.at += 1;
        let end = loop {
            let (at, next) = (self.at, self.peek());
            match next {
                "{" | "}" if is_list && (next == "{" || lists > 0) => lists += if next == "{" { 1 } else { -1 },
                ")" | "]" => break self.offset(at),
                "}" if is_list => break self.offset(at),
                "" | ";" | "{" | "}" | "@" => break self.offset(at),
                _ if self.is_keyword(next) => break self.offset(at),
                "," => arguments.push((self.offset(at) + 1, Type::Unknown)),
                _ => {
                    let ty = self.expression();
                    if let Some(last) = arguments.last_mut().filter(|last| last.1 == Type::Unknown) {
                        last.1 = ty;
                    }
                }
            }
            self.at = self.at.max(at + 1);
        };
        let is_empty = self.at > 0 && matches!(self.text(self.at - 1), "(" | ",");
        self.at += usize::from(matches!(self.peek(), ")" | "]") || (is_list && self.peek() == "}"));
        self.in_template = was_in_template;
        let types = arguments[..arguments.len() - usize::from(is_empty)].iter().map(|(_, ty)| *ty).collect();
        self.index.calls.extend(callee.map(|name| Call { name, inside: start..end, arguments }));
        types
    }

    /// From the `.` on.
    fn member(&mut self, of: Type) -> Type {
        self.at += 1;
        let (at, name, of) = (self.at, self.peek(), self.index.pointee(of));
        let declared = if let Type::Struct(structure) = of {
            self.read_ahead(structure);
            self.index.members.get(&(structure, name)).copied()
        } else {
            None
        };
        let ty = declared.map(|member| self.index.declarations[member].ty).or_else(|| of.swizzled(name));
        let ty = ty.or_else(|| Some(self.index.results(of)?.into_iter().find(|(own, _)| *own == name)?.1));
        // A `.` that ends its line may be all that has been typed.
        if !self.is_name(at) || (ty.is_none() && of != Type::Unknown && self.starts_line(at)) {
            return Type::Unknown;
        }
        self.at += 1;
        self.index.meanings[at] = declared.map_or(Meaning::Component, Meaning::Declared);
        ty.unwrap_or_default()
    }

    fn generic(&mut self, name: &'a str, inner: Type, written: String) -> Type {
        self.index.generics.push(Generic { name, inner, written });
        Type::Generic(self.index.generics.len() - 1)
    }

    /// A type that is written nowhere, and is named after the one inside it.
    pub fn around(&mut self, name: &'a str, inner: Type, write: impl FnOnce(&str) -> String) -> Type {
        let inside = self.index.type_name(inner.concrete()).filter(|inside| inside.len() < 100);
        self.generic(name, inner, write(inside.as_deref().unwrap_or("…")))
    }

    fn result_of(&mut self, name: &'a str, arguments: &[Type]) -> Type {
        let function = built_ins::named(name, self.index.syntax).find(|own| own.kind == Kind::Function);
        let ty = function.map_or(Type::Unknown, |function| function.result(self.index, arguments));
        match name {
            "modf" | "frexp" | "atomicCompareExchangeWeak" if !self.index.syntax.is_like_c() => {
                self.around(name, ty, |inner| format!("{name}_result<{inner}>"))
            }
            _ => ty,
        }
    }
}
