//! Refuses shaders that would overflow a compiler's stack or keep a driver busy for ever.

use naga::valid::ModuleInfo;
use naga::{Module, Statement, TypeInner};

use super::tokens::{Kind, tokens};
use super::{Composed, visit_statements};
use crate::diagnostic::Diagnostic;

/// Open brackets and blocks, with each `else` of a chain counting as one more.
pub(super) const MAX_NESTING: usize = 400;
pub(super) const MAX_OPERATORS: usize = 2_000;
/// naga's time grows with the square of a function's length.
pub(super) const MAX_FUNCTION_TOKENS: usize = 100_000;
/// Drivers inline every call, so this is the size that they compile.
const MAX_INLINED_EXPRESSIONS: usize = 1_000_000;
pub(super) const MAX_VARIABLE_BYTES: u32 = 256 << 10;

/// What has piled up inside one pair of brackets, on top of what had outside it.
#[derive(Clone, Copy, Default)]
struct Depth {
    nesting: usize,
    operators: usize,
}

pub fn check_text(source: &Composed) -> Result<(), Diagnostic> {
    let (mut outer, mut depth) = (Vec::<Depth>::new(), Depth::default());
    let (mut previous, mut function_tokens) = ("", None);
    for token in tokens(&source.text).filter(|token| !token.is_comment()) {
        let floor = outer.last().copied().unwrap_or_default();
        match token.text {
            "(" | "[" | "{" => {
                depth.operators = if token.text == "{" { 0 } else { depth.operators + 1 };
                outer.push(depth);
                depth.nesting += 1;
            }
            ")" | "]" | "}" => depth = outer.pop().unwrap_or_default(),
            ";" | "," => depth.operators = floor.operators,
            "else" => depth.nesting += 1,
            "if" if previous != "else" => depth.nesting = floor.nesting + 1,
            _ if token.kind == Kind::Symbol => depth.operators += 1,
            _ => {}
        }
        function_tokens = match token.text {
            "fn" => Some(0),
            "}" if outer.is_empty() => None,
            _ => function_tokens.map(|count| count + 1),
        };
        previous = token.text;
        let fail = |message| Err(source.error(Some(token.range()), message));
        if depth.nesting > MAX_NESTING {
            return fail(format!("blocks, brackets and `else if`s nest more than {MAX_NESTING} deep here"));
        }
        if function_tokens > Some(MAX_FUNCTION_TOKENS) {
            return fail(format!("this function is longer than {MAX_FUNCTION_TOKENS} tokens"));
        }
        if depth.operators > MAX_OPERATORS {
            return fail(format!("this expression has more than {MAX_OPERATORS} operators"));
        }
    }
    Ok(())
}

pub fn check_module(source: &Composed, module: &Module) -> Result<(), Diagnostic> {
    let check_size =
        |ty: naga::Handle<naga::Type>, span: naga::Span| match module.types[ty].inner.try_size(module.to_ctx()) {
            Some(..=MAX_VARIABLE_BYTES) => Ok(()),
            _ => Err(source
                .error(span.to_range(), format!("this variable is larger than {} KiB", MAX_VARIABLE_BYTES >> 10))
                .hint("large data belongs in a `var<storage>` buffer")),
        };
    for (handle, variable) in module.global_variables.iter() {
        if !matches!(variable.space, naga::AddressSpace::Storage { .. }) {
            check_size(variable.ty, module.global_variables.get_span(handle))?;
        }
    }
    // A function comes after those it calls.
    let mut inlined: Vec<usize> = Vec::new();
    for function in super::all_functions(module) {
        for (handle, local) in function.local_variables.iter() {
            check_size(local.ty, function.local_variables.get_span(handle))?;
        }
        let mut size = function.expressions.len() + 1;
        let mut too_large = None;
        visit_statements(&function.body, &mut |statement, span| {
            if let Statement::Call { function: callee, .. } = statement {
                size = size.saturating_add(inlined.get(callee.index()).copied().unwrap_or(0));
                too_large = too_large.or((size > MAX_INLINED_EXPRESSIONS).then_some(span));
            }
        });
        if let Some(span) = too_large {
            let message = format!("with its calls inlined, this function passes {MAX_INLINED_EXPRESSIONS} operations");
            return Err(source.error(span.to_range(), message));
        }
        inlined.push(size);
    }
    Ok(())
}

/// A huge array that is no variable's, such as `array<f32, 200000000>()` or a copy of a buffer, stalls a driver too.
pub fn check_values(source: &Composed, module: &Module, info: &ModuleInfo) -> Result<(), Diagnostic> {
    // A table that is written out may be of any size, and takes at least two characters for four bytes.
    let most = (2 * source.text.len()).max(MAX_VARIABLE_BYTES as usize);
    let is_huge = |ty: &TypeInner| ty.try_size(module.to_ctx()).is_none_or(|size| size as usize > most);
    if !module.types.iter().any(|(_, ty)| is_huge(&ty.inner)) {
        return Ok(());
    }
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries = module.entry_points.iter().enumerate().map(|(at, entry)| (&entry.function, info.get_entry_point(at)));
    for (function, info) in functions.chain(entries) {
        let mut values = function.expressions.iter().map(|(value, _)| value);
        if let Some(value) = values.find(|&value| is_huge(info[value].ty.inner_with(&module.types))) {
            let message = format!("this value is larger than {} KiB", MAX_VARIABLE_BYTES >> 10);
            let problem = source.error(function.expressions.get_span(value).to_range(), message);
            return Err(problem.hint("large data belongs in a `var<storage>` buffer"));
        }
    }
    Ok(())
}
