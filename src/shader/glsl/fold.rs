//! Arithmetic on constants, as a GPU does it: in 32 bits, wrapping, and with infinities. Nothing here is an error.

use half::f16;
use naga::Literal::{self, Bool, F32, I32, U32};
use naga::common::wgsl::TryToWgsl;
use naga::{BinaryOperator as Op, MathFunction as Math, UnaryOperator};

pub use super::types::Scalar;

pub fn number(literal: Literal) -> f64 {
    match literal {
        F32(value) => value.into(),
        I32(value) => value.into(),
        U32(value) => value.into(),
        other => (other == Bool(true)).into(),
    }
}

fn bits(literal: Literal) -> u32 {
    match literal {
        F32(value) => value.to_bits(),
        other => number(other) as i64 as u32,
    }
}

fn from_bits(bits: u32, scalar: Scalar) -> Literal {
    match scalar {
        Scalar::Bool => Bool(bits != 0),
        Scalar::Int => I32(bits.cast_signed()),
        Scalar::Uint => U32(bits),
        Scalar::Float => F32(f32::from_bits(bits)),
    }
}

pub fn scalar_of(literal: Literal) -> Scalar {
    match literal {
        F32(_) => Scalar::Float,
        I32(_) => Scalar::Int,
        U32(_) => Scalar::Uint,
        _ => Scalar::Bool,
    }
}

pub fn bitcast(literal: Literal, to: Scalar) -> Literal {
    from_bits(bits(literal), to)
}

pub fn convert(literal: Literal, to: Scalar) -> Literal {
    match (literal, to) {
        (_, Scalar::Bool) => Bool(number(literal) != 0.0),
        (_, Scalar::Float) => F32(number(literal) as f32),
        (F32(value), Scalar::Uint) if value >= 0.0 => U32(value as u32),
        (F32(value), _) => bitcast(I32(value as i32), to),
        _ => bitcast(literal, to),
    }
}

pub fn unary(operator: UnaryOperator, operand: Literal) -> Literal {
    match (operator, operand) {
        (_, F32(value)) => F32(-value),
        (_, Bool(value)) => Bool(!value),
        (UnaryOperator::Negate, _) => from_bits(bits(operand).wrapping_neg(), scalar_of(operand)),
        _ => from_bits(!bits(operand), scalar_of(operand)),
    }
}

pub fn comparison(operator: Op) -> Option<fn(&f64, &f64) -> bool> {
    Some(match operator {
        Op::Equal => f64::eq,
        Op::NotEqual => f64::ne,
        Op::Less => f64::lt,
        Op::LessEqual => f64::le,
        Op::Greater => f64::gt,
        Op::GreaterEqual => f64::ge,
        _ => return None,
    })
}

pub fn binary(operator: Op, left: Literal, right: Literal) -> Literal {
    if let Some(holds) = comparison(operator) {
        return Bool(holds(&number(left), &number(right)));
    }
    if let (F32(a), F32(b)) = (left, right) {
        return F32(match operator {
            Op::Add => a + b,
            Op::Subtract => a - b,
            Op::Multiply => a * b,
            Op::Modulo => a % b,
            _ => a / b,
        });
    }
    let (a, b) = (number(left) as i64, number(right) as i64);
    let wide = match operator {
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a.wrapping_mul(b),
        Op::Divide => a.checked_div(b).unwrap_or(a),
        Op::Modulo => a.checked_rem(b).unwrap_or(0),
        Op::ShiftLeft => a << (b & 31),
        Op::ShiftRight => a >> (b & 31),
        Op::And | Op::LogicalAnd => a & b,
        Op::InclusiveOr | Op::LogicalOr => a | b,
        _ => a ^ b,
    };
    from_bits(wide as u32, scalar_of(left))
}

/// One component of a function that works on each.
pub fn math(function: Math, arguments: &[Literal]) -> Option<Literal> {
    let numbers @ [a, b, _] = [0, 1, 2].map(|at| arguments.get(at).map_or(0.0, |&argument| number(argument)));
    let (word, scalar) = (bits(arguments[0]), scalar_of(arguments[0]));
    let result = match function {
        Math::Ldexp => a * b.exp2(),
        Math::CountOneBits => word.count_ones().into(),
        Math::ReverseBits => word.reverse_bits().into(),
        Math::FirstTrailingBit if word == 0 => -1.0,
        Math::FirstTrailingBit => word.trailing_zeros().into(),
        Math::FirstLeadingBit => 31.0 - f64::from(if a < 0.0 { word.leading_ones() } else { word.leading_zeros() }),
        _ => of_floats(function.try_to_wgsl()?, numbers.get(..function.argument_count())?)?,
    };
    Some(if scalar == Scalar::Float { F32(result as f32) } else { from_bits(result as i64 as u32, scalar) })
}

/// The same by its name in WGSL, if it takes floats.
pub fn of_floats(name: &str, numbers: &[f64]) -> Option<f64> {
    Some(match (name, numbers) {
        ("abs", &[x]) => x.abs(),
        ("acos", &[x]) => x.acos(),
        ("acosh", &[x]) => x.acosh(),
        ("asin", &[x]) => x.asin(),
        ("asinh", &[x]) => x.asinh(),
        ("atan", &[x]) => x.atan(),
        ("atan2", &[y, x]) => y.atan2(x),
        ("atanh", &[x]) => x.atanh(),
        ("ceil", &[x]) => x.ceil(),
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        ("cos", &[x]) => x.cos(),
        ("cosh", &[x]) => x.cosh(),
        ("degrees", &[x]) => x.to_degrees(),
        ("exp", &[x]) => x.exp(),
        ("exp2", &[x]) => x.exp2(),
        ("floor", &[x]) => x.floor(),
        ("fma", &[a, b, c]) => a.mul_add(b, c),
        ("fract", &[x]) => x - x.floor(),
        ("inverseSqrt", &[x]) => x.sqrt().recip(),
        ("log", &[x]) => x.ln(),
        ("log2", &[x]) => x.log2(),
        ("max", &[a, b]) => a.max(b),
        ("min", &[a, b]) => a.min(b),
        ("mix", &[a, b, t]) => a * (1.0 - t) + b * t,
        ("pow", &[x, y]) => x.powf(y),
        ("radians", &[x]) => x.to_radians(),
        ("round", &[x]) => x.round_ties_even(),
        ("saturate", &[x]) => x.clamp(0.0, 1.0),
        ("sign", &[x]) => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        ("sin", &[x]) => x.sin(),
        ("sinh", &[x]) => x.sinh(),
        ("smoothstep", &[low, high, x]) => {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        ("sqrt", &[x]) => x.sqrt(),
        ("step", &[edge, x]) => f64::from(edge <= x),
        ("tan", &[x]) => x.tan(),
        ("tanh", &[x]) => x.tanh(),
        ("trunc", &[x]) => x.trunc(),
        _ => return None,
    })
}

/// The functions that put a vector in a `uint`, or take it out.
pub fn packing(function: Math, argument: &[Literal]) -> Vec<Literal> {
    // A field's bits, and the least number that it holds; none for a half float.
    let (width, least) = match function {
        Math::Pack4x8unorm | Math::Unpack4x8unorm => (8, Some(0.0)),
        Math::Pack4x8snorm | Math::Unpack4x8snorm => (8, Some(-1.0)),
        Math::Pack2x16unorm | Math::Unpack2x16unorm => (16, Some(0.0)),
        Math::Pack2x16snorm | Math::Unpack2x16snorm => (16, Some(-1.0)),
        _ => (16, None),
    };
    let (mask, is_signed) = ((1_u32 << width) - 1, least == Some(-1.0));
    let one = f64::from(mask >> u32::from(is_signed));
    let pack = |component: f64| match least {
        Some(least) => (component.clamp(least, 1.0) * one).round_ties_even() as i32 as u32 & mask,
        None => f16::from_f64(component).to_bits().into(),
    };
    let unpack = |field: u32| match least {
        Some(_) if is_signed && field > mask / 2 => ((f64::from(field) - f64::from(mask + 1)) / one).max(-1.0),
        Some(_) => f64::from(field) / one,
        None => f16::from_bits(field as u16).into(),
    };
    match *argument {
        [U32(word)] => (0..32).step_by(width).map(|shift| F32(unpack((word >> shift) & mask) as f32)).collect(),
        _ => vec![U32(argument.iter().rev().fold(0, |word, &component| (word << width) | pack(number(component))))],
    }
}
