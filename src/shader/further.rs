//! naga's validator stops at the first mistake. With that function emptied, it gets to the next.

use std::collections::HashSet;

use naga::valid::{Capabilities, ModuleInfo, ValidationError, Validator};
use naga::{Expression, Function, Module, Span, Statement};

use super::frontend::Frontend;
use super::{Composed, explain_invalid, naga_mends};
use crate::diagnostic::Diagnostic;

/// How many more mistakes are looked for, since each takes one more pass over the whole shader.
pub fn budget(source: &Composed) -> usize {
    (naga_mends::MAX_REPARSED_BYTES / source.text.len().max(1)).min(20)
}

/// An error has one mistake from each function that has any, and leaves the module without those functions' code.
pub fn validate_all(frontend: &dyn Frontend, source: &Composed, module: &mut Module) -> Result<ModuleInfo, Diagnostic> {
    let validate = |module: &Module| {
        Validator::new(naga_mends::VALIDATION, Capabilities::all()).validate(module).map_err(Box::new)
    };
    let mut error = match validate(module) {
        Ok(info) => return Ok(info),
        Err(error) => error,
    };
    let (mut problem, mut emptied) = (explain_invalid(frontend, source, module, &error), HashSet::new());
    for _ in 0..budget(source) {
        match error.as_inner() {
            ValidationError::Function { handle, .. } if emptied.insert(*handle) => {
                empty(&mut module.functions[*handle])
            }
            ValidationError::EntryPoint { name, .. } => module.entry_points.retain(|entry| entry.name != *name),
            _ => break,
        }
        let Err(next) = validate(module) else { break };
        error = next;
        if !matches!(error.as_inner(), ValidationError::Function { handle, .. } if emptied.contains(handle)) {
            problem.more.push(explain_invalid(frontend, source, module, &error));
        }
    }
    Err(problem)
}

/// Leaves what its callers need.
pub fn empty(function: &mut Function) {
    let Function { name, mut arguments, mut result, .. } = std::mem::take(function);
    arguments.iter_mut().for_each(|argument| argument.binding = None);
    result.iter_mut().for_each(|result| result.binding = None);
    let zero = result.as_ref().map(|result| Expression::ZeroValue(result.ty));
    *function = Function { name, arguments, result, ..Function::default() };
    let value = zero.map(|zero| function.expressions.append(zero, Span::UNDEFINED));
    function.body.push(Statement::Return { value }, Span::UNDEFINED);
}

/// Each once, and from the top of each file. The first one's file stays first.
pub fn in_order(problem: Diagnostic) -> Diagnostic {
    let mut all: Vec<Diagnostic> = Vec::new();
    for next in problem.into_all() {
        let place = |problem: &Diagnostic| problem.span.as_ref().map(|span| (span.line, span.column));
        let later = all.iter().position(|known| known.file == next.file && place(known) > place(&next));
        let after_its_file = all.iter().rposition(|known| known.file == next.file).map_or(all.len(), |last| last + 1);
        if !all.contains(&next) {
            all.insert(later.unwrap_or(after_its_file), next);
        }
    }
    let first = all.remove(0);
    Diagnostic { more: all, ..first }
}
