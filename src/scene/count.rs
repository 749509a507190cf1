//! Counts and sizes: arithmetic over fields, constants, the screen and other resources.

use std::iter::Peekable;

use glam::DVec3;

use crate::diagnostic::Diagnostic;
use crate::params::{Fields, Inputs};
use crate::shader::tokens::{Kind, Token, tokens};

/// Also bounds how deep the parser recurses.
const MAX_FORMULA_BYTES: usize = 400;
pub const FUNCTIONS: [&str; 5] = ["min", "max", "ceil", "floor", "sqrt"];

#[derive(Clone, Debug)]
pub struct Count {
    term: Term,
    /// How many numbers it gives: 1, 2 or 3.
    pub parts: usize,
}

#[derive(Clone, Debug)]
enum Term {
    Constant(DVec3),
    Screen,
    Field(usize),
    /// The size of an earlier resource.
    Resource(usize),
    Component(Box<Count>, usize),
    Tuple(Vec<Count>),
    Unary(fn(f64) -> f64, Box<Count>),
    Binary(fn(f64, f64) -> f64, Box<[Count; 2]>),
}

/// What a count is evaluated against.
pub struct Scope<'a> {
    pub fields: &'a Fields,
    pub inputs: &'a Inputs<'a>,
    /// The sizes of the resources so far.
    pub sizes: &'a [[u32; 3]],
}

impl Count {
    pub fn number(value: f64) -> Self {
        Self { term: Term::Constant(DVec3::splat(value)), parts: 1 }
    }

    pub fn pixels(width: u32, height: u32) -> Self {
        Self { term: Term::Constant(DVec3::new(width.into(), height.into(), 1.0)), parts: 2 }
    }

    pub fn screen() -> Self {
        Self { term: Term::Screen, parts: 2 }
    }

    pub fn field(index: usize, parts: usize) -> Self {
        Self { term: Term::Field(index), parts }
    }

    pub fn resource(index: usize, parts: usize) -> Self {
        Self { term: Term::Resource(index), parts }
    }

    /// `lookup` gives the meaning of a name.
    pub fn parse(formula: &[String], lookup: &dyn Fn(&str) -> Result<Self, Diagnostic>) -> Result<Self, Diagnostic> {
        let parse_part = |text: &String| {
            if text.len() > MAX_FORMULA_BYTES {
                return Err(Diagnostic::error(format!("a formula is limited to {MAX_FORMULA_BYTES} bytes")));
            }
            let mut parser = Parser { tokens: tokens(text).peekable(), lookup };
            let count = parser.sum()?;
            parser
                .tokens
                .next()
                .map_or(Ok(count), |extra| Err(Diagnostic::error(format!("unexpected `{}`", extra.text))))
        };
        let mut parts = formula.iter().take(4).map(parse_part).collect::<Result<Vec<_>, _>>()?;
        match parts.len() {
            1 => Ok(parts.remove(0)),
            2 | 3 if parts.iter().all(|part| part.parts == 1) => {
                Ok(Self { parts: parts.len(), term: Term::Tuple(parts) })
            }
            _ => Err(Diagnostic::error("a size has one, two or three single numbers")),
        }
    }

    /// A single number repeated along each axis: a square or a cube.
    pub fn spread(self, parts: usize) -> Self {
        if self.parts == 1 { Self { term: Term::Tuple(vec![self; parts]), parts } } else { self }
    }

    pub fn value(&self, scope: &Scope) -> f64 {
        self.evaluate(scope).x
    }

    /// Whole numbers, rounded up, with 1 for each axis that it does not have.
    pub fn size(&self, scope: &Scope) -> [u32; 3] {
        let value = self.evaluate(scope);
        // An f32 field leaves a trace on a product that is meant to be whole, such as 0.1 * 100.
        let round_up = |number: f64| (number - (number * 2e-7).min(0.25)).ceil() as u32;
        std::array::from_fn(|axis| if axis < self.parts { round_up(value[axis]) } else { 1 })
    }

    /// Adds the fields that it reads.
    pub fn fields(&self, found: &mut Vec<usize>) {
        match &self.term {
            Term::Field(index) => found.push(*index),
            Term::Component(inner, _) | Term::Unary(_, inner) => inner.fields(found),
            Term::Tuple(parts) => parts.iter().for_each(|part| part.fields(found)),
            Term::Binary(_, pair) => pair.iter().for_each(|part| part.fields(found)),
            Term::Constant(_) | Term::Screen | Term::Resource(_) => {}
        }
    }

    /// A single number fills all three lanes, so that it combines with any size.
    fn evaluate(&self, scope: &Scope) -> DVec3 {
        let lanes =
            |lane: &dyn Fn(usize) -> f64| DVec3::from_array(std::array::from_fn(|axis| lane(axis.min(self.parts - 1))));
        match &self.term {
            Term::Constant(value) => *value,
            Term::Screen => lanes(&|axis| scope.inputs.size[axis].into()),
            Term::Field(index) => {
                let value = scope.fields.all[*index].live_value(scope.inputs);
                lanes(&|axis| value[axis])
            }
            Term::Resource(index) => lanes(&|axis| scope.sizes[*index][axis].into()),
            Term::Component(inner, axis) => DVec3::splat(inner.evaluate(scope)[*axis]),
            Term::Tuple(parts) => lanes(&|axis| parts[axis].value(scope)),
            Term::Unary(function, inner) => inner.evaluate(scope).map(function),
            Term::Binary(function, pair) => {
                let (left, right) = (pair[0].evaluate(scope), pair[1].evaluate(scope));
                lanes(&|axis| function(left[axis], right[axis]))
            }
        }
    }

    fn unary(function: fn(f64) -> f64, inner: Self) -> Self {
        Self { parts: inner.parts, term: Term::Unary(function, Box::new(inner)) }
    }

    fn binary(function: fn(f64, f64) -> f64, left: Self, right: Self) -> Self {
        Self { parts: left.parts.max(right.parts), term: Term::Binary(function, Box::new([left, right])) }
    }
}

struct Parser<'a, Tokens: Iterator> {
    tokens: Peekable<Tokens>,
    lookup: &'a dyn Fn(&str) -> Result<Count, Diagnostic>,
}

type Operator = (&'static str, fn(f64, f64) -> f64);

impl<'a, Tokens: Iterator<Item = Token<'a>>> Parser<'_, Tokens> {
    fn sum(&mut self) -> Result<Count, Diagnostic> {
        self.chain(&[("+", |a, b| a + b), ("-", |a, b| a - b)], Self::product)
    }

    fn product(&mut self) -> Result<Count, Diagnostic> {
        self.chain(&[("*", |a, b| a * b), ("/", |a, b| a / b)], Self::atom)
    }

    fn chain(
        &mut self,
        operators: &[Operator],
        operand: fn(&mut Self) -> Result<Count, Diagnostic>,
    ) -> Result<Count, Diagnostic> {
        let mut left = operand(self)?;
        while let Some((_, function)) = operators.iter().find(|(symbol, _)| self.eat(symbol)) {
            left = Count::binary(*function, left, operand(self)?);
        }
        Ok(left)
    }

    fn atom(&mut self) -> Result<Count, Diagnostic> {
        let token = self.tokens.next().ok_or_else(|| Diagnostic::error("the formula ends too early"))?;
        match (token.kind, token.text) {
            (Kind::Number, text) => {
                crate::shader::hints::parse_number(text).map(Count::number).map_err(Diagnostic::error)
            }
            (_, "-") => Ok(Count::unary(|x| -x, self.atom()?)),
            (_, "(") => self.sum_until(")"),
            (Kind::Word, name) if self.eat("(") => self.call(name),
            (Kind::Word, name) => self.path(name),
            (_, other) => Err(Diagnostic::error(format!("unexpected `{other}`"))),
        }
    }

    fn call(&mut self, name: &str) -> Result<Count, Diagnostic> {
        Ok(match name {
            "min" => Count::binary(f64::min, self.sum_until(",")?, self.sum_until(")")?),
            "max" => Count::binary(f64::max, self.sum_until(",")?, self.sum_until(")")?),
            "ceil" => Count::unary(f64::ceil, self.sum_until(")")?),
            "floor" => Count::unary(f64::floor, self.sum_until(")")?),
            "sqrt" => Count::unary(f64::sqrt, self.sum_until(")")?),
            _ => {
                let problem = Diagnostic::error(format!("there is no function `{name}`"));
                return Err(problem.suggest(name, FUNCTIONS));
            }
        })
    }

    fn path(&mut self, first: &str) -> Result<Count, Diagnostic> {
        let mut path = first.to_owned();
        while let Some(token) = self.tokens.next_if(|token| path.ends_with(['.', '[']) || ".[]".contains(token.text)) {
            path.push_str(token.text);
        }
        (self.lookup)(&path).or_else(|problem| {
            let component = path.rsplit_once('.').and_then(|(whole, axis)| {
                let (whole, axis) =
                    ((self.lookup)(whole).ok()?, ["x", "y", "z"].iter().position(|name| *name == axis)?);
                (axis < whole.parts).then(|| Count { term: Term::Component(Box::new(whole), axis), parts: 1 })
            });
            component.ok_or(problem)
        })
    }

    fn sum_until(&mut self, closing: &str) -> Result<Count, Diagnostic> {
        let count = self.sum()?;
        if self.eat(closing) { Ok(count) } else { Err(Diagnostic::error(format!("expected `{closing}`"))) }
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.tokens.next_if(|token| token.text == symbol).is_some()
    }
}
