//! Integer operations that naga checks too strictly, or leaves to a language that defines less than WGSL does.

use naga::{BinaryOperator as Op, Expression, Function, Literal, MathFunction, Module, Scalar, ScalarKind, TypeInner};

use super::expressions;
use crate::shader::rewrite::code::{Code, Value};
use crate::shader::rewrite::walk;

/// naga takes a `let` for a constant when it checks a divisor or a shift, and so refuses `let n = 0; x / n`.
pub fn hide_lets_from_validator(module: &mut Module) {
    fn holds_let(function: &Function, value: Value) -> bool {
        match function.expressions[value] {
            _ if function.named_expressions.contains_key(&value) => true,
            Expression::Splat { value, .. } => holds_let(function, value),
            Expression::Compose { ref components, .. } => components.iter().any(|&part| holds_let(function, part)),
            _ => false,
        }
    }
    let is_checked = |function: &Function, expression: &Expression| {
        matches!(*expression, Expression::Binary { op: Op::Divide | Op::Modulo | Op::ShiftLeft | Op::ShiftRight, right, .. }
            if holds_let(function, right))
    };
    rewrite(module, is_checked, |code, _, op, left, right| {
        let right = code.binary(right, Op::InclusiveOr, right);
        code.binary(left, op, right)
    });
}

/// Only the low five bits of a shift count.
pub fn mask_shifts(module: &mut Module) {
    let is_open = |function: &Function, expression: &Expression| {
        matches!(*expression, Expression::Binary { op: Op::ShiftLeft | Op::ShiftRight, right, .. }
            if literal(function, right).is_none())
    };
    rewrite(module, is_open, |code, ty, op, left, right| {
        let mask = filled(code, ty, Literal::U32(31));
        let right = code.binary(right, Op::And, mask);
        code.binary(left, op, right)
    });
}

/// GLSL leaves `%` of a negative number undefined (wgpu#9687), and division by 0 or one that overflows.
pub fn define_division(module: &mut Module) {
    let is_open = |function: &Function, expression: &Expression| match *expression {
        Expression::Binary { op: op @ (Op::Divide | Op::Modulo), right, .. } => match literal(function, right) {
            Some(Literal::I32(divisor)) => op == Op::Modulo || divisor == -1,
            known => known.is_none(),
        },
        _ => false,
    };
    rewrite(module, is_open, |code, ty, op, left, right| {
        let scalar = ty.scalar().unwrap_or(Scalar::I32);
        let number = |n: i32| if scalar == Scalar::I32 { Literal::I32(n) } else { Literal::U32(n as u32) };
        // 1 or 0, since WebGL cannot select between vectors of integers.
        let equals = |code: &mut Code, value, n| {
            let number = filled(code, ty, number(n));
            let expr = code.binary(value, Op::Equal, number);
            code.add(Expression::As { expr, kind: scalar.kind, convert: Some(4) })
        };
        // WGSL divides by 1 in both cases.
        let is_zero = equals(code, right, 0);
        let mut divisor = code.binary(right, Op::Add, is_zero);
        if scalar == Scalar::I32 {
            let (is_least, negates) = (equals(code, left, i32::MIN), equals(code, right, -1));
            let overflows = code.binary(is_least, Op::And, negates);
            let two = code.binary(overflows, Op::Add, overflows);
            divisor = code.binary(divisor, Op::Add, two);
        }
        let quotient = code.binary(left, Op::Divide, divisor);
        if op == Op::Divide {
            return quotient;
        }
        let whole = code.binary(quotient, Op::Multiply, divisor);
        code.binary(left, Op::Subtract, whole)
    });
}

/// GLSL leaves undefined what a float becomes that the integer type cannot hold; WGSL takes the nearest.
pub fn clamp_conversions(module: &mut Module) {
    let converts = |_: &Function, expression: &Expression| {
        matches!(expression, Expression::As { kind: ScalarKind::Sint | ScalarKind::Uint, convert: Some(4), .. })
    };
    let types = expressions::types_where(module, converts);
    for (function, types) in walk::functions_mut(module).zip(types) {
        let Some(types) = types else { continue };
        let operand = |(_, found): (_, &Expression)| match *found {
            Expression::As { expr, .. } if converts(function, found) => Some(&types[expr.index()]),
            _ => None,
        };
        let operands: Vec<_> = function.expressions.iter().map(operand).collect();
        expressions::replace(function, |code, old, expression| {
            let ty = operands[old.index()].filter(|ty| ty.scalar() == Some(Scalar::F32))?;
            let Expression::As { expr, kind, convert } = *expression else { return None };
            let (least, beyond) = if kind == ScalarKind::Sint { (i32::MIN as f32, 31) } else { (0.0, 32) };
            let bounds = [least, 2f32.powi(beyond).next_down()].map(|bound| filled(code, ty, Literal::F32(bound)));
            let expr = code.max(expr, bounds[0]);
            let expr = code.add(expressions::math(MathFunction::Min, expr, Some(bounds[1])));
            Some(code.add(Expression::As { expr, kind, convert }))
        });
    }
}

/// GLSL's `abs` takes no unsigned number, and would go through a float.
pub fn drop_unsigned_abs(module: &mut Module) {
    let is_abs = |_: &Function, found: &Expression| matches!(found, Expression::Math { fun: MathFunction::Abs, .. });
    let types = expressions::types_where(module, is_abs);
    for (function, types) in walk::functions_mut(module).zip(types) {
        for ((_, expression), ty) in function.expressions.iter_mut().zip(types.unwrap_or_default()) {
            if let (&Expression::Math { fun: MathFunction::Abs, arg, .. }, Some(Scalar::U32)) =
                (&*expression, ty.scalar())
            {
                *expression = expressions::math(MathFunction::Max, arg, Some(arg));
            }
        }
    }
}

/// naga writes a lane-by-lane `select` as `mix`, which in WebGL2 takes only floats.
pub fn split_selects(module: &mut Module) {
    let selects = |_: &Function, found: &Expression| matches!(found, Expression::Select { .. });
    let all_types = expressions::types_where(module, selects);
    let mut arena = module.types.take();
    for (function, types) in walk::functions_mut(module).zip(all_types) {
        let Some(types) = types else { continue };
        let is_by_lane = |(_, found): (_, &Expression)| match *found {
            Expression::Select { condition, .. } => matches!(types[condition.index()], TypeInner::Vector { .. }),
            _ => false,
        };
        let by_lane: Vec<_> = function.expressions.iter().map(is_by_lane).collect();
        expressions::replace(function, |code, old, expression| {
            let (inner, &Expression::Select { condition, accept, reject }) = (&types[old.index()], expression) else {
                return None;
            };
            let (size, _) = inner.vector_size_and_scalar().filter(|(_, scalar)| scalar.kind != ScalarKind::Float)?;
            let lane = |index| {
                let [condition, accept, reject] = [condition, accept, reject].map(|vector| code.index(vector, index));
                code.select(condition, accept, reject)
            };
            let components = (0..size.filter(|_| by_lane[old.index()])? as u32).map(lane).collect();
            let ty = arena.insert(naga::Type { name: None, inner: inner.clone() }, naga::Span::UNDEFINED);
            Some(code.add(Expression::Compose { ty, components }))
        });
    }
    module.types = arena;
}

fn literal(function: &Function, value: Value) -> Option<Literal> {
    match function.expressions[value] {
        Expression::Literal(literal) => Some(literal),
        Expression::Splat { value, .. } => literal(function, value),
        _ => None,
    }
}

/// In each component of a type.
fn filled(code: &mut Code, ty: &TypeInner, literal: Literal) -> Value {
    let value = code.add(Expression::Literal(literal));
    if let TypeInner::Vector { size, .. } = *ty { code.add(Expression::Splat { size, value }) } else { value }
}

/// Has `write` replace each wanted operator whose result is made of 32-bit integers.
fn rewrite(
    module: &mut Module,
    is_wanted: impl Fn(&Function, &Expression) -> bool,
    write: impl Fn(&mut Code, &TypeInner, Op, Value, Value) -> Value,
) {
    let types = expressions::types_where(module, &is_wanted);
    for (function, types) in walk::functions_mut(module).zip(types) {
        let Some(types) = types else { continue };
        let is_integer = |ty: &TypeInner| matches!(ty.scalar(), Some(Scalar::I32 | Scalar::U32));
        let wanted = function.expressions.iter().zip(&types);
        let wanted: Vec<_> = wanted.map(|((_, found), ty)| is_integer(ty) && is_wanted(function, found)).collect();
        expressions::replace(function, |code, old, expression| match *expression {
            Expression::Binary { op, left, right } if wanted[old.index()] => {
                Some(write(code, &types[old.index()], op, left, right))
            }
            _ => None,
        });
    }
}
