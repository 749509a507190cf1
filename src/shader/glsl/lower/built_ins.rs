//! Carries out the [`library`](super::library)'s functions and formulas.

use std::rc::Rc;

use naga::{BinaryOperator, DerivativeAxis, Expression, MathFunction, Span, UnaryOperator};

use super::Lowerer;
use super::layout::ir_scalar;
use super::library::{BuiltIn, How};
use super::places::Operand;
use super::scopes::Symbol;
use super::values::Value;
use crate::shader::glsl::problem::Outcome;
use crate::shader::glsl::types::{Scalar, Type};
use crate::shader::glsl::{fold, syntax};

const ARGUMENTS: [&str; 4] = ["a", "b", "c", "d"];

impl Lowerer {
    /// Leaves in `arguments` what comes out.
    pub(super) fn call_built_in(&mut self, built_in: &BuiltIn, arguments: &mut [Value]) -> Outcome<Value> {
        let (first, last) = (arguments[0].clone(), arguments[arguments.len() - 1].clone());
        let is_constant = arguments.iter().all(|argument| argument.scalars().is_some());
        Ok(match built_in.2 {
            How::Each(function) => self.math_on_each(function, arguments),
            How::Whole(.., formula) if is_constant || first.shape().is_scalar() => self.run(formula, arguments)?,
            How::Whole(function, result, _) => self.math(function, Type::named(result).unwrap_or(first.ty), arguments),
            How::Packing(function, result) => {
                let ty = Type::named(result).unwrap_or(Type::Void);
                match first.scalars() {
                    Some(scalars) => Value::constant(ty, fold::packing(function, scalars)),
                    None => self.math(function, ty, arguments),
                }
            }
            How::Formula(formula) => self.run(formula, arguments)?,
            How::Reduce(operator) => self.reduce(operator, first),
            How::Cast(scalar) => self.cast(first, scalar),
            How::Bitcast(scalar) => {
                let ty = scalar.times(first.shape().rows);
                first.map(&ty, |literal| fold::bitcast(literal, scalar)).unwrap_or_else(|| {
                    let expr = self.handle(&first);
                    self.computed(ty, Expression::As { expr, kind: ir_scalar(scalar).kind, convert: None })
                })
            }
            How::Slope(..) if is_constant => self.zero(&first.ty),
            How::Slope(axis, ctrl) => {
                let expr = self.handle(&first);
                let slope = self.computed(first.ty, Expression::Derivative { axis, ctrl, expr });
                // OpenGL's y runs up.
                self.unary((axis == DerivativeAxis::Y).then_some(UnaryOperator::Negate), slope)?
            }
            How::ComponentProduct => self.on_each(BinaryOperator::Multiply, first, last),
            How::Outer => {
                let factors = self.parts(&last).into_iter();
                let columns: Vec<_> =
                    factors.map(|factor| self.on_each(BinaryOperator::Multiply, first.clone(), factor)).collect();
                self.compose(Type::matrix(columns.len(), first.shape().rows), &columns)
            }
            How::Transpose => {
                let columns = self.parts(&first);
                let rows = (0..first.shape().rows).map(|row| {
                    let entries: Vec<_> = columns.iter().map(|column| self.part(column, row)).collect();
                    self.compose(Scalar::Float.times(entries.len()), &entries)
                });
                let rows: Vec<_> = rows.collect();
                self.compose(Type::matrix(rows.len(), columns.len()), &rows)
            }
        })
    }

    fn math_on_each(&mut self, function: MathFunction, arguments: &[Value]) -> Value {
        let rows = arguments.iter().map(|argument| argument.shape().rows).max().unwrap_or(1);
        let arguments: Vec<_> = arguments.iter().map(|argument| self.splat(argument.clone(), rows)).collect();
        let folded = (0..rows).map(|row| {
            let components: Option<Vec<_>> = arguments.iter().map(|argument| Some(argument.scalars()?[row])).collect();
            fold::math(function, &components?)
        });
        match folded.collect::<Option<Vec<_>>>() {
            Some(scalars) => Value::constant(arguments[0].ty.clone(), scalars),
            None => self.math(function, arguments[0].ty.clone(), &arguments),
        }
    }

    fn math(&mut self, fun: MathFunction, result: Type, arguments: &[Value]) -> Value {
        let arg = self.handle(&arguments[0]);
        let [arg1, arg2] = [1, 2].map(|index| arguments.get(index).map(|argument| self.handle(argument)));
        self.computed(result, Expression::Math { fun, arg, arg1, arg2, arg3: None })
    }

    pub(super) fn formula(&mut self, formula: &'static str, mut arguments: Vec<Value>) -> Outcome<Value> {
        self.run(formula, &mut arguments)
    }

    /// Leaves in `arguments` what their names stand for at the end.
    fn run(&mut self, formula: &'static str, arguments: &mut [Value]) -> Outcome<Value> {
        let expression = match self.formulas.get(formula) {
            Some(known) => known.clone(),
            None => Rc::new(syntax::expression(formula, Span::UNDEFINED)?),
        };
        self.formulas.insert(formula, expression.clone());
        let outer = (std::mem::take(&mut self.scopes), std::mem::replace(&mut self.in_formula, true));
        self.scopes.open();
        for (name, argument) in ARGUMENTS.into_iter().zip(&*arguments) {
            self.scopes.set(name.into(), Symbol::Operand(Operand::Value(argument.clone())));
        }
        let result = self.value(&expression);
        for (name, argument) in ARGUMENTS.into_iter().zip(arguments) {
            if let Some(Symbol::Operand(Operand::Value(value))) = self.scopes.remove(name) {
                *argument = value;
            }
        }
        (self.scopes, self.in_formula) = outer;
        result
    }
}
