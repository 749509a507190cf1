//! Each `cbuffer` gets a type with the offsets and the order of numbers that a Direct3D program would upload.

use std::collections::{HashMap, HashSet};

use naga::{
    BinaryOperator, Expression, Function, Handle, MathFunction, Module, Span, StructMember, Type, TypeInner,
    UniqueArena, VectorSize,
};

use super::spirv::Layout;
use crate::shader::naga_mends::replace_expressions;
use crate::shader::rewrite::code::{Code, Value};
use crate::shader::rewrite::walk;

/// The names of a struct and of a member.
pub type Member = (String, String);
type Types = UniqueArena<Type>;

/// Returns the matrices that need a camera's matrix transposed, going by their majorness and by their side in `mul`.
pub fn lay_out(module: &mut Module, layouts: &[Option<Layout>]) -> Vec<Member> {
    let sides = Sides::count(module);
    let (mut buffers, mut matrices) = (HashMap::new(), Vec::new());
    for ((handle, variable), layout) in module.global_variables.iter_mut().zip(layouts) {
        if let Some(layout) = layout {
            buffers.insert(handle, Part { ty: variable.ty, layout });
            variable.ty = stored(&mut module.types, buffers[&handle], &mut matrices);
        }
    }
    for (_, function) in module.functions.iter_mut() {
        let old = function.expressions.clone();
        // Pointers into a buffer, and those that have become values since they lead into a transposed matrix.
        let (mut parts, mut loaded) = (HashMap::<Value, Part>::new(), HashSet::new());
        replace_expressions(function, |code, handle, expression| {
            let (pointer, part) = match (&old[handle], expression) {
                (Expression::GlobalVariable(global), _) => (None, *buffers.get(global)?),
                (Expression::AccessIndex { base, .. } | Expression::Access { base, .. }, _)
                    if loaded.contains(base) =>
                {
                    loaded.insert(handle);
                    return None;
                }
                (Expression::AccessIndex { base: whole, .. }, &Expression::AccessIndex { base, index }) => {
                    let (index, part) = parts.get(whole)?.child(&module.types, index)?;
                    (Some(code.index(base, index)), part)
                }
                (Expression::Access { base, .. }, _) => {
                    let (_, part) = parts.get(base)?.child(&module.types, 0)?;
                    (Some(code.add(expression.clone())), part)
                }
                (Expression::Load { pointer: own }, &Expression::Load { pointer }) => {
                    return if loaded.contains(own) {
                        Some(pointer)
                    } else {
                        Some(parts.get(own)?.load(code, &module.types, pointer))
                    };
                }
                _ => return None,
            };
            if let (Some(pointer), Layout::Transposed) = (pointer, part.layout) {
                loaded.insert(handle);
                return Some(part.load(code, &module.types, pointer));
            }
            parts.insert(handle, part);
            pointer
        });
    }
    let needs_transposing = |(member, is_by_columns): &(Member, bool)| {
        sides.follows_vector(member).is_some_and(|follows_vector| follows_vector == *is_by_columns)
    };
    matrices.into_iter().filter(needs_transposing).map(|(member, _)| member).collect()
}

/// Some of a buffer, with the type that the code has for it.
#[derive(Clone, Copy)]
struct Part<'a> {
    ty: Handle<Type>,
    layout: &'a Layout,
}

impl Part<'_> {
    /// A member or element, with its index in the buffer, where `packoffset` may have moved it.
    fn child(self, types: &Types, index: u32) -> Option<(u32, Self)> {
        match (&types[self.ty].inner, self.layout) {
            (&TypeInner::Array { base, .. }, Layout::Array(_, layout)) => Some((index, Self { ty: base, layout })),
            (TypeInner::Struct { members, .. }, Layout::Struct(layouts)) => {
                let (offset, layout) = layouts.get(index as usize)?;
                let before = layouts.iter().filter(|(other, _)| other < offset).count();
                Some((before as u32, Self { ty: members.get(index as usize)?.ty, layout }))
            }
            _ => None,
        }
    }

    fn load(self, code: &mut Code, types: &Types, pointer: Value) -> Value {
        match self.layout {
            Layout::Plain => code.load(pointer),
            Layout::Transposed => {
                let arg = code.load(pointer);
                code.add(Expression::Math { fun: MathFunction::Transpose, arg, arg1: None, arg2: None, arg3: None })
            }
            Layout::Array(..) | Layout::Struct(_) => {
                let count = types[self.ty].inner.components().unwrap_or(0).min(MAX_COPIED);
                let children = (0..count).filter_map(|index| self.child(types, index));
                let load = |(index, child): (u32, Self)| {
                    let pointer = code.index(pointer, index);
                    child.load(code, types, pointer)
                };
                let components = children.map(load).collect();
                code.add(Expression::Compose { ty: self.ty, components })
            }
        }
    }
}

/// A buffer with more elements than this is over the limit on its size, and is refused for that.
const MAX_COPIED: u32 = 4096;

/// Its type in the buffer. Notes each 4×4 matrix, and whether it is stored by columns.
fn stored(types: &mut Types, part: Part, matrices: &mut Vec<(Member, bool)>) -> Handle<Type> {
    let Type { name, inner } = types[part.ty].clone();
    let inner = match (inner, part.layout) {
        (TypeInner::Matrix { columns, rows, scalar }, Layout::Transposed) => {
            TypeInner::Matrix { columns: rows, rows: columns, scalar }
        }
        (TypeInner::Array { base, size, .. }, Layout::Array(stride, layout)) => {
            TypeInner::Array { base: stored(types, Part { ty: base, layout }, matrices), size, stride: *stride }
        }
        (TypeInner::Struct { members, .. }, Layout::Struct(layouts)) => {
            let place = |(member, (offset, layout)): (StructMember, &(u32, Layout))| {
                if is_4x4(&types[member.ty].inner) {
                    let names = (name.clone().unwrap_or_default(), member.name.clone().unwrap_or_default());
                    matrices.push((names, matches!(layout, Layout::Transposed)));
                }
                StructMember { ty: stored(types, Part { ty: member.ty, layout }, matrices), offset: *offset, ..member }
            };
            let mut members: Vec<_> = members.into_iter().zip(layouts).map(place).collect();
            members.sort_by_key(|member| member.offset);
            let end = members.last().map_or(0, |last| last.offset.saturating_add(size(types, last.ty)));
            TypeInner::Struct { members, span: end.checked_next_multiple_of(16).unwrap_or(end) }
        }
        _ => return part.ty,
    };
    types.insert(Type { name, inner }, Span::UNDEFINED)
}

fn size(types: &Types, ty: Handle<Type>) -> u32 {
    let nothing = Module::default();
    types[ty].inner.try_size(nothing.to_ctx()).unwrap_or(u32::MAX)
}

fn is_4x4(ty: &TypeInner) -> bool {
    matches!(ty, TypeInner::Matrix { columns: VectorSize::Quad, rows: VectorSize::Quad, .. })
}

/// How much more often 4×4 matrices stand in `mul(vector, matrix)` than in `mul(matrix, vector)`.
#[derive(Default)]
struct Sides {
    of_members: HashMap<Member, i32>,
    of_all: i32,
}

impl Sides {
    fn count(module: &Module) -> Self {
        let mut sides = Self::default();
        for function in walk::functions(module) {
            let types = walk::types(module, function);
            let ty = |value: Value| types.get(value.index()).map(|ty| ty.inner_with(&module.types));
            let is_vector = |value| matches!(ty(value), Some(TypeInner::Vector { .. }));
            for (_, expression) in function.expressions.iter() {
                // glslang swaps the sides, since it transposes every matrix.
                let (matrix, vote) = match *expression {
                    Expression::Binary { op: BinaryOperator::Multiply, left, right } if is_vector(right) => (left, 1),
                    Expression::Binary { op: BinaryOperator::Multiply, left, right } if is_vector(left) => (right, -1),
                    _ => continue,
                };
                if ty(matrix).is_some_and(is_4x4) {
                    sides.of_all += vote;
                    if let Some(member) = loaded_member(module, function, matrix, &ty) {
                        *sides.of_members.entry(member).or_default() += vote;
                    }
                }
            }
        }
        sides
    }

    /// One that is only multiplied by other matrices goes with the rest of the file.
    fn follows_vector(&self, member: &Member) -> Option<bool> {
        let votes = self.of_members.get(member).copied().unwrap_or(self.of_all);
        (votes != 0).then_some(votes > 0)
    }
}

fn loaded_member<'a>(
    module: &Module,
    function: &Function,
    value: Value,
    ty: &dyn Fn(Value) -> Option<&'a TypeInner>,
) -> Option<Member> {
    let Expression::Load { pointer } = function.expressions[value] else { return None };
    let Expression::AccessIndex { base, index } = function.expressions[pointer] else { return None };
    let TypeInner::Pointer { base: owner, .. } = *ty(base)? else { return None };
    let Type { name, inner: TypeInner::Struct { members, .. } } = &module.types[owner] else { return None };
    name.clone().zip(members.get(index as usize)?.name.clone())
}
