//! Makes a pass draw one of its variables in place of its colour.

use naga::{Expression, Function, Handle, Interpolation, Module, Scalar, ScalarKind, ShaderStage, Statement, Type};

use super::code::{self, Code, Global};
use super::variables::{self, Declaration, Variable};
use super::walk;
use super::wrapper::{Output, Wrapper, free_location};

/// Afterwards `@location(0)` is a `vec4f` with the variable's last value in that invocation, unclamped:
/// `(v, v, v, 1)`, `(x, y, 0, 1)`, `(x, y, z, 1)` or all four. It is all zeros where the variable is never reached.
/// A vertex stage's is passed on as a varying.
///
/// The module has only the pass's entry points, and a statement for each of its [declarations](super::declarations).
pub fn show(module: &mut Module, variable: &Variable) {
    let of_stage = |stage| module.entry_points.iter().position(|entry| entry.stage == stage);
    let Some((entry, fragment)) = of_stage(variable.stage).zip(of_stage(ShaderStage::Fragment)) else { return };
    let ty = code::vec4_type(module, Scalar::F32);
    let shown = code::add_private(module, ty);
    for declaration in variables::declarations(module, entry).iter().filter(|found| found.variable == *variable) {
        let function = match declaration.function {
            Some(handle) => &mut module.functions[handle],
            None => &mut module.entry_points[entry].function,
        };
        copy_where_assigned(function, declaration, shown, ty);
    }

    let varying = (entry != fragment).then(|| {
        let mut vertex = Wrapper::new(module, entry);
        let mut outputs = vertex.call(|_, _, _| None);
        let mode = if variable.kind == ScalarKind::Float { Interpolation::Perspective } else { Interpolation::Flat };
        let binding = code::location(free_location(&outputs), mode);
        outputs.push(Output { ty, binding: binding.clone(), value: vertex.code().get(shown) });
        vertex.finish(outputs);
        binding
    });
    let mut fragment = Wrapper::new(module, fragment);
    let mut outputs = fragment.call(|_, _, _| None);
    let value = match varying {
        Some(binding) => fragment.input(ty, binding),
        None => fragment.code().get(shown),
    };
    outputs.retain(|output| !output.is_at(0));
    outputs.insert(0, Output { ty, binding: code::location(0, Interpolation::Perspective), value });
    fragment.finish(outputs);
}

fn copy_where_assigned(function: &mut Function, declaration: &Declaration, shown: Global, ty: Handle<Type>) {
    let (Function { expressions, body, .. }, local) = (function, Expression::LocalVariable(declaration.local));
    walk::rebuild(body, &mut |mut statement, span, block| {
        let assigns = match statement {
            Statement::Store { .. } | Statement::Call { .. } => walk::statement_operands(&mut statement)
                .into_iter()
                .any(|operand| *walk::pointer_root(expressions, *operand) == local),
            Statement::Block(_) => span == declaration.variable.span,
            _ => false,
        };
        block.push(statement, span);
        if assigns {
            let mut code = Code::new(expressions, block);
            let pointer = code.add(local.clone());
            let value = code.load(pointer);
            let value = code.float(value);
            let components = match declaration.variable.components {
                1 => vec![value, value, value, code.f32(1.0)],
                2 => vec![value, code.f32(0.0), code.f32(1.0)],
                3 => vec![value, code.f32(1.0)],
                _ => return code.set(shown, value),
            };
            let colour = code.add(Expression::Compose { ty, components });
            code.set(shown, colour);
        }
    });
}
