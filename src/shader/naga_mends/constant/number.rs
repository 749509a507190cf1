//! Single numbers. They are worked on as `i128` or `f64`, and fitted to their type afterwards.

use half::f16;
use naga::{Literal, Scalar};

pub fn integer(literal: Literal) -> Option<i128> {
    match literal {
        Literal::AbstractInt(n) => Some(n.into()),
        Literal::I32(n) => Some(n.into()),
        Literal::U32(n) => Some(n.into()),
        _ => None,
    }
}

pub fn float(literal: Literal) -> Option<f64> {
    match literal {
        Literal::AbstractFloat(x) => Some(x),
        Literal::F32(x) => Some(x.into()),
        Literal::F16(x) => Some(x.into()),
        _ => None,
    }
}

/// None if it does not fit.
pub fn from_integer(scalar: Scalar, n: i128) -> Option<Literal> {
    match scalar {
        Scalar::ABSTRACT_INT => n.try_into().ok().map(Literal::AbstractInt),
        Scalar::I32 => n.try_into().ok().map(Literal::I32),
        Scalar::U32 => n.try_into().ok().map(Literal::U32),
        _ => from_float(scalar, n as f64),
    }
}

/// Concrete integers wrap around; abstract ones must fit.
pub fn wrapping(scalar: Scalar, n: i128) -> Option<Literal> {
    match scalar {
        Scalar::I32 => Some(Literal::I32(n as i32)),
        Scalar::U32 => Some(Literal::U32(n as u32)),
        _ => from_integer(scalar, n),
    }
}

/// None unless the result is finite. Integers are truncated and clamped.
pub fn from_float(scalar: Scalar, x: f64) -> Option<Literal> {
    let literal = match scalar {
        Scalar::ABSTRACT_FLOAT => Literal::AbstractFloat(x),
        Scalar::F32 => Literal::F32(x as f32),
        Scalar::F16 => Literal::F16(f16::from_f64(x)),
        Scalar::I32 => Literal::I32(x as i32),
        Scalar::U32 => Literal::U32(x as u32),
        Scalar::BOOL => Literal::Bool(x != 0.0),
        _ => return None,
    };
    float(literal).is_none_or(f64::is_finite).then_some(literal)
}

/// As `f32(n)` and its like do.
pub fn cast(literal: Literal, to: Scalar) -> Option<Literal> {
    match literal {
        Literal::Bool(truth) => from_integer(to, truth.into()),
        Literal::AbstractInt(n) => from_integer(to, n.into()),
        Literal::I32(_) | Literal::U32(_) => wrapping(to, integer(literal)?),
        _ => from_float(to, float(literal)?),
    }
}

/// Whether WGSL converts one type to the other by itself.
pub fn converts(from: Scalar, to: Scalar) -> bool {
    from == to
        || (from == Scalar::ABSTRACT_INT && to != Scalar::BOOL)
        || (from == Scalar::ABSTRACT_FLOAT && to.kind == naga::ScalarKind::Float)
}

pub fn parse_literal(text: &str) -> Option<Literal> {
    let hexadecimal = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    let is_float = text.contains(if hexadecimal.is_some() { &['.', 'p', 'P'][..] } else { &['.', 'e', 'E', 'f', 'h'] });
    let has_exponent = text.contains(['p', 'P']);
    let suffix = match text.chars().last()? {
        'i' if !is_float => Some(Scalar::I32),
        'u' if !is_float => Some(Scalar::U32),
        'f' if hexadecimal.is_none() || has_exponent => Some(Scalar::F32),
        'h' if hexadecimal.is_none() || has_exponent => Some(Scalar::F16),
        _ => None,
    };
    let digits = hexadecimal.unwrap_or(text);
    let digits = &digits[..digits.len() - usize::from(suffix.is_some())];
    if !is_float {
        let has_leading_zero = hexadecimal.is_none() && digits.len() > 1 && digits.starts_with('0');
        let n = i128::from_str_radix(digits, if hexadecimal.is_some() { 16 } else { 10 }).ok()?;
        return from_integer(suffix.unwrap_or(Scalar::ABSTRACT_INT), n).filter(|_| !has_leading_zero);
    }
    let x = if hexadecimal.is_some() {
        let (mantissa, exponent) = digits.split_once(['p', 'P']).unwrap_or((digits, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
        mantissa as f64 * (exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64).exp2()
    } else {
        digits.parse().ok()?
    };
    from_float(suffix.unwrap_or(Scalar::ABSTRACT_FLOAT), x)
}

pub fn write_literal(literal: Literal) -> Option<String> {
    Some(match literal {
        // The least integers have no literal.
        Literal::AbstractInt(i64::MIN) => format!("({} - 1)", i64::MIN + 1),
        Literal::I32(i32::MIN) => format!("({}i - 1i)", i32::MIN + 1),
        Literal::AbstractInt(n) => n.to_string(),
        Literal::I32(n) => format!("{n}i"),
        Literal::U32(n) => format!("{n}u"),
        Literal::AbstractFloat(x) => format!("{x:e}"),
        Literal::F32(x) => format!("{x:e}f"),
        Literal::F16(x) => format!("{:e}h", f32::from(x)),
        Literal::Bool(truth) => truth.to_string(),
        _ => return None,
    })
}
