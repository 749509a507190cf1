//! Gives every `let` and `var` of WGSL a statement.
//!
//! naga keeps none for a `let` or for a `var`'s constant first value, and only the last name of `let b = a`. So the text
//! is parsed again with `if NAME {}` after each, which its parser takes for any type and which holds both the place and
//! the value. Then each `let` is copied to a variable of its name that nothing reads. So a declaration is a `Store` with
//! its variable's own span, as in GLSL, or else an empty block with that span.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::ops::Range;

use naga::proc::TypeResolution;
use naga::{
    ArraySize, Block, Expression, Function, Handle, LocalVariable, Module, Scalar, Span, Statement, Type, TypeInner,
};

use super::code::{self, Code};
use super::walk;
use crate::shader::limits::MAX_VARIABLE_BYTES;
use crate::shader::naga_mends::Edited;
use crate::shader::tokens::{Token, tokens};

/// The name of the type of a `let` whose value no variable can hold.
pub const OPAQUE: &str = "opaque value";

struct Declaration {
    name: String,
    is_let: bool,
    bytes: Range<usize>,
    /// Where the `for` starts in whose head it stands.
    in_for: Option<usize>,
}

/// The module is not yet validated. Its spans point into `text`.
pub fn parse<E>(text: &str, parse: impl FnOnce(String) -> Result<Module, E>) -> Result<Module, E> {
    let (mut edited, declarations) = mark(text);
    let mut module = parse(std::mem::take(&mut edited.text))?;
    edited.restore_spans(&mut module);
    let all_types: Vec<_> = walk::functions(&module).map(|function| walk::types(&module, function)).collect();
    let mut types = std::mem::take(&mut module.types);
    let sizes = Module { types: types.clone(), ..Module::default() };
    for (function, resolved) in walk::functions_mut(&mut module).zip(all_types) {
        let Function { expressions, local_variables, body, .. } = function;
        walk::rebuild(body, &mut |statement, span, block| {
            let Range { start, end } = span.to_range().unwrap_or_default();
            match (statement, declarations.get(&start)) {
                (Statement::If { condition, accept, .. }, Some(Declaration { name, is_let: true, bytes, .. })) => {
                    let (mut code, span) = (Code::new(expressions, block), Span::from(bytes.clone()));
                    let (ty, value) = copy(&mut code, &sizes, &mut types, condition, resolved.get(condition.index()));
                    let local =
                        local_variables.append(LocalVariable { name: Some(name.clone()), ty, init: None }, span);
                    let pointer = code.add(Expression::LocalVariable(local));
                    block.push(Statement::Store { pointer, value }, span);
                    // The function's last `return` may have gone in there.
                    block.extend_block(accept);
                }
                (Statement::If { condition, accept, .. }, Some(_)) => {
                    if let Expression::LocalVariable(local) = expressions[condition] {
                        let span = local_variables.get_span(local);
                        let last = block.len().checked_sub(1).and_then(|last| block.span_iter().nth(last));
                        if !matches!(last, Some((Statement::Store { .. }, own)) if *own == span) {
                            block.push(Statement::Block(Block::new()), span);
                        }
                    }
                    block.extend_block(accept);
                }
                (statement @ Statement::Loop { .. }, Some(&Declaration { in_for: Some(start), .. })) => {
                    block.push(statement, Span::from(start..end));
                }
                (statement, _) => block.push(statement, span),
            }
        });
    }
    module.types = types;
    Ok(module)
}

/// What a variable can keep of a value: for a pointer, what it leads to.
fn copy(
    code: &mut Code,
    module: &Module,
    types: &mut naga::UniqueArena<Type>,
    value: code::Value,
    ty: Option<&TypeResolution>,
) -> (Handle<Type>, code::Value) {
    let mut add = |name, inner| types.insert(Type { name, inner }, Span::UNDEFINED);
    let pointee = ty.and_then(|ty| ty.inner_with(&module.types).pointer_base_type());
    let fits = |ty: &&TypeResolution| {
        let ty = ty.inner_with(&module.types);
        ty.is_constructible(&module.types)
            && ty.try_size(module.to_ctx()).is_some_and(|size| size <= MAX_VARIABLE_BYTES)
    };
    let ty = match pointee.as_ref().or(ty).filter(fits) {
        Some(TypeResolution::Handle(ty)) => *ty,
        Some(TypeResolution::Value(inner)) => add(None, inner.clone()),
        None => {
            let (base, size) = (add(None, TypeInner::Scalar(Scalar::U32)), ArraySize::Constant(NonZeroU32::MIN));
            let ty = add(Some(OPAQUE.into()), TypeInner::Array { base, size, stride: 4 });
            return (ty, code.add(Expression::ZeroValue(ty)));
        }
    };
    (ty, if pointee.is_some() { code.load(value) } else { value })
}

/// The text with its marks, and each declaration by the place of its `;`, which is where its mark seems to stand.
fn mark(text: &str) -> (Edited, HashMap<usize, Declaration>) {
    let tokens: Vec<_> = tokens(text).filter(|token| !token.is_comment()).collect();
    let (mut edits, mut declarations) = (Vec::new(), HashMap::new());
    // For each open brace: whether it is the body of a `for` that has been put in a block, after its declaration.
    let (mut open, mut is_moved) = (Vec::new(), false);
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "{" => open.push(std::mem::take(&mut is_moved)),
            "}" => edits.extend(open.pop().filter(|&is_moved| is_moved).map(|_| (token.range(), "}}".to_owned()))),
            "let" | "var" if !open.is_empty() => {
                let Some((name, end)) = name_and_end(text, &tokens[index + 1..]) else { continue };
                let in_for = index.checked_sub(2).map(|at| &tokens[at]).filter(|word| word.text == "for");
                let (is_let, in_for) = (token.text == "let", in_for.map(|word| word.start));
                let (address, head) = (if is_let { "" } else { "&" }, if in_for.is_some() { " for (;" } else { "" });
                edits.extend(in_for.map(|start| (start..token.start, "{".to_owned())));
                edits.push((end..end + 1, format!("; if {address}{name} {{}}{head}")));
                is_moved = in_for.is_some();
                declarations.insert(end, Declaration { name: name.into(), is_let, bytes: token.start..end, in_for });
            }
            _ => {}
        }
    }
    (Edited::new(text, edits), declarations)
}

/// Of the tokens that follow a `let` or `var`.
fn name_and_end<'a>(text: &'a str, mut rest: &[Token]) -> Option<(&'a str, usize)> {
    if rest.first()?.text == "<" {
        rest = &rest[rest.iter().position(|token| token.text == ">")? + 1..];
    }
    let last = rest.iter().take_while(|token| !matches!(token.text, ":" | "=" | ";")).last()?;
    Some((&text[rest[0].start..last.range().end], rest.iter().find(|token| token.text == ";")?.start))
}
