//! Expressions and literals.

use naga::{BinaryOperator, Literal, UnaryOperator};

use super::Parser;
use super::tree::{Expression, ExpressionKind as Kind, OPERATORS, Sizes};
use crate::shader::glsl::lexer::{Token, whole_number};
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::types::NO_DOUBLES;
use crate::shader::limits::MAX_OPERATORS;

/// Between `||` and `&&`.
const EITHER_BINDS: u8 = 2;

fn operator(symbol: &str) -> Option<(BinaryOperator, u8)> {
    OPERATORS.iter().find(|(own, ..)| *own == symbol).map(|&(_, operator, binds)| (operator, binds))
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Outcome<Expression> {
        let start = self.at;
        Ok(match <[_; 1]>::try_from(self.separated(Self::assignment)?) {
            Ok([only]) => only,
            Err(several) => self.made(start, Kind::Sequence(several)),
        })
    }

    pub(super) fn initializer(&mut self) -> Outcome<Expression> {
        let start = self.at;
        if !self.take("{") {
            return self.assignment();
        }
        let parts = self.separated(Self::initializer)?;
        self.expect("}")?;
        Ok(self.made(start, Kind::List(parts)))
    }

    pub(super) fn sizes(&mut self) -> Outcome<Sizes> {
        let mut sizes = Vec::new();
        while self.peek().is("[") {
            self.take_operator()?;
            sizes.push(if self.peek().is("]") { None } else { Some(self.assignment()?) });
            self.expect("]")?;
        }
        Ok(sizes)
    }

    /// One or more, with commas between. Only the longest counts toward the limit on operators.
    fn separated(&mut self, read: fn(&mut Self) -> Outcome<Expression>) -> Outcome<Vec<Expression>> {
        let (before, mut most, mut parts) = (self.operators, 0, Vec::new());
        loop {
            self.operators = before;
            parts.push(read(self)?);
            most = most.max(self.operators);
            if !self.take(",") || self.peek().is("}") {
                self.operators = most;
                return Ok(parts);
            }
        }
    }

    fn made(&self, start: usize, kind: Kind) -> Expression {
        Expression { kind, span: self.span_from(start) }
    }

    fn take_operator(&mut self) -> Outcome<()> {
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            return Err(self.peek().problem(format!("this expression has more than {MAX_OPERATORS} operators")));
        }
        self.at += 1;
        Ok(())
    }

    pub(super) fn assignment(&mut self) -> Outcome<Expression> {
        let start = self.at;
        let left = self.binary(0)?;
        let kind = match &*self.peek().text {
            "?" => {
                self.take_operator()?;
                let accept = self.expression()?;
                self.expect(":")?;
                Kind::Choice(Box::new([left, accept, self.assignment()?]))
            }
            // The comparisons have been taken by now.
            symbol if symbol.ends_with('=') => {
                let operator = operator(&symbol[..symbol.len() - 1]).map(|(operator, _)| operator);
                self.take_operator()?;
                Kind::Assign(operator, Box::new([left, self.assignment()?]))
            }
            _ => return Ok(left),
        };
        Ok(self.made(start, kind))
    }

    /// Takes the operators that bind more tightly than `looser`.
    fn binary(&mut self, looser: u8) -> Outcome<Expression> {
        let start = self.at;
        let mut left = self.unary()?;
        loop {
            let (operator, binds) = match operator(&self.peek().text) {
                Some((operator, binds)) => (Some(operator), binds),
                None => (None, if self.peek().is("^^") { EITHER_BINDS } else { 0 }),
            };
            if binds <= looser {
                return Ok(left);
            }
            self.take_operator()?;
            let operands = Box::new([left, self.binary(binds)?]);
            left = match operator {
                Some(operator) => self.made(start, Kind::Binary(operator, operands)),
                None => self.made(start, Kind::Either(operands)),
            };
        }
    }

    fn step(&self) -> Option<BinaryOperator> {
        match &*self.peek().text {
            "++" => Some(BinaryOperator::Add),
            "--" => Some(BinaryOperator::Subtract),
            _ => None,
        }
    }

    fn unary(&mut self) -> Outcome<Expression> {
        let (start, step) = (self.at, self.step());
        let operator = match &*self.peek().text {
            "-" => Some(UnaryOperator::Negate),
            "!" => Some(UnaryOperator::LogicalNot),
            "~" => Some(UnaryOperator::BitwiseNot),
            "+" | "++" | "--" => None,
            _ => return self.postfix(),
        };
        self.take_operator()?;
        let target = Box::new(self.unary()?);
        Ok(match step {
            Some(operator) => self.made(start, Kind::Step { operator, is_prefix: true, target }),
            None => self.made(start, Kind::Unary(operator, target)),
        })
    }

    fn postfix(&mut self) -> Outcome<Expression> {
        let start = self.at;
        let mut base = self.primary()?;
        loop {
            let kind = if let Some(operator) = self.step() {
                self.take_operator()?;
                Kind::Step { operator, is_prefix: false, target: Box::new(base) }
            } else if self.peek().is("[") {
                self.take_operator()?;
                let index = self.expression()?;
                self.expect("]")?;
                Kind::Index(Box::new([base, index]))
            } else if self.peek().is(".") {
                self.take_operator()?;
                let member = self.name()?;
                if &*member.text == "length" && self.take("(") {
                    self.expect(")")?;
                    Kind::Length(Box::new(base))
                } else {
                    Kind::Member(Box::new(base), member)
                }
            } else {
                return Ok(base);
            };
            base = self.made(start, kind);
        }
    }

    fn primary(&mut self) -> Outcome<Expression> {
        let start = self.at;
        let kind = if self.take("(") {
            let inside = self.expression()?;
            self.expect(")")?;
            inside.kind
        } else if let Some(literal) = literal(self.peek()) {
            self.at += 1;
            Kind::Literal(literal?)
        } else if !self.is_name_at(start) {
            return Err(self.unexpected("a value"));
        } else if self.token(self.after_sizes(start + 1)).is("(") {
            let (name, sizes) = (self.name()?, self.sizes()?);
            self.expect("(")?;
            self.take("void");
            let arguments = if self.peek().is(")") { Vec::new() } else { self.separated(Self::assignment)? };
            self.expect(")")?;
            Kind::Call { name, sizes, arguments }
        } else {
            Kind::Name(self.name()?)
        };
        Ok(self.made(start, kind))
    }
}

fn literal(token: &Token) -> Option<Outcome<Literal>> {
    let text = &*token.text;
    let is_float = match text.as_bytes() {
        b"true" | b"false" => return Some(Ok(Literal::Bool(text == "true"))),
        [b'0', b'x' | b'X', ..] => false,
        [b'0'..=b'9', ..] | [b'.', _, ..] => text.contains(['.', 'e', 'E', 'f', 'F']),
        _ => return None,
    };
    let unreadable = || token.problem(format!("cannot read the number `{text}`"));
    Some(if is_float && text.to_ascii_lowercase().ends_with("lf") {
        Err(token.problem(NO_DOUBLES))
    } else if is_float {
        text.strip_suffix(['f', 'F']).unwrap_or(text).parse().map(Literal::F32).map_err(|_| unreadable())
    } else {
        let unsigned = text.strip_suffix(['u', 'U']);
        match whole_number(unsigned.unwrap_or(text)).map(u32::try_from) {
            Some(Ok(bits)) if unsigned.is_some() => Ok(Literal::U32(bits)),
            Some(Ok(bits)) => Ok(Literal::I32(bits.cast_signed())),
            Some(Err(_)) => Err(token.problem(format!("`{text}` does not fit in 32 bits"))),
            None => Err(unreadable()),
        }
    })
}
