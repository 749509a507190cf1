//! What each name in scope stands for.

use std::collections::{HashMap, HashSet};

use naga::{Literal, Scalar};

use super::Walker;
use crate::shader::items::name_after;
use crate::shader::naga_mends::constant::{Shape, Value, integer};
use crate::shader::naga_mends::swizzles::Swizzle;
use crate::shader::tokens::Token;

pub const RENAMED: &str = "_continuing";

#[derive(Clone, Default)]
pub enum Meaning {
    Constant(Value),
    Type(Value),
    /// The type `texture_external`, or something of that type.
    ExternalTexture,
    Swizzle(Swizzle),
    /// A variable that has been given [`RENAMED`] after its name.
    Renamed,
    #[default]
    Unknown,
}

impl From<Option<Value>> for Meaning {
    fn from(value: Option<Value>) -> Self {
        value.map_or(Self::Unknown, Self::Constant)
    }
}

impl Meaning {
    pub fn constant(self) -> Option<Value> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    /// What is known of a variable with this type or value.
    pub fn of_variable(self) -> Self {
        if matches!(self, Self::ExternalTexture) { self } else { Self::Unknown }
    }
}

#[derive(Default)]
pub struct Names<'a> {
    /// The index of the keyword that declares each. They may be used before that.
    module_scope: HashMap<&'a str, usize>,
    evaluated: HashMap<&'a str, Meaning>,
    /// Innermost last.
    locals: HashMap<&'a str, Vec<Meaning>>,
    scopes: Vec<Vec<&'a str>>,
    /// Of all structs.
    pub members: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn at_module_scope(tokens: &[Token<'a>]) -> Self {
        let (mut names, mut depth, mut in_struct) = (Self::default(), 0, false);
        for (index, [token, next]) in tokens.array_windows().enumerate() {
            match token.text {
                "{" => depth += 1,
                "}" => (depth, in_struct) = (depth - 1, false),
                "const" | "var" | "override" | "alias" | "struct" | "fn" if depth == 0 => {
                    in_struct = token.text == "struct";
                    names.module_scope.extend(name_after(tokens, index).map(|name| (tokens[name].text, index)));
                }
                name if in_struct && next.text == ":" => drop(names.members.insert(name)),
                _ => {}
            }
        }
        names
    }

    pub fn open_scope(&mut self) {
        self.scopes.push(Vec::new());
    }

    pub fn close_scope(&mut self) {
        for name in self.scopes.pop().unwrap_or_default() {
            self.locals.entry(name).or_default().pop();
        }
    }

    pub fn declare(&mut self, name: &'a str, meaning: Meaning) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.push(name);
            self.locals.entry(name).or_default().push(meaning);
        }
    }

    pub fn depth(&self) -> usize {
        self.scopes.len()
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.module_scope.contains_key(name) || self.locals.get(name).is_some_and(|all| !all.is_empty())
    }
}

impl<'a> Walker<'a> {
    /// None for a name that the shader does not declare.
    pub(super) fn look_up(&mut self, name: &'a str) -> Option<Meaning> {
        let Names { locals, evaluated, .. } = &self.names;
        if let Some(known) = locals.get(name).and_then(|all| all.last()).or(evaluated.get(name)) {
            return Some(known.clone());
        }
        if name == "texture_external" {
            return Some(Meaning::ExternalTexture);
        }
        let keyword = *self.names.module_scope.get(name)?;
        // A declaration that leads back to itself finds this.
        self.names.evaluated.insert(name, Meaning::Unknown);
        let (at, edits, locals) = (self.at, self.edits.len(), std::mem::take(&mut self.names.locals));
        self.at = keyword + 1;
        let meaning = match self.tokens[keyword].text {
            "fn" => Meaning::Unknown,
            "struct" => self.structure().map_or(Meaning::Unknown, Meaning::Type),
            keyword => self.declaration(keyword).1,
        };
        (self.at, self.names.locals) = (at, locals);
        self.edits.truncate(edits);
        self.names.evaluated.insert(name, meaning.clone());
        Some(meaning)
    }

    fn structure(&mut self) -> Option<Value> {
        self.at += 2;
        let (mut names, mut types) = (Vec::new(), Vec::new());
        while !self.eat("}") {
            while self.eat("@") {
                self.attribute(self.at - 1);
            }
            names.push(self.word()?.to_owned());
            let Meaning::Type(ty) = self.eat(":").then(|| self.expression_in(true))? else { return None };
            types.push(Some(ty));
            self.eat(",");
        }
        Value::composite(Shape::Struct(names.into()), types)
    }
}

/// A predeclared type with the arguments of its template, and whether it leaves its numbers' type to be inferred.
pub fn predeclared_type(name: &str, template: &[Meaning]) -> Option<(Value, bool)> {
    let zero = |scalar| Literal::zero(scalar).map(Value::Scalar);
    let size = |digit: u8| matches!(digit, b'2'..=b'4').then(|| usize::from(digit - b'0'));
    let (columns, rows, suffix) = match (name.as_bytes(), template) {
        (b"array", [Meaning::Type(element), Meaning::Constant(count)]) => {
            let count = usize::try_from(integer(count.literal()?)?).ok()?;
            return Some((element.repeated(Shape::Array, count)?, false));
        }
        ([b'v', b'e', b'c', rows, suffix @ ..], _) => (None, Some(size(*rows)?), suffix),
        ([b'm', b'a', b't', columns, b'x', rows, suffix @ ..], _) => {
            (Some(size(*columns)?), Some(size(*rows)?), suffix)
        }
        (b"f32" | b"i32" | b"u32", []) => (None, None, &name.as_bytes()[..1]),
        (b"f16", []) => (None, None, &b"h"[..]),
        (b"bool", []) => return Some((zero(Scalar::BOOL)?, false)),
        _ => return None,
    };
    let mut ty = match (suffix, template) {
        (b"f", []) => zero(Scalar::F32)?,
        (b"h", []) => zero(Scalar::F16)?,
        (b"i", []) if columns.is_none() => zero(Scalar::I32)?,
        (b"u", []) if columns.is_none() => zero(Scalar::U32)?,
        (b"", []) if columns.is_none() => Value::Scalar(Literal::AbstractInt(0)),
        (b"", []) => Value::Scalar(Literal::AbstractFloat(0.0)),
        (b"", [Meaning::Type(scalar @ Value::Scalar(_))]) => scalar.clone(),
        _ => return None,
    };
    for (shape, count) in [(Shape::Vector, rows), (Shape::Matrix, columns)] {
        if let Some(count) = count {
            ty = ty.repeated(shape, count)?;
        }
    }
    Some((ty, suffix.is_empty() && template.is_empty()))
}
