//! Passes a copy where a call takes a pointer to part of a variable, on which naga's SPIR-V back end panics.

use naga::{AddressSpace, Expression, Function, Handle, LocalVariable, Module, Span, Statement, Type, TypeInner};

use crate::shader::rewrite::code::{Code, Global, Value, add_private};
use crate::shader::rewrite::walk;

pub fn spill_arguments(module: &mut Module) {
    let parts: Vec<_> = walk::functions(module).map(|function| parts_passed(module, function)).collect();
    // The copy must be in the part's own address space.
    let mut with_copy =
        |(part, ty, space)| (part, ty, (space == AddressSpace::Private).then(|| add_private(module, ty)));
    let parts: Vec<Vec<(_, _, Option<Global>)>> =
        parts.into_iter().map(|parts| parts.into_iter().map(&mut with_copy).collect()).collect();
    for (function, parts) in walk::functions_mut(module).zip(parts).filter(|(_, parts)| !parts.is_empty()) {
        let Function { body, expressions, local_variables, .. } = function;
        walk::rebuild(body, &mut |mut statement, span, block| {
            let mut copies = Vec::new();
            if let Statement::Call { arguments, .. } = &mut statement {
                let mut code = Code::new(expressions, block);
                for argument in arguments {
                    let Some(&(part, ty, private)) = parts.iter().find(|(part, ..)| part == argument) else { continue };
                    let local = LocalVariable { name: None, ty, init: None };
                    *argument = code.add(match private {
                        Some(private) => Expression::GlobalVariable(private),
                        None => Expression::LocalVariable(local_variables.append(local, Span::UNDEFINED)),
                    });
                    copy(&mut code, part, *argument);
                    copies.push((*argument, part));
                }
            }
            block.push(statement, span);
            copies.into_iter().for_each(|(from, to)| copy(&mut Code::new(expressions, block), from, to));
        });
    }
}

fn copy(code: &mut Code, from: Value, pointer: Value) {
    let value = code.load(from);
    code.push(Statement::Store { pointer, value });
}

/// Each such pointer, with the type and the address space of the part.
fn parts_passed(module: &Module, function: &Function) -> Vec<(Value, Handle<Type>, AddressSpace)> {
    let mut found = Vec::new();
    walk::statements(&function.body, &mut |statement, _| {
        let Statement::Call { function: callee, arguments, .. } = statement else { return };
        for (&argument, parameter) in arguments.iter().zip(&module.functions[*callee].arguments) {
            if let TypeInner::Pointer { base, space } = module.types[parameter.ty].inner
                && matches!(function.expressions[argument], Expression::Access { .. } | Expression::AccessIndex { .. })
            {
                found.push((argument, base, space));
            }
        }
    });
    found
}
