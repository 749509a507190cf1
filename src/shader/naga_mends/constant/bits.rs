//! The built-in functions that work on a constant's bits.

use half::f16;
use naga::{Literal, Scalar};

use super::Value;
use super::built_ins::floats;
use super::number::{float, from_float, integer, wrapping};

pub fn bitcast(value: &Value, ty: &Value) -> Option<Value> {
    let (value, to) = (value.concrete().or_else(|| value.convert(Scalar::U32))?, ty.scalar()?);
    let bytes = value.components()?.into_iter().map(|literal| match literal {
        Literal::F16(x) => Some(x.to_le_bytes().to_vec()),
        Literal::F32(x) => Some(x.to_le_bytes().to_vec()),
        _ => Some(word(literal)?.to_le_bytes().to_vec()),
    });
    let bytes = bytes.collect::<Option<Vec<_>>>()?.concat();
    let components = bytes.chunks(to.width.into()).map(|chunk| match (to, chunk) {
        (Scalar::F16, &[a, b]) => from_float(to, f16::from_le_bytes([a, b]).into()),
        (Scalar::F32, &[a, b, c, d]) => from_float(to, f32::from_le_bytes([a, b, c, d]).into()),
        (_, &[a, b, c, d]) => wrapping(to, u32::from_le_bytes([a, b, c, d]).into()),
        _ => None,
    });
    Value::vector(components).filter(|result| result.has_shape_of(ty))
}

pub fn call(name: &str, arguments: &[Value]) -> Option<Value> {
    let unsigned = |value: &Value| word(value.convert(Scalar::U32)?.literal()?);
    let field = |offset, count| {
        let (offset, count) = (unsigned(offset)?, unsigned(count)?);
        (offset.checked_add(count)? <= 32).then_some((offset, count))
    };
    match (name, arguments) {
        ("extractBits", [value, offset, count]) => {
            let (offset, count) = field(offset, count)?;
            let extracted = value.concrete()?.components()?.into_iter().map(|literal| {
                wrapping(literal.scalar(), take(word(literal)?, offset, count, literal.scalar() == Scalar::I32))
            });
            Value::vector(extracted)
        }
        ("insertBits", [_, _, offset, count]) => {
            let (offset, count) = field(offset, count)?;
            let (pair, mask) = (Value::unify(&arguments[..2], None)?, ((1 << count) - 1) << offset);
            let insert =
                |old: Literal, new| wrapping(old.scalar(), integer(old)? & !mask | integer(new)? << offset & mask);
            pair[0].concrete()?.zip(&pair[1].concrete()?, &insert)
        }
        ("dot4I8Packed" | "dot4U8Packed", [a, b]) => {
            let (a, b, is_signed) = (unsigned(a)?, unsigned(b)?, name.contains('I'));
            let sum = (0..4).map(|byte| take(a, 8 * byte, 8, is_signed) * take(b, 8 * byte, 8, is_signed)).sum();
            wrapping(if is_signed { Scalar::I32 } else { Scalar::U32 }, sum).map(Value::Scalar)
        }
        (_, [value]) if let Some(format) = name.strip_prefix("pack") => pack(format, value),
        (_, [value]) if let Some(format) = name.strip_prefix("unpack") => unpack(format, unsigned(value)?),
        (_, [value]) => Value::vector(value.concrete()?.components()?.into_iter().map(|literal| count(name, literal))),
        _ => None,
    }
}

fn word(literal: Literal) -> Option<u32> {
    integer(literal).map(|n| n as u32)
}

/// `count` bits from `offset` on.
fn take(word: u32, offset: u32, count: u32, is_signed: bool) -> i128 {
    let bits = i128::from(word) >> offset & ((1 << count) - 1);
    if is_signed && 2 * bits >= 1 << count { bits - (1 << count) } else { bits }
}

fn count(name: &str, literal: Literal) -> Option<Literal> {
    let bits = word(literal)?;
    let result = match name {
        "countOneBits" => bits.count_ones(),
        "countLeadingZeros" => bits.leading_zeros(),
        "countTrailingZeros" => bits.trailing_zeros(),
        "reverseBits" => bits.reverse_bits(),
        "firstTrailingBit" if bits == 0 => u32::MAX,
        "firstTrailingBit" => bits.trailing_zeros(),
        "firstLeadingBit" if integer(literal)? < 0 => (!bits).checked_ilog2().unwrap_or(u32::MAX),
        "firstLeadingBit" => bits.checked_ilog2().unwrap_or(u32::MAX),
        _ => return None,
    };
    wrapping(literal.scalar(), result.into())
}

/// How many components a format packs into a word, their type, and the least and greatest that one holds.
fn layout(format: &str) -> Option<(u32, Scalar, i128, i128)> {
    Some(match format {
        "4x8snorm" => (4, Scalar::F32, -127, 127),
        "4x8unorm" => (4, Scalar::F32, 0, 255),
        "2x16snorm" => (2, Scalar::F32, -32767, 32767),
        "2x16unorm" | "2x16float" => (2, Scalar::F32, 0, 65535),
        "4xI8" => (4, Scalar::I32, -128, 127),
        "4xU8" => (4, Scalar::U32, 0, 255),
        _ => return None,
    })
}

fn pack(format: &str, value: &Value) -> Option<Value> {
    let clamped = format.strip_suffix("8Clamp").map(|stem| format!("{stem}8"));
    let (count, scalar, least, greatest) = layout(clamped.as_deref().unwrap_or(format))?;
    let value = value.convert(scalar).filter(|value| value.items().len() == count as usize)?;
    let fields: Vec<i128> = match floats(&value) {
        Some(_) if format == "2x16float" => {
            let halves = value.cast(Scalar::F16)?.components()?.into_iter();
            halves.map(|half| Some(f16::from_f64(float(half)?).to_bits().into())).collect::<Option<_>>()?
        }
        Some(floats) => floats.iter().map(|x| (0.5 + x * greatest as f64).floor() as i128).collect(),
        None => value.components()?.into_iter().map(integer).collect::<Option<_>>()?,
    };
    let (bits, clamps) = (32 / count, clamped.is_some() || scalar == Scalar::F32);
    let fields = fields.into_iter().rev().map(|n| if clamps { n.clamp(least, greatest) } else { n });
    wrapping(Scalar::U32, fields.fold(0, |word, n| word << bits | n & ((1 << bits) - 1))).map(Value::Scalar)
}

fn unpack(format: &str, word: u32) -> Option<Value> {
    let (count, scalar, least, greatest) = layout(format)?;
    let fields = (0..count).map(|index| take(word, index * 32 / count, 32 / count, least < 0));
    Value::vector(fields.map(|n| match scalar {
        _ if format == "2x16float" => from_float(scalar, f16::from_bits(n as u16).into()),
        Scalar::F32 => from_float(scalar, n.max(least) as f64 / greatest as f64),
        _ => wrapping(scalar, n),
    }))
}
