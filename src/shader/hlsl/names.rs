//! Gives functions, variables and statements the names and places that the author gave them.

use std::collections::{HashMap, HashSet};

use naga::{Block, Expression, Function, Handle, Module, Span, Statement};

use super::code::Code;
use super::listing::MARK;
use super::outline::Outline;
use super::spirv::Spirv;
use crate::shader::rewrite::walk;

/// Returns the author's functions, each with its index in the outline.
pub fn restore(module: &mut Module, spirv: &Spirv, code: &Code, outline: &Outline) -> Vec<(Handle<Function>, usize)> {
    module.entry_points.clear();
    for (_, function) in module.functions.iter_mut() {
        // `shade(vf3;f1;`
        function.name = function.name.take().and_then(|name| Some(name.split('(').next()?.replace("::", "_")));
    }
    let mark = module.functions.fetch_if(|function| function.name.as_deref() == Some(MARK));
    let in_outline = |handle| outline.function_at(spirv.token(module.functions.get_span(handle))?);
    let is_named =
        |function: &Function, index: usize| function.name.as_deref() == Some(&outline.functions[index].head.name.text);
    let own = module.functions.iter().filter_map(|(handle, function)| {
        Some((handle, in_outline(handle).filter(|&index| is_named(function, index))?))
    });
    let mut own: Vec<_> = own.collect();
    own.sort_by_key(|&(_, index)| index);
    let heads: HashMap<_, _> = own.iter().map(|&(handle, index)| (handle, &outline.functions[index])).collect();

    let mut declared = Vec::new();
    for (handle, function) in module.functions.iter_mut() {
        place_branches(&mut function.body, mark, &|span| spirv.token(span).map_or("", |at| code.keyword(at)));
        let start = heads.get(&handle).map_or(usize::MAX, |head| head.tokens.start);
        declared.push(find_declarations(function, spirv, code, start));
    }
    walk::map_spans(module, &|span| spirv.token(span).map(|at| code.statement_span(at)).unwrap_or_default());
    for ((handle, mut function, _), declared) in module.functions.take().drain().zip(declared) {
        declare(&mut function, &declared);
        module.functions.append(function, heads.get(&handle).map(|own| own.head.name.site).unwrap_or_default());
    }
    own
}

/// Moves the place of each call of `mark` to the statement that it stands for, and gives loops the shape of WGSL's.
fn place_branches<'a>(body: &mut Block, mark: Option<Handle<Function>>, keyword: &dyn Fn(Span) -> &'a str) {
    let is_mark =
        |statement: &Statement| matches!(statement, Statement::Call { function, .. } if Some(*function) == mark);
    let place = |found: Option<(&Statement, &Span)>, keywords: &[&str]| {
        let found = found.filter(|(statement, span)| is_mark(statement) && keywords.contains(&keyword(**span)));
        found.map(|(_, span)| *span).unwrap_or_default()
    };
    walk::rebuild(body, &mut |mut statement, span, block| {
        let last = block.len().checked_sub(1).and_then(|last| block.span_iter().nth(last));
        let span = match &mut statement {
            Statement::If { .. } => place(last, &["if"]),
            Statement::Switch { .. } => place(last, &["switch"]),
            Statement::Return { .. } => place(last, &["return"]),
            Statement::Kill => place(last, &["discard", "clip"]),
            Statement::Break => place(last, &["break"]),
            Statement::Continue => place(last, &["continue"]),
            Statement::Loop { body, .. } => {
                let span = place(body.span_iter().next(), &["for", "while", "do"]);
                test_first(body);
                span
            }
            _ => span,
        };
        block.push(statement, span);
    });
    walk::rebuild(body, &mut |statement, span, block| {
        if !is_mark(&statement) {
            block.push(statement, span);
        }
    });
}

/// `if test { …; continue; } else { break; }` becomes `if test {} else { break; } …`, which the loop guard can count.
fn test_first(body: &mut Block) {
    let is_written = |body: &Block| body.span_iter().last().is_some_and(|(_, span)| span.is_defined());
    if !is_written(body)
        && let Some(Statement::If { accept, reject, .. }) = body.last_mut()
        && matches!(reject[..], [Statement::Break])
    {
        let turn = std::mem::take(accept);
        body.extend_block(turn);
    }
    if !is_written(body) && matches!(body.last(), Some(Statement::Continue)) {
        body.cull(body.len() - 1..);
    }
}

#[derive(Clone, Copy)]
enum Declared {
    /// In this statement, which gives it a value.
    With(Span),
    /// By this name.
    Without(Span),
    /// glslang made it.
    Nowhere,
}

/// For each variable, going by its name and by the first statement that stores to it.
fn find_declarations(function: &Function, spirv: &Spirv, code: &Code, start: usize) -> Vec<Declared> {
    let (mut found, mut taken) = (vec![None; function.local_variables.len()], HashSet::new());
    walk::statements(&function.body, &mut |statement, span| {
        let (&Statement::Store { pointer, .. }, Some(at)) = (statement, spirv.token(span)) else { return };
        let Expression::LocalVariable(local) = *walk::pointer_root(&function.expressions, pointer) else { return };
        found[local.index()].get_or_insert_with(|| {
            let own = function.local_variables[local].name.as_ref().and_then(|name| code.declaration(name, at));
            let is_whole = function.expressions[pointer] == Expression::LocalVariable(local);
            match own.filter(|&own| own > start && taken.insert(own)) {
                Some(own) if is_whole && code.statement(own) == code.statement(at) => {
                    Declared::With(code.statement_span(own))
                }
                Some(own) => Declared::Without(code.tokens[own].site),
                None => Declared::Nowhere,
            }
        });
    });
    found.into_iter().map(|declared| declared.unwrap_or(Declared::Nowhere)).collect()
}

/// A declaration is a store with its variable's own span, or else an empty block with that span.
fn declare(function: &mut Function, declared: &[Declared]) {
    let mut bare = Vec::new();
    for ((_, mut local, _), declared) in function.local_variables.take().drain().zip(declared) {
        let span = match *declared {
            Declared::With(span) | Declared::Without(span) => span,
            Declared::Nowhere => Span::UNDEFINED,
        };
        bare.extend(matches!(declared, Declared::Without(_)).then_some(span));
        local.name = local.name.filter(|_| span.is_defined());
        function.local_variables.append(local, span);
    }
    bare.sort_by_key(|&span| std::cmp::Reverse(end(span)));
    insert_blocks(&mut function.body, &mut bare);
}

fn end(span: Span) -> usize {
    span.to_range().map_or(0, |bytes| bytes.end)
}

/// Each of `pending`, from the last, goes before the first statement that ends after it.
fn insert_blocks(block: &mut Block, pending: &mut Vec<Span>) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        while let Some(own) = pending.pop_if(|own| end(*own) < end(span)) {
            block.push(Statement::Block(Block::new()), own);
        }
        walk::children_mut(&mut statement).into_iter().for_each(|child| insert_blocks(child, pending));
        block.push(statement, span);
    }
}
