//! Values as words, and whether the operands behind one are finite.

use std::collections::HashSet;

use naga::proc::TypeResolution;
use naga::{AddressSpace, ArraySize, Expression, Function, Module, ScalarKind, TypeInner};

use super::known::Known;
use super::script::Form;
use crate::shader::rewrite::code::{Code, Value};
use crate::shader::rewrite::declarations::OPAQUE;
use crate::shader::rewrite::walk;

/// Of one value. Each has its own place in the code, which has to be compiled.
const MAX_NUMBERS: u32 = 256;

/// A pointer has the form of what it leads to.
pub fn form(module: &Module, ty: &TypeResolution) -> Form {
    form_within(module, ty, MAX_NUMBERS)
}

fn form_within(module: &Module, ty: &TypeResolution, room: u32) -> Form {
    let of_handle = |ty, room| form_within(module, &TypeResolution::Handle(ty), room);
    let list = |item: Form, length: u32| match room.checked_div(item.words()) {
        Some(fitting @ 1..) => Form::List { item: Box::new(item), kept: length.min(fitting), length },
        _ => Form::None,
    };
    if ty.handle().is_some_and(|ty| module.types[ty].name.as_deref() == Some(OPAQUE)) {
        return Form::None;
    }
    let inner = ty.inner_with(&module.types);
    match *inner {
        _ if inner.scalar_width() > Some(4) => Form::None,
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) if room > 0 => Form::Number(scalar.kind),
        TypeInner::Vector { size, scalar } if room >= size as u32 => Form::Vector(scalar.kind, size as u32),
        TypeInner::Matrix { columns, rows, scalar } => list(Form::Vector(scalar.kind, rows as u32), columns as u32),
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => list(of_handle(base, room), length.get()),
        TypeInner::Struct { ref members, .. } => {
            let mut room = room;
            let member = |member: &naga::StructMember| {
                let left_out = || Form::List { item: Box::new(Form::None), kept: 0, length: 1 };
                let form = Some(of_handle(member.ty, room)).filter(|form| form.words() > 0).unwrap_or_else(left_out);
                room -= form.words();
                (member.name.as_deref().unwrap_or_default().into(), form)
            };
            Form::Struct(members.iter().map(member).collect())
        }
        _ => inner.pointer_base_type().map_or(Form::None, |pointee| form_within(module, &pointee, room)),
    }
}

/// Hands on each number's kind and bits, in the order in which [`Form`] has them.
pub fn words(code: &mut Code, value: Value, form: &Form, is_pointer: bool, take: &mut dyn FnMut(ScalarKind, Value)) {
    let mut part = |code: &mut Code, index, form| {
        let part = code.index(value, index);
        words(code, part, form, is_pointer, take);
    };
    match *form {
        Form::None => {}
        Form::List { ref item, kept, .. } => (0..kept).for_each(|index| part(code, index, item)),
        Form::Struct(ref members) => (0..).zip(members).for_each(|(index, (_, form))| part(code, index, form)),
        Form::Number(kind) | Form::Vector(kind, _) => {
            let expr = if is_pointer { code.load(value) } else { value };
            let bits = match kind {
                ScalarKind::Uint => expr,
                ScalarKind::Bool => code.add(Expression::As { expr, kind: ScalarKind::Uint, convert: Some(4) }),
                _ => {
                    let wide = code.add(Expression::As { expr, kind, convert: Some(4) });
                    code.bitcast(wide, ScalarKind::Uint)
                }
            };
            match *form {
                Form::Vector(_, size) => (0..size).for_each(|index| take(kind, code.index(bits, index))),
                _ => take(kind, bits),
            }
        }
    }
}

/// What the values are worked out from: parts of `let`s, parameters, variables, texels and results of calls.
pub fn operands(
    module: &Module,
    Function { expressions, local_variables, .. }: &Function,
    known: &Known,
    values: &[Value],
) -> Vec<Value> {
    let (mut found, mut seen, mut pending) = (Vec::new(), HashSet::new(), values.to_vec());
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        let mut whole = value;
        while let Expression::Access { base, .. }
        | Expression::AccessIndex { base, .. }
        | Expression::Swizzle { vector: base, .. } = expressions[whole]
            && !known.values.contains_key(&whole)
        {
            whole = base;
        }
        match expressions[whole] {
            Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => {}
            Expression::ArrayLength(_) | Expression::ImageQuery { .. } => {}
            _ if known.values.contains_key(&whole) => found.push(value),
            Expression::Load { pointer } => match *walk::pointer_root(expressions, pointer) {
                // The host writes only finite numbers.
                Expression::GlobalVariable(global)
                    if module.global_variables[global].space == AddressSpace::Uniform => {}
                // A variable that the front end made holds a part of the same line.
                Expression::LocalVariable(local) if local_variables[local].name.is_none() => {}
                _ => found.push(value),
            },
            Expression::ImageSample { .. } | Expression::ImageLoad { .. } => found.push(value),
            ref other => {
                let mut other = other.clone();
                let operands = walk::expression_operands(&mut other);
                found.extend(operands.is_empty().then_some(value));
                pending.extend(operands.into_iter().map(|operand| *operand));
            }
        }
    }
    found
}
