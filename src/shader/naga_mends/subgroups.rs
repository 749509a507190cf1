//! Where naga's subgroups are narrower than WGSL's (wgpu#5555).

use naga::{
    Binding, BuiltIn, CollectiveOperation, Expression, Function, GatherMode, Literal, Module, ScalarKind, Span,
    Statement, SubgroupOperation,
};

use super::expressions;
use crate::shader::rewrite::code::Code;
use crate::shader::rewrite::walk;

/// naga wants a `u32` where `subgroupBroadcast` and its like take any integer.
pub fn make_lanes_unsigned(module: &mut Module) {
    for Function { body, expressions, .. } in walk::functions_mut(module) {
        walk::rebuild(body, &mut |mut statement, span, block| {
            if let Statement::SubgroupGather { mode, .. } = &mut statement
                && let GatherMode::Broadcast(lane) | GatherMode::Shuffle(lane) | GatherMode::QuadBroadcast(lane) = mode
            {
                let unsigned = match expressions[*lane] {
                    Expression::Literal(Literal::I32(n)) => Expression::Literal(Literal::U32(n as u32)),
                    Expression::Literal(_) => expressions[*lane].clone(),
                    _ => Expression::As { expr: *lane, kind: ScalarKind::Uint, convert: Some(4) },
                };
                *lane = Code::new(expressions, block).add(unsigned);
            }
            block.push(statement, span);
        });
    }
}

/// naga gives `subgroup_invocation_id` only to a workgroup of one dimension. At the start, it is the number of lanes
/// before this one.
pub fn count_lanes(module: &mut Module) {
    for entry in module.entry_points.iter_mut().filter(|entry| entry.workgroup_size[1..].iter().any(|&size| size > 1)) {
        let (function, wanted) = (&mut entry.function, Some(Binding::BuiltIn(BuiltIn::SubgroupInvocationId)));
        let Some(lane) = function.arguments.iter().position(|argument| argument.binding == wanted) else { continue };
        let (ty, lane) = (function.arguments.remove(lane).ty, lane as u32);
        expressions::replace(function, |code, _, expression| match *expression {
            Expression::FunctionArgument(index) if index > lane => {
                Some(code.add(Expression::FunctionArgument(index - 1)))
            }
            Expression::FunctionArgument(index) if index == lane => {
                let argument = code.u32(1);
                let result = code.expressions.append(Expression::SubgroupOperationResult { ty }, Span::UNDEFINED);
                let (op, collective_op) = (SubgroupOperation::Add, CollectiveOperation::ExclusiveScan);
                code.push(Statement::SubgroupCollectiveOperation { op, collective_op, argument, result });
                Some(result)
            }
            _ => None,
        });
    }
}
