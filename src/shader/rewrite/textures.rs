//! Changing the format of a storage texture, for a language whose types have none.

use naga::{AddressSpace, Expression, Function, GlobalVariable, ImageClass, Module, Span, Statement, Type, TypeInner};

use super::code::{Global, Value};
use super::walk;

/// The global variable that a value is.
pub fn global(function: &Function, value: Value) -> Option<Global> {
    match function.expressions[value] {
        Expression::GlobalVariable(global) => Some(global),
        _ => None,
    }
}

/// Lets `change` see each texture. A parameter then takes the type of the texture, sampler or buffer that it is given.
pub fn change_storage(module: &mut Module, mut change: impl FnMut(Global, &GlobalVariable, &mut ImageClass)) {
    for (handle, variable) in module.global_variables.iter_mut() {
        if let TypeInner::Image { dim, arrayed, mut class } = module.types[variable.ty].inner {
            change(handle, variable, &mut class);
            let inner = TypeInner::Image { dim, arrayed, class };
            variable.ty = module.types.insert(Type { name: None, inner }, Span::UNDEFINED);
        }
    }
    // Callers come after their callees, and entry points last.
    let callers: Vec<_> = module.functions.iter().map(|(handle, _)| handle).collect();
    for index in (0..callers.len() + module.entry_points.len()).rev() {
        let caller = match callers.get(index) {
            Some(&handle) => &module.functions[handle],
            None => &module.entry_points[index - callers.len()].function,
        };
        let mut given = Vec::new();
        walk::statements(&caller.body, &mut |statement, _| {
            let Statement::Call { function, arguments, .. } = statement else { return };
            for (at, &argument) in arguments.iter().enumerate() {
                let ty = match caller.expressions[argument] {
                    Expression::GlobalVariable(global) => match module.global_variables[global] {
                        GlobalVariable { space: space @ AddressSpace::Storage { .. }, ty: base, .. } => module
                            .types
                            .insert(Type { name: None, inner: TypeInner::Pointer { base, space } }, Span::UNDEFINED),
                        GlobalVariable { ty, .. } => ty,
                    },
                    Expression::FunctionArgument(own) => caller.arguments[own as usize].ty,
                    _ => continue,
                };
                if matches!(
                    module.types[ty].inner,
                    TypeInner::Image { .. }
                        | TypeInner::Sampler { .. }
                        | TypeInner::Pointer { space: AddressSpace::Storage { .. }, .. }
                ) {
                    given.push((*function, at, ty));
                }
            }
        });
        for (function, at, ty) in given {
            module.functions[function].arguments[at].ty = ty;
        }
    }
}
