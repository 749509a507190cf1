//! Makes a fragment shader return one of its variables in place of its colour.

use naga::{
    Binding, Block, Expression, Function, FunctionResult, Handle, Module, Scalar, Span, Statement, StructMember, Type,
    TypeInner,
};

use super::code::{self, Code, Global, Value};
use super::variables::{self, Declaration, ShowError, Storage};
use super::walk;
use crate::shader::tokens::tokens;

/// Afterwards `@location(0)` is a `vec4f` with the variable's last value in that invocation, unclamped:
/// `(v, v, v, 1)`, `(x, y, 0, 1)`, `(x, y, z, 1)` or all four. It is all zeros where the variable is never reached.
///
/// `source` is the text that the module's spans point into.
pub fn show(
    module: &mut Module,
    source: &str,
    fragment_entry: &str,
    function: &str,
    name: &str,
) -> Result<(), ShowError> {
    let entry = variables::entry_index(module, fragment_entry)?;
    let declarations = variables::declarations(module, entry);
    let known: Vec<_> = declarations.iter().map(|declaration| declaration.variable.clone()).collect();
    let wanted = variables::find(&known, &format!("{function}.{name}"))?;

    let colour = code::vec4_type(module, Scalar::F32);
    let shown = code::add_private(module, colour);
    for declaration in declarations.iter().filter(|declaration| declaration.variable == *wanted) {
        let function = match declaration.function {
            Some(handle) => &mut module.functions[handle],
            None => &mut module.entry_points[entry].function,
        };
        Recorder { source, declaration, shown, colour }.instrument(function);
    }
    return_shown(module, entry, shown, colour);
    Ok(())
}

/// Copies a variable to `shown` wherever it gets a value.
struct Recorder<'a> {
    source: &'a str,
    declaration: &'a Declaration,
    shown: Global,
    colour: Handle<Type>,
}

impl Recorder<'_> {
    fn instrument(&self, function: &mut Function) {
        let Function { expressions, body, .. } = function;
        walk::rebuild(body, &mut |mut statement, span, block| {
            let assigns = self.is_assigned_by(&mut statement, expressions);
            block.push(statement, span);
            if assigns {
                self.record(&mut Code::new(expressions, block));
            }
        });
        // A constant `let` and a `var`'s constant first value have no statement, only a place in the text.
        if !matches!(self.declaration.storage, Storage::Let(value) if !expressions[value].needs_pre_emit()) {
            let mut record = Block::new();
            self.record(&mut Code::new(expressions, &mut record));
            let offset = self.declaration.variable.span.to_range().map_or(0, |range| range.start);
            insert_at(body, self.source, offset, record);
        }
    }

    fn is_assigned_by(&self, statement: &mut Statement, expressions: &naga::Arena<Expression>) -> bool {
        match (self.declaration.storage, statement) {
            (Storage::Let(value), Statement::Emit(range)) => range.index_range().contains(&(value.index() as u32)),
            (Storage::Let(value), Statement::Call { result, .. } | Statement::Atomic { result, .. }) => {
                *result == Some(value)
            }
            (
                Storage::Let(value),
                Statement::SubgroupBallot { result, .. }
                | Statement::SubgroupGather { result, .. }
                | Statement::SubgroupCollectiveOperation { result, .. },
            ) => *result == value,
            (Storage::Var(local), statement @ (Statement::Store { .. } | Statement::Call { .. })) => {
                walk::statement_operands(statement)
                    .into_iter()
                    .any(|operand| *walk::pointer_root(expressions, *operand) == Expression::LocalVariable(local))
            }
            _ => false,
        }
    }

    fn record(&self, code: &mut Code) {
        let value = match self.declaration.storage {
            Storage::Let(value) => value,
            Storage::Var(local) => {
                let pointer = code.add(Expression::LocalVariable(local));
                code.load(pointer)
            }
        };
        let value = code.float(value);
        let components = match self.declaration.variable.components {
            1 => vec![value, value, value, code.f32(1.0)],
            2 => vec![value, code.f32(0.0), code.f32(1.0)],
            3 => vec![value, code.f32(1.0)],
            _ => return code.set(self.shown, value),
        };
        let colour = code.add(Expression::Compose { ty: self.colour, components });
        code.set(self.shown, colour);
    }
}

/// Where a statement stands in the text. An `Emit`'s span may reach to a `const` elsewhere, so it has no place.
fn place((statement, span): (&Statement, &Span)) -> Option<std::ops::Range<usize>> {
    span.to_range().filter(|_| !matches!(statement, Statement::Emit(_)))
}

/// Puts `code` among the statements as if it had been written at `offset`.
fn insert_at(block: &mut Block, source: &str, offset: usize, code: Block) {
    let is_around = |item: (&Statement, &Span)| place(item).filter(|place| place.contains(&offset));
    let around = block.span_iter().enumerate().filter_map(|(index, item)| Some((index, is_around(item)?))).last();
    if let Some((index, place)) = around
        && let Some(inner) = block_after(&mut block[index], source.get(place.start..offset).unwrap_or_default())
    {
        return insert_at(inner, source, offset, code);
    }
    let earlier =
        block.span_iter().enumerate().filter(|&(_, item)| place(item).is_some_and(|place| place.end <= offset));
    let index = earlier.last().map_or(0, |(index, _)| index + 1);
    block.splice(index..index, code);
}

/// The block of a statement that its text has come to at the end of `start`.
///
/// Only the text can tell: naga keeps no place for a block, and one with nothing but constants in it is empty.
fn block_after<'a>(statement: &'a mut Statement, start: &str) -> Option<&'a mut Block> {
    let (mut depth, mut cases, mut in_else, mut in_continuing) = (0, 0, false, false);
    // The text of an `else if` begins with its `else`.
    for token in tokens(start).skip(1) {
        match (token.text, depth) {
            ("else", 0) => in_else = true,
            ("continuing", 1) => in_continuing = true,
            ("}", 2) => cases += 1,
            _ => {}
        }
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
    }
    match statement {
        Statement::Block(block) => Some(block),
        Statement::If { accept, reject, .. } => Some(if in_else { reject } else { accept }),
        Statement::Loop { body, continuing, .. } => Some(if in_continuing { continuing } else { body }),
        // Of `case 1, 2`, the first is empty and falls through.
        Statement::Switch { cases: all, .. } => {
            all.iter_mut().filter(|case| !case.fall_through).nth(cases).map(|case| &mut case.body)
        }
        _ => None,
    }
}

/// Returns `shown` at location 0, and the entry point's other outputs as they were.
fn return_shown(module: &mut Module, entry: usize, shown: Global, colour: Handle<Type>) {
    // Each output, and its index if the result is a struct.
    let mut outputs: Vec<(Option<u32>, Handle<Type>, Option<Binding>)> = Vec::new();
    if let Some(result) = &module.entry_points[entry].function.result {
        match &module.types[result.ty].inner {
            TypeInner::Struct { members, .. } => {
                outputs.extend(
                    members.iter().zip(0..).map(|(member, index)| (Some(index), member.ty, member.binding.clone())),
                );
            }
            _ => outputs.push((None, result.ty, result.binding.clone())),
        }
    }
    outputs.retain(|(.., binding)| !matches!(binding, Some(Binding::Location { location: 0, .. })));

    let first = code::location(0, naga::Interpolation::Perspective);
    let members: Vec<_> = std::iter::once((colour, Some(first)))
        .chain(outputs.iter().map(|(_, ty, binding)| (*ty, binding.clone())))
        .zip(0..)
        .map(|((ty, binding), index)| StructMember {
            name: Some(format!("output{index}")),
            ty,
            binding,
            offset: 16 * index,
        })
        .collect();
    let span = 16 * members.len() as u32;
    let ty = code::add_type(module, TypeInner::Struct { members, span });

    let replace_result = |function: &mut Function, result: Option<Value>| {
        function.result = Some(FunctionResult { ty, binding: None });
        let mut code = Code::at_end_of(function);
        let mut components = vec![code.get(shown)];
        if let Some(result) = result {
            components
                .extend(outputs.iter().map(|(index, ..)| index.map_or(result, |index| code.index(result, index))));
        }
        Some(code.add(Expression::Compose { ty, components }))
    };
    code::wrap_entry(module, entry, |_| {}, replace_result);
}
