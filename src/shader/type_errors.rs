//! The validator's complaints in the shader's own language. Left alone, they name naga's IR.

use naga::valid::{CallError, EntryPointError, ExpressionError, FunctionError, LocalVariableError, ValidationError};
use naga::{Expression, Function, Handle, Module, TypeInner};

use super::frontend::Frontend;
use crate::diagnostic::Diagnostic;

pub fn explain(mut problem: Diagnostic, error: &ValidationError, module: &Module, words: &dyn Frontend) -> Diagnostic {
    let name = |ty: &TypeInner| words.type_name(ty, module);
    let in_function = match error {
        ValidationError::Function { handle, source, .. } => Some((&module.functions[*handle], source)),
        ValidationError::EntryPoint { name, source: EntryPointError::Function(source), .. } => {
            module.entry_points.iter().find(|entry| entry.name == *name).map(|entry| (&entry.function, source))
        }
        _ => None,
    };
    if let Some(message) = in_function.and_then(|(function, error)| describe(error, function, module, name)) {
        problem = Diagnostic { message, hints: Vec::new(), ..problem };
    }
    match words.cure(error, &problem.message) {
        Some(cure) => Diagnostic { hints: vec![cure.into()], ..problem },
        None => problem,
    }
}

fn describe(
    error: &FunctionError,
    function: &Function,
    module: &Module,
    name: impl Fn(&TypeInner) -> String,
) -> Option<String> {
    let declared = |ty: Handle<naga::Type>| name(&module.types[ty].inner);
    let type_of = |expression: Handle<Expression>| {
        let context = naga::proc::ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
        let mut types = naga::front::Typifier::new();
        types.grow(expression, &function.expressions, &context).ok()?;
        Some(name(types.get(expression, &module.types)))
    };
    Some(match *error {
        FunctionError::InvalidStoreTypes { pointer, value } => {
            format!("this is {}, and cannot be assigned to {}", type_of(value)?, type_of(pointer)?)
        }
        FunctionError::InvalidReturnType { expression, expected_ty } => {
            let expected = expected_ty.map_or("nothing".into(), declared);
            format!("this returns {}, and must return {expected}", expression.map_or(Some("nothing".into()), type_of)?)
        }
        FunctionError::InvalidIfType(condition) => {
            format!("a condition must be bool, and this is {}", type_of(condition)?)
        }
        FunctionError::InvalidCall { error: CallError::ArgumentType { index, required, seen_expression }, .. } => {
            let (seen, required) = (type_of(seen_expression)?, declared(required));
            // Pointers go by the names of what they point at, so the two may read alike.
            (seen != required).then(|| format!("argument {} is {seen}, and must be {required}", index + 1))?
        }
        FunctionError::LocalVariable { handle, source: LocalVariableError::InitializerType, .. } => {
            let local = &function.local_variables[handle];
            format!("{} cannot be assigned to {}", type_of(local.init?)?, declared(local.ty))
        }
        FunctionError::Expression {
            source: ExpressionError::InvalidBinaryOperandTypes { ref lhs_type, ref rhs_type, .. },
            ..
        } => format!("this operator cannot combine {} and {}", name(lhs_type), name(rhs_type)),
        FunctionError::Expression { source: ExpressionError::Compose(_), .. } => {
            "these arguments do not add up to the constructor's type".into()
        }
        _ => return None,
    })
}
