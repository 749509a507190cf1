//! The operators, on every type that has them.

use naga::{BinaryOperator as Op, Expression, Literal, RelationalFunction, UnaryOperator};

use super::Lowerer;
use super::values::Value;
use crate::shader::glsl::fold;
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::syntax::tree::OPERATORS;
use crate::shader::glsl::types::{Scalar, Shape, Type};

impl Lowerer {
    /// None is `+`.
    pub(super) fn unary(&mut self, operator: Option<UnaryOperator>, operand: Value) -> Outcome<Value> {
        let shape = operand.shape();
        let (symbol, fits) = match operator {
            Some(UnaryOperator::LogicalNot) => {
                ("!", shape.scalar == Scalar::Bool && (shape.is_scalar() || self.in_formula))
            }
            Some(UnaryOperator::BitwiseNot) => ("~", shape.scalar.is_integer()),
            Some(UnaryOperator::Negate) => ("-", shape.scalar != Scalar::Bool),
            None => ("+", shape.scalar != Scalar::Bool),
        };
        match operator {
            _ if !fits || operand.ty.shape().is_none() => {
                Err(self.problem(format!("`{symbol}` cannot be applied to {}", operand.ty)))
            }
            None => Ok(operand),
            Some(UnaryOperator::Negate) if shape.is_matrix() => self.formula("a * -1.0", vec![operand]),
            Some(UnaryOperator::Negate) if shape.scalar == Scalar::Uint => self.formula("0u - a", vec![operand]),
            Some(operator) => Ok(self.unary_on_each(operator, operand)),
        }
    }

    fn unary_on_each(&mut self, op: UnaryOperator, operand: Value) -> Value {
        operand.map(&operand.ty, |scalar| fold::unary(op, scalar)).unwrap_or_else(|| {
            let expr = self.handle(&operand);
            self.computed(operand.ty, Expression::Unary { op, expr })
        })
    }

    pub(super) fn binary(&mut self, operator: Op, left: Value, right: Value) -> Outcome<Value> {
        let types = (left.ty.clone(), right.ty.clone());
        self.combine(operator, left, right).ok_or_else(|| {
            let symbol = OPERATORS.iter().find(|(_, own, _)| *own == operator).map_or("", |(symbol, ..)| symbol);
            let problem = self.problem(format!("`{symbol}` cannot combine {} and {}", types.0, types.1));
            let has_floats = [types.0, types.1].iter().filter_map(Type::shape).any(|own| own.scalar == Scalar::Float);
            if operator == Op::Modulo && has_floats { problem.hint("for floats, write `mod(a, b)`") } else { problem }
        })
    }

    fn combine(&mut self, operator: Op, left: Value, right: Value) -> Option<Value> {
        let compares_wholes = matches!(operator, Op::Equal | Op::NotEqual) && !self.in_formula;
        let (Some(a), Some(b)) = (left.ty.shape(), right.ty.shape()) else {
            let is_comparable = left.ty == right.ty && left.ty != Type::Void && !left.ty.is_opaque();
            return (compares_wholes && is_comparable).then(|| self.compare(operator, left, right));
        };
        if matches!(operator, Op::ShiftLeft | Op::ShiftRight) {
            let fits = a.scalar.is_integer() && b.scalar.is_integer() && (b.is_scalar() || a.rows == b.rows);
            let count = self.cast(right, Scalar::Uint);
            return fits.then(|| self.on_each(operator, left, count));
        }
        let scalar = a.scalar.common(b.scalar)?;
        let (left, right) = (self.cast(left, scalar), self.cast(right, scalar));
        let has_scalar = a.is_scalar() || b.is_scalar();
        let pairs_up = has_scalar || left.ty == right.ty;
        let fits = match operator {
            _ if compares_wholes => return (left.ty == right.ty).then(|| self.compare(operator, left, right)),
            _ if fold::comparison(operator).is_some() => {
                self.in_formula || (scalar != Scalar::Bool && a.is_scalar() && b.is_scalar())
            }
            Op::Multiply if !has_scalar && (a.is_matrix() || b.is_matrix()) => return self.product(left, right),
            Op::Add | Op::Subtract | Op::Multiply | Op::Divide => pairs_up && scalar != Scalar::Bool,
            _ => pairs_up && scalar.is_integer(),
        };
        fits.then(|| self.on_each(operator, left, right))
    }

    /// Component by component. A scalar meets each component of the other.
    pub(super) fn on_each(&mut self, op: Op, left: Value, right: Value) -> Value {
        let (a, b) = (left.shape(), right.shape());
        let scalar = if fold::comparison(op).is_some() { Scalar::Bool } else { a.scalar };
        let shape = Shape { scalar, columns: a.columns.max(b.columns), rows: a.rows.max(b.rows) };
        if shape.is_matrix() {
            let columns = (0..shape.columns).map(|index| {
                let [left, right] = [&left, &right]
                    .map(|whole| if whole.shape().is_matrix() { self.part(whole, index) } else { whole.clone() });
                self.on_each(op, left, right)
            });
            let columns: Vec<_> = columns.collect();
            return self.compose(Type::Basic(shape), &columns);
        }
        let (left, right) = (self.splat(left, shape.rows), self.splat(right, shape.rows));
        if let (Some(a), Some(b)) = (left.scalars(), right.scalars()) {
            return Value::constant(Type::Basic(shape), a.iter().zip(b).map(|(&a, &b)| fold::binary(op, a, b)));
        }
        // naga's `!=` is false of a NaN.
        if op == Op::NotEqual && a.scalar == Scalar::Float {
            let equal = self.on_each(Op::Equal, left, right);
            return self.unary_on_each(UnaryOperator::LogicalNot, equal);
        }
        // GLSL leaves these results open, and naga refuses them.
        let allowed = |operand| match (op, operand) {
            (Op::ShiftLeft | Op::ShiftRight, Literal::U32(count)) => Literal::U32(count & 31),
            (Op::Divide | Op::Modulo, Literal::I32(0) | Literal::U32(0)) => fold::convert(Literal::I32(1), b.scalar),
            _ => operand,
        };
        let right = right.map(&right.ty, allowed).unwrap_or(right);
        let (left, right) = (self.handle(&left), self.handle(&right));
        self.computed(Type::Basic(shape), Expression::Binary { op, left, right })
    }

    /// Of a matrix and a matrix or vector.
    fn product(&mut self, left: Value, right: Value) -> Option<Value> {
        let (a, b) = (left.shape(), right.shape());
        let ty = match a.is_matrix() {
            true => (a.columns == b.rows).then(|| Type::matrix(b.columns, a.rows)),
            false => (a.rows == b.rows).then(|| Scalar::Float.times(b.columns)),
        }?;
        let (Some(first), Some(second)) = (left.scalars(), right.scalars()) else {
            let (left, right) = (self.handle(&left), self.handle(&right));
            return Some(self.computed(ty, Expression::Binary { op: Op::Multiply, left, right }));
        };
        let rows = first.len() / b.rows;
        let entry = |at: usize| {
            let term = |k| fold::binary(Op::Multiply, first[k * rows + at % rows], second[at / rows * b.rows + k]);
            (1..b.rows).map(term).fold(term(0), |sum, term| fold::binary(Op::Add, sum, term))
        };
        Some(Value::constant(ty, (0..rows * b.columns).map(entry)))
    }

    /// `==` or `!=` of two whole values of one type.
    fn compare(&mut self, operator: Op, left: Value, right: Value) -> Value {
        let joins = if operator == Op::Equal { Op::LogicalAnd } else { Op::LogicalOr };
        if left.ty.shape().is_some_and(|shape| !shape.is_matrix()) {
            let each = self.on_each(operator, left, right);
            return self.reduce(joins, each);
        }
        let pairs = self.parts(&left).into_iter().zip(self.parts(&right));
        let each: Vec<_> = pairs.map(|(left, right)| self.compare(operator, left, right)).collect();
        self.join(joins, &each)
    }

    /// Joins a vector's components with an operator.
    pub(super) fn reduce(&mut self, operator: Op, vector: Value) -> Value {
        if vector.scalars().is_some() || vector.shape().is_scalar() || operator == Op::Add {
            let components = self.parts(&vector);
            return self.join(operator, &components);
        }
        let fun = if operator == Op::LogicalAnd { RelationalFunction::All } else { RelationalFunction::Any };
        let argument = self.handle(&vector);
        self.computed(Type::BOOL, Expression::Relational { fun, argument })
    }

    /// By halves, so that a long array makes no deep expression.
    fn join(&mut self, operator: Op, values: &[Value]) -> Value {
        if let [only] = values {
            return only.clone();
        }
        let (first, second) = values.split_at(values.len().div_ceil(2));
        let (left, right) = (self.join(operator, first), self.join(operator, second));
        self.on_each(operator, left, right)
    }

    /// Chooses each component by itself, of values that are both worked out.
    pub(super) fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        let rows = condition.shape().rows.max(accept.shape().rows).max(reject.shape().rows);
        let [condition, accept, reject] = [condition, accept, reject].map(|value| self.splat(value, rows));
        if let (Some(holds), Some(first), Some(second)) = (condition.scalars(), accept.scalars(), reject.scalars()) {
            let chosen = |at: usize| if holds[at] == Literal::Bool(true) { first[at] } else { second[at] };
            return Value::constant(accept.ty.clone(), (0..rows).map(chosen));
        }
        let ty = accept.ty.clone();
        let [condition, accept, reject] = [condition, accept, reject].map(|value| self.handle(&value));
        self.computed(ty, Expression::Select { condition, accept, reject })
    }
}
