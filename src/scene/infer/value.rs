//! What [`super::trace`] knows of a value, and arithmetic on that.

use std::rc::Rc;

use naga::{BinaryOperator, MathFunction, ScalarKind};

#[derive(Clone, PartialEq)]
pub enum Value {
    Unknown,
    /// An integer or a bool.
    Whole(i64),
    Float(f64),
    Parts(Rc<Vec<Value>>),
    /// A variable, then the way into it.
    Pointer(Vec<usize>),
    /// A pointer to an unknown part of what lies there.
    Within(Vec<usize>),
}

use Value::*;

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Parts(Rc::new(parts.into_iter().collect()))
    }
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Whole(whole) => Some(whole as f64),
            Float(float) => Some(float),
            _ => None,
        }
    }

    /// A scalar stands for each of its parts.
    pub fn part(&self, index: usize) -> Self {
        match self {
            Parts(parts) => parts.get(index).cloned().unwrap_or(Unknown),
            scalar => scalar.clone(),
        }
    }

    pub fn len(&self) -> Option<usize> {
        if let Parts(parts) = self { Some(parts.len()) } else { None }
    }

    /// What is known of something that is one of two values.
    pub fn or(&self, other: &Self) -> Self {
        match (self, other) {
            (Parts(ours), Parts(theirs)) => ours.iter().zip(theirs.iter()).map(|(our, their)| our.or(their)).collect(),
            _ if self == other => self.clone(),
            _ => Unknown,
        }
    }

    pub fn part_mut(&mut self, index: usize) -> Option<&mut Self> {
        if let Parts(parts) = self { Rc::make_mut(parts).get_mut(index) } else { None }
    }

    /// As 32 bits hold it.
    pub fn wrapped(self, kind: Option<ScalarKind>) -> Self {
        match (self, kind) {
            (Whole(whole), Some(ScalarKind::Uint)) => Whole((whole as u32).into()),
            (Whole(whole), Some(ScalarKind::Sint)) => Whole((whole as i32).into()),
            (Parts(parts), Some(_)) => parts.iter().map(|part| part.clone().wrapped(kind)).collect(),
            (other, _) => other,
        }
    }

    pub fn by_component<const N: usize>(values: [Self; N], apply: &impl Fn([Self; N]) -> Option<Self>) -> Self {
        match values.iter().find_map(Self::len) {
            Some(len) => (0..len).map(|at| apply(values.each_ref().map(|v| v.part(at))).unwrap_or(Unknown)).collect(),
            None => apply(values).unwrap_or(Unknown),
        }
    }
}

pub fn binary(op: BinaryOperator, left: Value, right: Value) -> Option<Value> {
    use BinaryOperator::*;
    let (x, y) = (left.number()?, right.number()?);
    Some(match (op, left, right) {
        (Equal, ..) => Whole((x == y).into()),
        (NotEqual, ..) => Whole((x != y).into()),
        (Less, ..) => Whole((x < y).into()),
        (LessEqual, ..) => Whole((x <= y).into()),
        (Greater, ..) => Whole((x > y).into()),
        (GreaterEqual, ..) => Whole((x >= y).into()),
        (_, Whole(i), Whole(j)) => Whole(match op {
            Add => i.wrapping_add(j),
            Subtract => i.wrapping_sub(j),
            Multiply => i.wrapping_mul(j),
            Divide => i.checked_div(j)?,
            Modulo => i.checked_rem(j)?,
            And | LogicalAnd => i & j,
            InclusiveOr | LogicalOr => i | j,
            ShiftLeft => i << (j & 31),
            ShiftRight => i >> (j & 31),
            _ => i ^ j,
        }),
        (Add, ..) => Float(x + y),
        (Subtract, ..) => Float(x - y),
        (Multiply, ..) => Float(x * y),
        (Divide, ..) => Float(x / y),
        (Modulo, ..) => Float(x % y),
        _ => return None,
    })
}

pub fn math(function: MathFunction, arguments: [Value; 3]) -> Option<Value> {
    let (a, b, c) = (arguments[0].number()?, arguments[1].number()?, arguments[2].number()?);
    let result = match function {
        MathFunction::Abs => a.abs(),
        MathFunction::Floor => a.floor(),
        MathFunction::Fract => a - a.floor(),
        MathFunction::Sin => a.sin(),
        MathFunction::Cos => a.cos(),
        MathFunction::Min => a.min(b),
        MathFunction::Max => a.max(b),
        MathFunction::Step => (b >= a).into(),
        MathFunction::Fma => a * b + c,
        MathFunction::Mix => a + (b - a) * c,
        _ => return None,
    };
    Some(if let Whole(_) = arguments[0] { Whole(result as i64) } else { Float(result) })
}
