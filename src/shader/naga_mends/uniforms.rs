//! Uniforms whose layout is not OpenGL's std140 are read as plain words.
//!
//! naga refuses arrays with a stride under 16 bytes, writes invalid SPIR-V for a matrix of two rows in a nested
//! struct, and leaves all offsets to std140 in GLSL (wgpu#4611).

use std::collections::HashMap;
use std::num::NonZeroU32;

use naga::proc::TypeResolution;
use naga::{
    AddressSpace, ArraySize, BinaryOperator as Op, Expression, Handle, MathFunction, Module, Scalar, ScalarKind, Span,
    Type, TypeInner, UniqueArena,
};

use super::expressions;
use crate::shader::rewrite::code::{Code, Global, Value, add_type, vec4_type};
use crate::shader::rewrite::walk;

pub fn flatten(module: &mut Module) {
    flatten_where(module, |module, ty| std140(module, ty).is_none());
}

/// For WebGL2, where wgpu wants each uniform's size to be a multiple of 16 bytes.
pub fn round_up(module: &mut Module) {
    flatten_where(module, |module, ty| !ty.size(module.to_ctx()).is_multiple_of(16));
}

fn flatten_where(module: &mut Module, is_wanted: impl Fn(&Module, &TypeInner) -> bool) {
    // naga's own 64-bit numbers would take two words each.
    if module.types.iter().any(|(_, ty)| ty.inner.scalar().is_some_and(|scalar| scalar.width == 8)) {
        return;
    }
    let mut flattened = HashMap::new();
    let uniforms = module.global_variables.iter().filter(|(_, variable)| variable.space == AddressSpace::Uniform);
    for (handle, ty) in uniforms.map(|(handle, variable)| (handle, variable.ty)).collect::<Vec<_>>() {
        let inner = module.types[ty].inner.clone();
        if is_wanted(module, &inner)
            && let Some(rows) = NonZeroU32::new(inner.size(module.to_ctx()).div_ceil(16))
        {
            let base = vec4_type(module, Scalar::U32);
            let words = add_type(module, TypeInner::Array { base, size: ArraySize::Constant(rows), stride: 16 });
            module.global_variables[handle].ty = words;
            flattened.insert(handle, ty);
        }
    }
    if flattened.is_empty() {
        return;
    }
    let mut types = module.types.take();
    for function in walk::functions_mut(module) {
        let (old, mut places) = (function.expressions.clone(), HashMap::<Value, Place>::new());
        expressions::replace(function, |code, handle, expression| {
            let place = match (&old[handle], expression) {
                (&Expression::GlobalVariable(variable), _) => {
                    Place { variable, ty: *flattened.get(&variable)?, bytes: 0, more_bytes: None }
                }
                (Expression::AccessIndex { base, index }, _) => places.get(base)?.part(&mut types, *index)?,
                (Expression::Access { base, .. }, &Expression::Access { index, .. }) => {
                    places.get(base)?.element(code, &mut types, index)?
                }
                (Expression::Load { pointer }, _) => return places.get(pointer)?.load(code, &mut types),
                _ => return None,
            };
            let unused = code.pointer(place.variable);
            places.insert(handle, place);
            Some(unused)
        });
    }
    module.types = types;
}

/// A type's alignment and size, if std140 and every back end lay it out as the module does.
fn std140(module: &Module, ty: &TypeInner) -> Option<(u32, u32)> {
    let size = ty.size(module.to_ctx());
    match *ty {
        TypeInner::Matrix { rows, scalar, .. } => {
            let column = (rows as u32).next_power_of_two() * u32::from(scalar.width);
            (column >= 16).then_some((column, size))
        }
        TypeInner::Array { base, stride, .. } => {
            let (alignment, element) = std140(module, &module.types[base].inner)?;
            (stride.is_multiple_of(16) && stride == element.next_multiple_of(alignment)).then_some((16, size))
        }
        TypeInner::Struct { ref members, .. } => {
            let end = members.iter().try_fold(0u32, |end, member| {
                let (alignment, size) = std140(module, &module.types[member.ty].inner)?;
                (member.offset == end.next_multiple_of(alignment)).then_some(member.offset + size)
            })?;
            Some((16, end.next_multiple_of(16)))
        }
        _ => Some((size.next_power_of_two(), size)),
    }
}

/// Part of a flattened variable.
struct Place {
    variable: Global,
    ty: Handle<Type>,
    /// Its offset: what is known now, and what only when it runs.
    bytes: u32,
    more_bytes: Option<Value>,
}

impl Place {
    /// How many parts it has, and the bytes from one to the next unless they are members.
    fn parts(&self, types: &UniqueArena<Type>) -> Option<(u32, u32)> {
        let stride = match types[self.ty].inner {
            TypeInner::Vector { scalar, .. } => scalar.width.into(),
            TypeInner::Matrix { rows, scalar, .. } => (rows as u32).next_power_of_two() * u32::from(scalar.width),
            TypeInner::Array { stride, .. } => stride,
            _ => 0,
        };
        Some((types[self.ty].inner.components()?, stride))
    }

    fn part(&self, types: &mut UniqueArena<Type>, index: u32) -> Option<Self> {
        let offset = match &types[self.ty].inner {
            TypeInner::Struct { members, .. } => members.get(index as usize)?.offset,
            _ => index * self.parts(types)?.1,
        };
        let ty = match types[self.ty].inner.component_type(index as usize)? {
            TypeResolution::Handle(ty) => ty,
            TypeResolution::Value(inner) => types.insert(Type { name: None, inner }, Span::UNDEFINED),
        };
        Some(Self { ty, bytes: self.bytes + offset, ..*self })
    }

    fn element(&self, code: &mut Code, types: &mut UniqueArena<Type>, index: Value) -> Option<Self> {
        let (count, stride) = self.parts(types)?;
        let index = code.add(Expression::As { expr: index, kind: ScalarKind::Uint, convert: Some(4) });
        let last = code.u32(count - 1);
        let index = code.add(expressions::math(MathFunction::Min, index, Some(last)));
        let bytes = code.binary_u32(index, Op::Multiply, stride);
        let more_bytes = Some(self.more_bytes.map_or(bytes, |outer| code.binary(outer, Op::Add, bytes)));
        Some(Self { more_bytes, ..self.part(types, 0)? })
    }

    fn load(&self, code: &mut Code, types: &mut UniqueArena<Type>) -> Option<Value> {
        let TypeInner::Scalar(scalar) = types[self.ty].inner else {
            let parts = (0..self.parts(types)?.0).map(|index| self.part(types, index)?.load(code, types));
            let components = parts.collect::<Option<_>>()?;
            return Some(code.add(Expression::Compose { ty: self.ty, components }));
        };
        // The digit of the offset that counts units of this many bytes.
        let digit = |code: &mut Code, base: Value, unit: u32, mask: u32| match self.more_bytes {
            None => code.index(base, (self.bytes / unit) & mask),
            Some(more) => {
                let bytes = code.binary_u32(more, Op::Add, self.bytes);
                let units = code.binary_u32(bytes, Op::ShiftRight, unit.ilog2());
                let index = code.binary_u32(units, Op::And, mask);
                code.add(Expression::Access { base, index })
            }
        };
        let rows = code.pointer(self.variable);
        let row = digit(code, rows, 16, u32::MAX);
        let row = code.load(row);
        let word = digit(code, row, 4, 3);
        if scalar != Scalar::F16 {
            return Some(code.add(Expression::As { expr: word, kind: scalar.kind, convert: None }));
        }
        let halves = code.add(expressions::math(MathFunction::Unpack2x16float, word, None));
        let expr = digit(code, halves, 2, 1);
        Some(code.add(Expression::As { expr, kind: scalar.kind, convert: Some(scalar.width) }))
    }
}
