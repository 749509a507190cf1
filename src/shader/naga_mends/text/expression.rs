//! Reads an expression, and writes out the value of each constant part.

use naga::{BinaryOperator as Op, Literal, UnaryOperator};

use super::Walker;
use super::names::{Meaning, RENAMED, predeclared_type};
use crate::shader::naga_mends::constant::{self, Shape, Value};
use crate::shader::naga_mends::swizzles::{self, Swizzle};
use crate::shader::tokens::Kind;

/// `limits` bounds one expression, but not a chain of constants that are each declared after their use.
const MAX_DEPTH: usize = 4_000;

/// With how tightly each binds. One that starts another comes after it.
const OPERATORS: [(&str, Op, u8); 18] = [
    ("||", Op::LogicalOr, 1),
    ("&&", Op::LogicalAnd, 2),
    ("|", Op::InclusiveOr, 3),
    ("^", Op::ExclusiveOr, 4),
    ("&", Op::And, 5),
    ("<<", Op::ShiftLeft, 7),
    (">>", Op::ShiftRight, 7),
    ("==", Op::Equal, 6),
    ("!=", Op::NotEqual, 6),
    ("<=", Op::LessEqual, 6),
    (">=", Op::GreaterEqual, 6),
    ("<", Op::Less, 6),
    (">", Op::Greater, 6),
    ("+", Op::Add, 8),
    ("-", Op::Subtract, 8),
    ("*", Op::Multiply, 9),
    ("/", Op::Divide, 9),
    ("%", Op::Modulo, 9),
];

/// Where an expression starts: its first token, and the number of edits before it.
type Start = (usize, usize);

impl<'a> Walker<'a> {
    pub(super) fn expression(&mut self) -> Meaning {
        self.expression_in(false)
    }

    /// In a template, `>` ends it.
    pub(super) fn expression_in(&mut self, template: bool) -> Meaning {
        self.binary(0, template)
    }

    /// The items up to the closing bracket; none if that does not come.
    pub(super) fn list(&mut self, close: &str) -> Option<Vec<Meaning>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.expression_in(close == ">"));
            if !self.eat(",") && self.peek(0) != close {
                return None;
            }
        }
        Some(items)
    }

    fn binary(&mut self, looser: u8, in_template: bool) -> Meaning {
        let start = (self.at, self.edits.len());
        let mut left = self.unary();
        while let Some((text, op, binding)) = self.operator()
            && binding > looser
            && !(in_template && text.starts_with('>'))
        {
            // naga reads `a--b` as a decrement.
            if text == "-" && self.is_next("--") {
                self.edits.push((self.tokens[self.at].range(), "- ".into()));
            }
            self.at += text.len();
            let operands = left.constant().zip(self.binary(binding, in_template).constant());
            left = self.fold(start, operands.and_then(|(left, right)| constant::binary(op, &left, &right)).into());
        }
        left
    }

    /// Whether these symbols come next, with no space between them.
    fn is_next(&self, symbols: &str) -> bool {
        let next = self.tokens.get(self.at..self.at + symbols.len()).unwrap_or_default();
        let is_symbol = |at: usize| next[at].text == &symbols[at..=at] && next[at].start == next[0].start + at;
        !next.is_empty() && (0..symbols.len()).all(is_symbol)
    }

    fn operator(&self) -> Option<(&'static str, Op, u8)> {
        let found = OPERATORS.into_iter().find(|(text, ..)| self.is_next(text))?;
        let is_step = self.is_next("++") || (self.is_next("--") && matches!(self.peek(2), ";" | ")"));
        (!is_step && self.peek(found.0.len()) != "=").then_some(found)
    }

    fn unary(&mut self) -> Meaning {
        if self.depth == MAX_DEPTH {
            return Meaning::Unknown;
        }
        self.depth += 1;
        let start = (self.at, self.edits.len());
        let op = match self.peek(0) {
            "-" => Some(UnaryOperator::Negate),
            "!" => Some(UnaryOperator::LogicalNot),
            "~" => Some(UnaryOperator::BitwiseNot),
            _ => None,
        };
        let meaning = if op.is_some() || matches!(self.peek(0), "*" | "&") {
            if self.is_next("--") && !matches!(self.peek(2), ";" | ")") {
                self.edits.push((self.tokens[self.at].range(), "- ".into()));
            }
            self.at += 1;
            op.zip(self.unary().constant()).and_then(|(op, operand)| constant::unary(op, &operand)).into()
        } else {
            let primary = self.primary();
            self.accessors(start, primary)
        };
        self.depth -= 1;
        self.fold(start, meaning)
    }

    fn primary(&mut self) -> Meaning {
        if self.eat("(") {
            let inside = self.expression();
            return if self.eat(")") { inside } else { Meaning::Unknown };
        }
        if let Some(number) = self.tokens.get(self.at).filter(|token| token.kind == Kind::Number) {
            self.at += 1;
            return constant::parse_literal(number.text).map(Value::Scalar).into();
        }
        match self.word() {
            Some(truth @ ("true" | "false")) => Meaning::Constant(Value::Scalar(Literal::Bool(truth == "true"))),
            Some(name) => self.named(name).unwrap_or_default(),
            None => Meaning::Unknown,
        }
    }

    fn named(&mut self, name: &'a str) -> Option<Meaning> {
        let (start, declared) = (self.at - 1, self.look_up(name));
        if let Some(Meaning::Renamed) = declared {
            self.edits.push((self.bytes_since(start), format!("{name}{RENAMED}")));
        }
        let takes_template = ["vec", "mat", "array", "bitcast", "ptr", "atomic", "texture_", "binding_array"];
        let takes_template = declared.is_none() && takes_template.iter().any(|stem| name.starts_with(stem));
        let template = if takes_template && self.eat("<") { self.list(">")? } else { Vec::new() };
        let ty = match &declared {
            Some(Meaning::Type(ty)) => Some((ty.clone(), false)),
            Some(_) => None,
            None => predeclared_type(name, &template),
        };
        if !self.eat("(") {
            return declared.or(ty.filter(|(_, infers)| !infers).map(|(ty, _)| Meaning::Type(ty)));
        }
        let arguments = self.list(")")?;
        if let ("subgroupElect", None, []) = (name, &declared, &arguments[..]) {
            self.edits.push((self.bytes_since(start), "(subgroupExclusiveAdd(1u) == 0u)".into()));
        }
        // The 2D texture that stands in for an external one wants a level.
        if let ("textureLoad", [Meaning::ExternalTexture, _]) = (name, &arguments[..]) {
            let level = if self.tokens[self.at - 2].text == "," { "0)" } else { ", 0)" };
            self.edits.push((self.bytes_since(self.at - 1), level.into()));
        }
        let arguments = arguments.into_iter().map(Meaning::constant).collect::<Option<Vec<_>>>()?;
        let value = match (ty, &template[..], &arguments[..]) {
            (Some((ty, infers)), ..) => ty.construct(infers, &arguments),
            (_, [Meaning::Type(ty)], [value]) if name == "bitcast" => constant::bitcast(value, ty),
            (_, [], _) if declared.is_none() => constant::call(name, &arguments),
            _ => None,
        };
        Some(value.into())
    }

    fn accessors(&mut self, start: Start, mut base: Meaning) -> Meaning {
        while matches!(self.peek(0), "." | "[") {
            (base, self.at) = (self.fold(start, base), self.at + 1);
            base = if self.tokens[self.at - 1].text == "[" { self.element(base) } else { self.member(base) };
        }
        base
    }

    fn element(&mut self, base: Meaning) -> Meaning {
        let (open, index) = (self.bytes_since(self.at - 1), self.expression().constant());
        match (self.eat("]"), base, index) {
            (true, Meaning::Constant(value), Some(index)) => value.element(&index).into(),
            (true, Meaning::Swizzle(swizzle @ Swizzle { index: None, .. }), _) => {
                Meaning::Swizzle(Swizzle { index: Some((open, self.bytes_since(self.at - 1))), ..swizzle })
            }
            _ => Meaning::Unknown,
        }
    }

    fn member(&mut self, base: Meaning) -> Meaning {
        let Some(name) = self.word() else { return Meaning::Unknown };
        let bytes = self.bytes_since(self.at - 2);
        match (base, swizzles::pattern(name)) {
            (Meaning::Constant(value), pattern) => value.member(name).or_else(|| value.swizzle(&pattern?)).into(),
            (Meaning::Swizzle(outer), Some(pattern)) => {
                outer.then(bytes, &pattern).map_or(Meaning::Unknown, Meaning::Swizzle)
            }
            (_, Some(pattern)) if pattern.len() > 1 => {
                if self.names.members.contains(name) && !self.swizzles.contains(&bytes) {
                    self.doubtful.push(bytes);
                    return Meaning::Unknown;
                }
                Meaning::Swizzle(Swizzle { accessors: vec![bytes], pattern, index: None })
            }
            _ => Meaning::Unknown,
        }
    }

    /// Replaces what has been read since `start` by its value, and with it the edits inside.
    fn fold(&mut self, (start, edits): Start, meaning: Meaning) -> Meaning {
        if let Meaning::Constant(value) = &meaning
            && (self.at - start > 2 || matches!(value.shape(), Some(Shape::ResultOf(_))))
            && let Some(constructor) = value.constructor().filter(|name| !self.names.is_declared(name))
            && let Some(arguments) = value.written_arguments()
        {
            self.edits.truncate(edits);
            self.edits.push((self.bytes_since(start), format!(" {constructor}({arguments})")));
        }
        meaning
    }
}
