//! Counts and sizes: arithmetic over fields, constants, the screen and other resources.

use std::iter::Peekable;

use glam::DVec3;

use crate::diagnostic::Diagnostic;
use crate::params::{Fields, Inputs};
use crate::shader::tokens::{Kind, Token, tokens};

/// Also bounds how deep the parser recurses.
const MAX_FORMULA_BYTES: usize = 400;
pub const FUNCTIONS: [&str; 7] = ["min", "max", "ceil", "floor", "sqrt", "pow", "log2"];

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
    Turn,
    Field(usize),
    /// The size of an earlier resource.
    Resource(usize),
    /// The same, where the third number counts layers.
    Layered(usize),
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
    /// Of the innermost `Repeat`.
    pub turn: u32,
}

impl<'a> Scope<'a> {
    pub fn new(fields: &'a Fields, inputs: &'a Inputs<'a>, sizes: &'a [[u32; 3]]) -> Self {
        Self { fields, inputs, sizes, turn: 0 }
    }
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

    pub fn layered(index: usize) -> Self {
        Self { term: Term::Layered(index), parts: 3 }
    }

    pub fn turn() -> Self {
        Self { term: Term::Turn, parts: 1 }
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
            2 | 3 if parts.iter().all(|part| part.parts == 1) => Ok(Self::tuple(parts)),
            _ => Err(Diagnostic::error("a size has one, two or three single numbers")),
        }
    }

    /// A single number repeated along each axis: a square or a cube.
    pub fn spread(self, parts: usize) -> Self {
        if self.parts == 1 { Self { term: Term::Tuple(vec![self; parts]), parts } } else { self }
    }

    /// Its first two numbers, and then the layers: six for each cube.
    pub fn with_layers(self, layers: Self, is_cube: bool) -> Self {
        let layers = if is_cube { Self::unary(|cubes| 6.0 * cubes.ceil().max(1.0), layers) } else { layers };
        Self::tuple(vec![self.clone().component(0), self.component(1), layers])
    }

    /// Its value, if nothing can change that.
    pub fn constant(&self) -> Option<f64> {
        match &self.term {
            Term::Constant(value) => Some(value.x),
            Term::Unary(function, inner) => inner.constant().map(function),
            Term::Binary(function, pair) => Some(function(pair[0].constant()?, pair[1].constant()?)),
            _ => None,
        }
    }

    pub fn follows_turn(&self) -> bool {
        matches!(self.term, Term::Turn) || self.operands().iter().any(Self::follows_turn)
    }

    /// `resources` says the same of the earlier resources' sizes.
    pub fn follows_screen(&self, resources: &[bool]) -> bool {
        match self.term {
            Term::Screen => true,
            Term::Resource(index) | Term::Layered(index) => resources[index],
            _ => self.operands().iter().any(|operand| operand.follows_screen(resources)),
        }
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
        if let Term::Field(index) = self.term {
            found.push(index);
        }
        self.operands().iter().for_each(|operand| operand.fields(found));
    }

    fn operands(&self) -> &[Self] {
        match &self.term {
            Term::Component(inner, _) | Term::Unary(_, inner) => std::slice::from_ref(inner),
            Term::Tuple(parts) => parts,
            Term::Binary(_, pair) => &pair[..],
            _ => &[],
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
            Term::Turn => DVec3::splat(scope.turn.into()),
            Term::Resource(index) | Term::Layered(index) => lanes(&|axis| scope.sizes[*index][axis].into()),
            Term::Component(inner, axis) => DVec3::splat(inner.evaluate(scope)[*axis]),
            Term::Tuple(parts) => lanes(&|axis| parts[axis].value(scope)),
            Term::Unary(function, inner) => inner.evaluate(scope).map(function),
            Term::Binary(function, pair) => {
                let (left, right) = (pair[0].evaluate(scope), pair[1].evaluate(scope));
                lanes(&|axis| function(left[axis], right[axis]))
            }
        }
    }

    fn component(self, axis: usize) -> Self {
        Self { term: Term::Component(Box::new(self), axis), parts: 1 }
    }

    fn tuple(parts: Vec<Self>) -> Self {
        Self { parts: parts.len(), term: Term::Tuple(parts) }
    }

    /// The size of a mip level of a texture of this size.
    fn level(self, level: Self) -> Self {
        let shrinks_depth = f64::from(!matches!(self.term, Term::Layered(_)));
        let axes = Self { term: Term::Constant(DVec3::new(1.0, 1.0, shrinks_depth)), parts: self.parts };
        let levels = Self::binary(|axis, level| axis * level.ceil(), axes, level);
        Self::binary(|side, level| (side / level.exp2()).floor().max(1.0), self, levels)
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
        self.chain(&[("*", |a, b| a * b), ("/", |a, b| a / b), ("%", f64::rem_euclid)], Self::atom)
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
            "pow" => Count::binary(f64::powf, self.sum_until(",")?, self.sum_until(")")?),
            "log2" => Count::unary(f64::log2, self.sum_until(")")?),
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
        let (whole, last) = path.rsplit_once('.').unwrap_or_default();
        if matches!(last, "level" | "layer") && self.eat("(") {
            return self.part_of((self.lookup)(whole)?, last, true);
        }
        (self.lookup)(&path)
            .or_else(|problem| (self.lookup)(whole).ok().and_then(|whole| axis(whole, last)).ok_or(problem))
    }

    /// The size of a level or a layer, after the bracket that opens its number.
    fn part_of(&mut self, size: Count, kind: &str, is_first: bool) -> Result<Count, Diagnostic> {
        let number = self.sum_until(")")?;
        let part = match kind {
            "level" => size.level(number),
            _ => Count::tuple(vec![size.clone().component(0), size.component(1)]),
        };
        if !self.eat(".") {
            return Ok(part);
        }
        match self.tokens.next().map_or("", |token| token.text) {
            next @ ("level" | "layer") if next != kind && is_first && self.eat("(") => self.part_of(part, next, false),
            next => axis(part, next).ok_or_else(|| Diagnostic::error(format!("unexpected `.{next}`"))),
        }
    }

    fn sum_until(&mut self, closing: &str) -> Result<Count, Diagnostic> {
        let count = self.sum()?;
        if self.eat(closing) { Ok(count) } else { Err(Diagnostic::error(format!("expected `{closing}`"))) }
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.tokens.next_if(|token| token.text == symbol).is_some()
    }
}

fn axis(whole: Count, name: &str) -> Option<Count> {
    let axis = ["x", "y", "z"].iter().position(|axis| *axis == name)?;
    (axis < whole.parts).then(|| whole.component(axis))
}
