//! Expressions, whose operands are worked out once each, from left to right.

use naga::{BinaryOperator as Op, Block, Literal, Statement};

use super::Lowerer;
use super::places::{Operand, Place};
use super::scopes::Symbol;
use super::uniforms::UniformPart;
use super::values::Value;
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::shader::glsl::syntax::tree::{Expression, ExpressionKind as Kind};
use crate::shader::glsl::types::Type;

impl Lowerer {
    pub(super) fn operand(&mut self, expression: &Expression) -> Outcome<Operand> {
        self.at(expression.span, |this| match &expression.kind {
            Kind::Name(name) => this.look_up(name),
            Kind::Member(whole, name) => this.operand(whole).and_then(|whole| this.member(whole, name)),
            Kind::Index(operands) => {
                let (whole, index) = (this.operand(&operands[0])?, this.value(&operands[1])?);
                this.index(whole, index)
            }
            Kind::Choice(operands) if this.is_sampler(&operands[1]) => this.choose_sampler(operands),
            other => this.result(other).map(Operand::Value),
        })
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Outcome<Value> {
        let operand = self.operand(expression)?;
        if matches!(&operand, Operand::Uniform(part) if part.paths.len() > 1) {
            return Err(Problem::new(
                expression.span,
                "a sampler with an index that is not constant can only be an argument",
            ));
        }
        self.at(expression.span, |this| this.read(operand))
    }

    pub(super) fn condition(&mut self, expression: &Expression) -> Outcome<Value> {
        match self.value(expression)? {
            value if value.ty == Type::BOOL => Ok(value),
            other => Err(Problem::new(expression.span, format!("a condition is a bool, and this is {}", other.ty))),
        }
    }

    /// Works out what is needed before the shader runs.
    pub(super) fn whole_number(&mut self, expression: &Expression) -> Outcome<i64> {
        let number = self.value(expression)?.whole_number();
        number.ok_or_else(|| Problem::new(expression.span, "this must be a constant int"))
    }

    fn place(&mut self, expression: &Expression) -> Outcome<Place> {
        let operand = self.operand(expression)?;
        self.at(expression.span, |this| this.writable(operand))
    }

    fn result(&mut self, kind: &Kind) -> Outcome<Value> {
        match kind {
            Kind::Literal(literal) => Ok(Value::literal(*literal)),
            Kind::Unary(operator, operand) => self.value(operand).and_then(|operand| self.unary(*operator, operand)),
            Kind::Binary(operator @ (Op::LogicalAnd | Op::LogicalOr), operands) => self.lazy(*operator, operands),
            Kind::Binary(operator, operands) => {
                let (left, right) = (self.value(&operands[0])?, self.value(&operands[1])?);
                self.binary(*operator, left, right)
            }
            Kind::Either(operands) => {
                let (left, right) = (self.condition(&operands[0])?, self.condition(&operands[1])?);
                self.binary(Op::NotEqual, left, right)
            }
            Kind::Step { operator, is_prefix, target } => self.step(*operator, *is_prefix, target),
            Kind::Assign(operator, operands) => self.assign(*operator, operands),
            Kind::Choice(operands) => self.choice(operands),
            Kind::Sequence(parts) => parts.iter().try_fold(Value::void(), |_, part| self.value(part)),
            Kind::Length(whole) => match self.operand(whole)?.ty() {
                ty if ty.parts() > 0 && !matches!(ty, Type::Struct(_)) => Ok(Value::int(ty.parts())),
                ty => Err(self.problem(format!("{ty} has no `length()`"))),
            },
            Kind::Call { name, sizes, arguments } => self.call(name, sizes, arguments),
            _ => Err(self.problem("a list in braces can only initialise a variable")),
        }
    }

    fn step(&mut self, operator: Op, is_prefix: bool, target: &Expression) -> Outcome<Value> {
        let place = self.place(target)?;
        let before = self.load(&place);
        let after = self.binary(operator, before.clone(), Value::int(1))?;
        self.store(&place, &after);
        Ok(if is_prefix { after } else { before })
    }

    fn assign(&mut self, operator: Option<Op>, [target, source]: &[Expression; 2]) -> Outcome<Value> {
        if let (true, Kind::Name(name)) = (self.in_formula, &target.kind) {
            let value = self.value(source)?;
            self.scopes.set(name.text.clone(), Symbol::Operand(Operand::Value(value.clone())));
            return Ok(value);
        }
        let (place, mut value) = (self.place(target)?, self.value(source)?);
        if let Some(operator) = operator {
            let before = self.load(&place);
            value = self.binary(operator, before, value)?;
        }
        let blamed = if operator.is_some() { self.span } else { source.span };
        let value = self.at(blamed, |this| this.convert(value, &place.ty))?;
        self.store(&place, &value);
        Ok(value)
    }

    /// `&&` and `||`.
    fn lazy(&mut self, operator: Op, [left, right]: &[Expression; 2]) -> Outcome<Value> {
        let (left, settles) = (self.condition(left)?, operator == Op::LogicalOr);
        let (block, right) = self.branch(left.truth() != Some(settles), |this| this.condition(right));
        let mut branches = [(block, right?), (Block::new(), Value::literal(Literal::Bool(settles)))];
        branches.rotate_left(settles.into());
        Ok(self.merge(&left, branches))
    }

    fn choice(&mut self, [condition, accept, reject]: &[Expression; 3]) -> Outcome<Value> {
        if self.in_formula {
            let (condition, accept, reject) = (self.value(condition)?, self.value(accept)?, self.value(reject)?);
            return Ok(self.select(condition, accept, reject));
        }
        let condition = self.condition(condition)?;
        let (accept, first) = self.branch(condition.truth() != Some(false), |this| this.value(accept));
        let (reject, second) = self.branch(condition.truth() != Some(true), |this| this.value(reject));
        let (first, second) = (first?, second?);
        let ty = if first.ty.distance_to(&second.ty).is_some() { &second.ty } else { &first.ty }.clone();
        if second.ty.distance_to(&ty).is_none() || ty.has_sampler() {
            return Err(self.problem(format!("`?:` cannot choose between {} and {}", first.ty, second.ty)));
        }
        let mut converted = |block, mut value: Value| {
            let Some(shape) = ty.shape() else { return (block, value) };
            (self.reopen(block, |this| value = this.cast(value.clone(), shape.scalar)), value)
        };
        let branches = [converted(accept, first), converted(reject, second)];
        Ok(self.merge(&condition, branches))
    }

    /// Whether it is a uniform that is a sampler, or a choice among such.
    fn is_sampler(&self, expression: &Expression) -> bool {
        match &expression.kind {
            Kind::Name(name) => {
                matches!(self.scopes.all(&name.text).next(), Some(Symbol::Uniform { ty: Type::Sampler(_), .. }))
            }
            Kind::Choice(operands) => self.is_sampler(&operands[1]),
            _ => false,
        }
    }

    /// As an index into an array of samplers does, it leaves the choice to the call.
    fn choose_sampler(&mut self, [condition, accept, reject]: &[Expression; 3]) -> Outcome<Operand> {
        let condition = self.condition(condition)?;
        match [self.operand(accept)?, self.operand(reject)?] {
            [Operand::Uniform(first), Operand::Uniform(second)] if first.ty == second.ty => {
                let later = self.binary(Op::Add, second.chosen, Value::int(first.paths.len()))?;
                let (chosen, paths) =
                    (self.select(condition, first.chosen, later), [first.paths, second.paths].concat());
                Ok(Operand::Uniform(UniformPart { chosen, paths, ..first }))
            }
            [first, second] => {
                Err(self.problem(format!("`?:` cannot choose between {} and {}", first.ty(), second.ty())))
            }
        }
    }

    /// Runs the first block if the condition holds, or else the second, and gives that one's value.
    pub(super) fn merge(&mut self, condition: &Value, [accept, reject]: [(Block, Value); 2]) -> Value {
        if let Some(holds) = condition.truth() {
            let (block, value) = if holds { accept } else { reject };
            self.code.function.body.extend_block(block);
            return value;
        }
        let ty = accept.1.ty.clone();
        let result = (ty != Type::Void).then(|| Place::new(self.local(None, &ty), ty));
        let [accept, reject] = [accept, reject]
            .map(|(block, value)| self.reopen(block, |this| result.iter().for_each(|place| this.store(place, &value))));
        let condition = self.handle(condition);
        self.push(Statement::If { condition, accept, reject });
        result.map_or_else(Value::void, |place| self.load(&place))
    }
}
