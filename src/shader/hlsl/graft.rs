//! Adds generated WGSL to a module that did not come from WGSL.

use naga::{Expression, Function, Handle, Module, Span, Statement, Type};

use crate::shader::rewrite::walk;

/// The WGSL has variables, functions and entry points, whose types hold no other types. It sees nothing of the module.
pub fn add_wgsl(mut module: Module, wgsl: &str) -> Result<Module, String> {
    let mut added = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.message().to_owned())?;
    walk::map_spans(&mut added, &|_| Span::UNDEFINED);
    let types: Vec<_> = added.types.iter().map(|(_, ty)| module.types.insert(ty.clone(), Span::UNDEFINED)).collect();
    let retype = |ty: &mut Handle<Type>| *ty = types[ty.index()];
    let mut globals = Vec::new();
    for (_, mut variable, span) in added.global_variables.drain() {
        retype(&mut variable.ty);
        globals.push(module.global_variables.append(variable, span));
    }
    let adopt = |function: &mut Function, functions: &[Handle<Function>]| {
        function.arguments.iter_mut().for_each(|argument| retype(&mut argument.ty));
        function.result.iter_mut().for_each(|result| retype(&mut result.ty));
        function.local_variables.iter_mut().for_each(|(_, local)| retype(&mut local.ty));
        for (_, expression) in function.expressions.iter_mut() {
            match expression {
                Expression::Compose { ty, .. } | Expression::ZeroValue(ty) => retype(ty),
                Expression::GlobalVariable(global) => *global = globals[global.index()],
                Expression::CallResult(callee) => *callee = functions[callee.index()],
                _ => {}
            }
        }
        walk::rebuild(&mut function.body, &mut |mut statement, span, block| {
            if let Statement::Call { function: callee, .. } = &mut statement {
                *callee = functions[callee.index()];
            }
            block.push(statement, span);
        });
    };
    let mut functions = Vec::new();
    for (_, mut function, span) in added.functions.drain() {
        adopt(&mut function, &functions);
        functions.push(module.functions.append(function, span));
    }
    for mut entry in added.entry_points {
        adopt(&mut entry.function, &functions);
        module.entry_points.push(entry);
    }
    Ok(module)
}
