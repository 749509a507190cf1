//! Ways through a module's functions, statements and operands.

use std::collections::HashMap;

use naga::proc::{ResolveContext, TypeResolution};
use naga::{
    Arena, AtomicFunction, Block, Expression, Function, GatherMode, Handle, ImageQuery, LocalVariable, Module,
    RayPipelineFunction, RayQueryFunction, SampleLevel, Span, Statement,
};

use super::code::Value;

/// Every function, callees before their callers, and then every entry point.
pub fn functions(module: &Module) -> impl Iterator<Item = &Function> {
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    module.functions.iter().map(|(_, function)| function).chain(entries)
}

/// In the order of [`functions`].
pub fn functions_mut(module: &mut Module) -> impl Iterator<Item = &mut Function> {
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    module.functions.iter_mut().map(|(_, function)| function).chain(entries)
}

pub fn children(statement: &Statement) -> Vec<&Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}

pub fn children_mut(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}

/// Visits every statement in a block, however deep.
pub fn statements<'a>(block: &'a Block, visit: &mut impl FnMut(&'a Statement, Span)) {
    for (statement, span) in block.span_iter() {
        visit(statement, *span);
        for child in children(statement) {
            statements(child, visit);
        }
    }
}

/// Hands each statement, inner ones first, to `replace`, which pushes what shall stand in its place.
pub fn rebuild(block: &mut Block, replace: &mut impl FnMut(Statement, Span, &mut Block)) {
    for (mut statement, span) in std::mem::take(block).span_into_iter() {
        for child in children_mut(&mut statement) {
            rebuild(child, replace);
        }
        replace(statement, span, block);
    }
}

/// Has a function call these in place of those that they stand under.
pub fn redirect_calls(function: &mut Function, callees: &HashMap<Handle<Function>, Handle<Function>>) {
    let redirect = |callee: &mut Handle<Function>| *callee = *callees.get(callee).unwrap_or(callee);
    for (_, expression) in function.expressions.iter_mut() {
        if let Expression::CallResult(callee) = expression {
            redirect(callee);
        }
    }
    rebuild(&mut function.body, &mut |mut statement, span, block| {
        if let Statement::Call { function: callee, .. } = &mut statement {
            redirect(callee);
        }
        block.push(statement, span);
    });
}

/// Replaces every span of a module.
pub fn map_spans(module: &mut Module, map: &dyn Fn(Span) -> Span) {
    fn in_arena<T>(arena: &mut Arena<T>, map: &dyn Fn(Span) -> Span) {
        for (_, item, span) in arena.take().drain() {
            arena.append(item, map(span));
        }
    }
    let types = module.types.take();
    for (handle, ty) in types.iter() {
        module.types.insert(ty.clone(), map(types.get_span(handle)));
    }
    in_arena(&mut module.constants, map);
    in_arena(&mut module.overrides, map);
    in_arena(&mut module.global_variables, map);
    in_arena(&mut module.global_expressions, map);
    in_arena(&mut module.functions, map);
    for function in functions_mut(module) {
        in_arena(&mut function.local_variables, map);
        in_arena(&mut function.expressions, map);
        rebuild(&mut function.body, &mut |statement, span, block| block.push(statement, map(span)));
    }
}

/// The functions that `caller` calls, directly or not.
pub fn callees(module: &Module, caller: &Function) -> Vec<Handle<Function>> {
    let mut found = indexmap::IndexSet::new();
    let mut next = Some(caller);
    let mut visited = 0;
    while let Some(function) = next {
        statements(&function.body, &mut |statement, _| {
            if let Statement::Call { function, .. } = statement {
                found.insert(*function);
            }
        });
        next = found.get_index(visited).map(|&callee| &module.functions[callee]);
        visited += 1;
    }
    found.into_iter().collect()
}

/// The type of each expression, up to the first that has none.
pub fn types(module: &Module, function: &Function) -> Vec<TypeResolution> {
    let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
    let mut types = Vec::new();
    for (_, expression) in function.expressions.iter() {
        let Ok(ty) = context.resolve(expression, |operand| Ok(&types[operand.index()])) else { break };
        types.push(ty);
    }
    types
}

/// How many statements may change each local variable.
pub fn changes(function: &Function) -> HashMap<Handle<LocalVariable>, usize> {
    let mut changes = HashMap::new();
    statements(&function.body, &mut |statement, _| {
        let pointers = match statement {
            Statement::Store { pointer, .. } => std::slice::from_ref(pointer),
            Statement::Call { arguments, .. } => &arguments[..],
            _ => &[],
        };
        for &pointer in pointers {
            if let Expression::LocalVariable(local) = *pointer_root(&function.expressions, pointer) {
                *changes.entry(local).or_default() += 1;
            }
        }
    });
    changes
}

/// The variable or argument that a pointer leads into.
pub fn pointer_root(expressions: &Arena<Expression>, mut pointer: Value) -> &Expression {
    while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } = expressions[pointer] {
        pointer = base;
    }
    &expressions[pointer]
}

pub fn expression_operands(expression: &mut Expression) -> Vec<&mut Value> {
    use Expression as E;
    match expression {
        E::Literal(_)
        | E::Constant(_)
        | E::Override(_)
        | E::ZeroValue(_)
        | E::FunctionArgument(_)
        | E::GlobalVariable(_)
        | E::LocalVariable(_)
        | E::CallResult(_)
        | E::AtomicResult { .. }
        | E::WorkGroupUniformLoadResult { .. }
        | E::RayQueryProceedResult
        | E::SubgroupBallotResult
        | E::SubgroupOperationResult { .. } => Vec::new(),
        E::AccessIndex { base: a, .. }
        | E::Splat { value: a, .. }
        | E::Swizzle { vector: a, .. }
        | E::Load { pointer: a }
        | E::Unary { expr: a, .. }
        | E::Derivative { expr: a, .. }
        | E::Relational { argument: a, .. }
        | E::As { expr: a, .. }
        | E::ArrayLength(a)
        | E::RayQueryVertexPositions { query: a, .. }
        | E::RayQueryGetIntersection { query: a, .. } => vec![a],
        E::Access { base: a, index: b } | E::Binary { left: a, right: b, .. } => vec![a, b],
        E::Select { condition: a, accept: b, reject: c } | E::CooperativeMultiplyAdd { a, b, c } => vec![a, b, c],
        E::CooperativeLoad { data, .. } => vec![&mut data.pointer, &mut data.stride],
        E::Compose { components, .. } => components.iter_mut().collect(),
        E::Math { arg, arg1, arg2, arg3, .. } => with(vec![arg], [arg1, arg2, arg3]),
        E::ImageQuery { image, query: ImageQuery::Size { level } } => with(vec![image], [level]),
        E::ImageQuery { image, .. } => vec![image],
        E::ImageLoad { image, coordinate, array_index, sample, level } => {
            with(vec![image, coordinate], [array_index, sample, level])
        }
        E::ImageSample { image, sampler, coordinate, array_index, offset, level, depth_ref, .. } => {
            let mut operands = vec![image, sampler, coordinate];
            match level {
                SampleLevel::Auto | SampleLevel::Zero => {}
                SampleLevel::Exact(a) | SampleLevel::Bias(a) => operands.push(a),
                SampleLevel::Gradient { x, y } => operands.extend([x, y]),
            }
            with(operands, [array_index, offset, depth_ref])
        }
    }
}

/// The expressions that a statement itself names, results included. An `Emit` names none.
pub fn statement_operands(statement: &mut Statement) -> Vec<&mut Value> {
    use Statement as S;
    match statement {
        S::Emit(_) | S::Block(_) | S::Break | S::Continue | S::Kill | S::ControlBarrier(_) | S::MemoryBarrier(_) => {
            Vec::new()
        }
        S::If { condition: a, .. } | S::Switch { selector: a, .. } => vec![a],
        S::Loop { break_if: a, .. } | S::Return { value: a } => with(Vec::new(), [a]),
        S::Store { pointer: a, value: b }
        | S::WorkGroupUniformLoad { pointer: a, result: b }
        | S::SubgroupCollectiveOperation { argument: a, result: b, .. } => vec![a, b],
        S::ImageStore { image, coordinate, array_index, value }
        | S::ImageAtomic { image, coordinate, array_index, value, .. } => {
            with(vec![image, coordinate, value], [array_index])
        }
        S::Atomic { pointer, fun: AtomicFunction::Exchange { compare }, value, result } => {
            with(vec![pointer, value], [compare, result])
        }
        S::Atomic { pointer, value, result, .. } => with(vec![pointer, value], [result]),
        S::Call { arguments, result, .. } => with(arguments.iter_mut().collect(), [result]),
        S::SubgroupBallot { result, predicate } => with(vec![result], [predicate]),
        S::SubgroupGather { mode, argument, result } => match mode {
            GatherMode::BroadcastFirst | GatherMode::QuadSwap(_) => vec![argument, result],
            GatherMode::Broadcast(a)
            | GatherMode::Shuffle(a)
            | GatherMode::ShuffleDown(a)
            | GatherMode::ShuffleUp(a)
            | GatherMode::ShuffleXor(a)
            | GatherMode::QuadBroadcast(a) => vec![argument, result, a],
        },
        S::RayQuery { query, fun } => match fun {
            RayQueryFunction::Initialize { acceleration_structure, descriptor } => {
                vec![query, acceleration_structure, descriptor]
            }
            RayQueryFunction::Proceed { result: a } | RayQueryFunction::GenerateIntersection { hit_t: a } => {
                vec![query, a]
            }
            RayQueryFunction::ConfirmIntersection | RayQueryFunction::Terminate => vec![query],
        },
        S::RayPipelineFunction(RayPipelineFunction::TraceRay { acceleration_structure, descriptor, payload }) => {
            vec![acceleration_structure, descriptor, payload]
        }
        S::CooperativeStore { target, data } => vec![target, &mut data.pointer, &mut data.stride],
    }
}

fn with<'a, const N: usize>(
    mut operands: Vec<&'a mut Value>,
    optional: [&'a mut Option<Value>; N],
) -> Vec<&'a mut Value> {
    operands.extend(optional.into_iter().flatten());
    operands
}
