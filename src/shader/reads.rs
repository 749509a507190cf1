//! Which bytes of its uniforms an entry point reads. A picture that reads no time need not be redrawn.

use std::ops::Range;

use naga::{Expression, Function, GlobalVariable, Handle, Module, Statement, Type, TypeInner};

use super::rewrite::walk::{callees, statements};

pub fn uniform_reads(module: &Module, entry: &naga::EntryPoint) -> Vec<(Handle<GlobalVariable>, Range<u32>)> {
    let mut reads = Vec::new();
    for function in reached(module, entry) {
        let mut read =
            |pointer| reads.extend(place(module, function, pointer).map(|place| (place.variable, place.bytes)));
        for (_, expression) in function.expressions.iter() {
            if let Expression::Load { pointer } = *expression {
                read(pointer);
            }
        }
        statements(&function.body, &mut |statement, _| {
            if let Statement::Call { arguments, .. } = statement {
                arguments.iter().copied().for_each(&mut read);
            }
        });
    }
    reads
}

/// Its own function, and all that this calls.
pub fn reached<'a>(module: &'a Module, entry: &'a naga::EntryPoint) -> impl Iterator<Item = &'a Function> {
    let called = callees(module, &entry.function).into_iter().map(|callee| &module.functions[callee]);
    std::iter::once(&entry.function).chain(called)
}

struct Place {
    variable: Handle<GlobalVariable>,
    bytes: Range<u32>,
    /// Known while the pointer has gone through struct members only.
    ty: Option<Handle<Type>>,
}

fn place(module: &Module, function: &Function, pointer: Handle<Expression>) -> Option<Place> {
    let whole = |variable, start: u32, ty: Handle<Type>| Place {
        variable,
        bytes: start..start + module.types[ty].inner.size(module.to_ctx()),
        ty: Some(ty),
    };
    match function.expressions[pointer] {
        Expression::GlobalVariable(handle) => {
            let variable = &module.global_variables[handle];
            (variable.space == naga::AddressSpace::Uniform).then(|| whole(handle, 0, variable.ty))
        }
        Expression::AccessIndex { base, index } => {
            let base = place(module, function, base)?;
            Some(match base.ty.map(|ty| &module.types[ty].inner) {
                Some(TypeInner::Struct { members, .. }) => {
                    let member = &members[index as usize];
                    whole(base.variable, base.bytes.start + member.offset, member.ty)
                }
                _ => Place { ty: None, ..base },
            })
        }
        Expression::Access { base, .. } => Some(Place { ty: None, ..place(module, function, base)? }),
        _ => None,
    }
}
