//! Between the author's parameters and results, and the scalars and vectors that a stage takes and gives.

use naga::proc::TypeResolution;
use naga::{BinaryOperator, Expression, Handle, Literal, Scalar, Span, Type, TypeInner, UniqueArena};

use super::varyings::parts;
use crate::shader::rewrite::code::{Code, Value};

pub type Types = UniqueArena<Type>;

pub fn add_type(types: &mut Types, inner: &TypeInner) -> Handle<Type> {
    types.insert(Type { name: None, inner: inner.clone() }, Span::UNDEFINED)
}

/// A value of this type from the next scalars and vectors.
pub fn gather(
    code: &mut Code,
    types: &Types,
    ty: &TypeResolution,
    values: &mut dyn Iterator<Item = Value>,
) -> Option<Value> {
    match &parts(types, ty)[..] {
        [] => values.next(),
        parts => {
            let components = parts.iter().map(|part| gather(code, types, part, values)).collect::<Option<_>>()?;
            Some(code.add(Expression::Compose { ty: ty.handle()?, components }))
        }
    }
}

pub fn scatter(code: &mut Code, types: &Types, value: Value, ty: &TypeResolution, values: &mut Vec<Value>) {
    let parts = parts(types, ty);
    values.extend(parts.is_empty().then_some(value));
    for (part, index) in parts.iter().zip(0..) {
        let own = code.index(value, index);
        scatter(code, types, own, part, values);
    }
}

/// Between scalars and vectors. Components that are missing are those of (0, 0, 0, 1).
pub fn convert(code: &mut Code, types: &mut Types, mut value: Value, from: &TypeInner, to: &TypeInner) -> Value {
    let shape = |ty: &TypeInner| (ty.components().unwrap_or(1), ty.scalar().unwrap_or(Scalar::F32));
    let ((has, old), (wants, scalar)) = (shape(from), shape(to));
    if old != scalar {
        value = code.add(Expression::As { expr: value, kind: scalar.kind, convert: Some(scalar.width) });
    }
    if has == wants {
        return value;
    }
    let mut component = |index: u32| match index {
        0 if has == 1 => value,
        _ if index < has => code.index(value, index),
        _ => code.add(Expression::Literal(Literal::new((index == 3).into(), scalar).unwrap_or(Literal::F32(0.0)))),
    };
    match (0..wants).map(&mut component).collect::<Vec<_>>() {
        components if wants == 1 => components[0],
        components => code.add(Expression::Compose { ty: add_type(types, to), components }),
    }
}

/// WebGPU gives a pixel 1 / w, and Direct3D gives it w.
pub fn with_clip_w(code: &mut Code, ty: Handle<Type>, position: Value) -> Value {
    let ([x, y, z, inverse], one) = ([0, 1, 2, 3].map(|axis| code.index(position, axis)), code.f32(1.0));
    let w = code.binary(one, BinaryOperator::Divide, inverse);
    code.add(Expression::Compose { ty, components: vec![x, y, z, w] })
}
