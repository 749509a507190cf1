//! Operators on constants.

use naga::{BinaryOperator as Op, Literal, Scalar, UnaryOperator};

use super::number::{float, from_float, from_integer, integer, wrapping};
use super::{Shape, Value};

pub fn unary(op: UnaryOperator, operand: &Value) -> Option<Value> {
    let changed = operand.components()?.into_iter().map(|literal| match (op, literal, integer(literal)) {
        (UnaryOperator::LogicalNot, Literal::Bool(truth), _) => Some(Literal::Bool(!truth)),
        (UnaryOperator::BitwiseNot, _, Some(n)) => wrapping(literal.scalar(), !n),
        (UnaryOperator::Negate, Literal::U32(_), _) => None,
        (UnaryOperator::Negate, _, Some(n)) => wrapping(literal.scalar(), -n),
        (UnaryOperator::Negate, ..) => from_float(literal.scalar(), -float(literal)?),
        _ => None,
    });
    Value::vector(changed)
}

pub fn binary(op: Op, left: &Value, right: &Value) -> Option<Value> {
    if matches!(op, Op::ShiftLeft | Op::ShiftRight) {
        left.components()?;
        return left.zip(&right.convert(Scalar::U32)?, &|a, b| shift(op, a, integer(b)?));
    }
    let [left, right]: [Value; 2] = Value::unify(&[left.clone(), right.clone()], None)?.try_into().ok()?;
    let is_arithmetic = matches!(op, Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Modulo);
    let spreads = match (op, left.shape(), right.shape()) {
        (Op::Multiply, Some(Shape::Vector), Some(Shape::Matrix)) => {
            return Value::composite(Shape::Vector, right.items().iter().map(|column| dot(&left, column)));
        }
        (Op::Multiply, Some(Shape::Matrix), Some(Shape::Vector)) => return binary(op, &right, &transpose(&left)?),
        (Op::Multiply, Some(Shape::Matrix), Some(Shape::Matrix)) => {
            return Value::composite(Shape::Matrix, right.items().iter().map(|column| binary(op, &left, column)));
        }
        (Op::Multiply, Some(Shape::Matrix), None) | (Op::Multiply, None, Some(Shape::Matrix)) => true,
        (Op::Add | Op::Subtract, Some(Shape::Matrix), Some(Shape::Matrix)) | (_, None, None) => false,
        (Op::LogicalAnd | Op::LogicalOr, ..) => return None,
        (_, None | Some(Shape::Vector), None | Some(Shape::Vector)) => is_arithmetic,
        _ => return None,
    };
    let (left, right) = if spreads { (left.spread_over(&right)?, right.spread_over(&left)?) } else { (left, right) };
    left.zip(&right, &|a, b| on_scalars(op, a, b))
}

pub fn dot(left: &Value, right: &Value) -> Option<Value> {
    let products = binary(Op::Multiply, left, right).filter(|_| left.has_shape_of(right))?;
    let (first, rest) = products.items().split_first().filter(|_| left.shape() == Some(&Shape::Vector))?;
    rest.iter().try_fold(first.clone(), |sum, product| binary(Op::Add, &sum, product))
}

pub fn transpose(matrix: &Value) -> Option<Value> {
    let columns = Some(matrix.items()).filter(|_| matrix.shape() == Some(&Shape::Matrix))?;
    let row = |row: usize| Value::vector(columns.iter().map(|column| column.items()[row].literal()));
    Value::composite(Shape::Matrix, (0..columns[0].items().len()).map(row))
}

fn shift(op: Op, literal: Literal, bits: i128) -> Option<Literal> {
    let (scalar, n) = (literal.scalar(), integer(literal)?);
    let shifted = if op == Op::ShiftLeft { n << bits.min(64) } else { n >> bits.min(64) };
    from_integer(scalar, shifted).filter(|_| bits < 32 || scalar == Scalar::ABSTRACT_INT)
}

fn on_scalars(op: Op, left: Literal, right: Literal) -> Option<Literal> {
    let truth = match (op, left, right) {
        (Op::Equal, ..) => left == right,
        (Op::NotEqual, ..) => left != right,
        (Op::And | Op::LogicalAnd, Literal::Bool(a), Literal::Bool(b)) => a && b,
        (Op::InclusiveOr | Op::LogicalOr, Literal::Bool(a), Literal::Bool(b)) => a || b,
        (_, Literal::Bool(_), _) => return None,
        (Op::Less, ..) => left < right,
        (Op::LessEqual, ..) => left <= right,
        (Op::Greater, ..) => left > right,
        (Op::GreaterEqual, ..) => left >= right,
        _ => return arithmetic(op, left, right),
    };
    Some(Literal::Bool(truth))
}

fn arithmetic(op: Op, left: Literal, right: Literal) -> Option<Literal> {
    let scalar = left.scalar();
    if let (Some(a), Some(b)) = (integer(left), integer(right)) {
        let quotient = || from_integer(scalar, a.checked_div(b)?);
        let n = match op {
            Op::Add => a + b,
            Op::Subtract => a - b,
            Op::Multiply => a * b,
            Op::Divide => return quotient(),
            Op::Modulo => quotient().map(|_| a % b)?,
            Op::And => a & b,
            Op::InclusiveOr => a | b,
            Op::ExclusiveOr => a ^ b,
            _ => return None,
        };
        return wrapping(scalar, n);
    }
    let (a, b) = (float(left)?, float(right)?);
    let x = match op {
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a * b,
        Op::Divide => a / b,
        Op::Modulo => a % b,
        _ => return None,
    };
    from_float(scalar, x)
}
