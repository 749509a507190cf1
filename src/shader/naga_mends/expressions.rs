//! Replacing expressions. An operand must come before its user in the arena, so the arena is written anew.

use naga::{Block, Expression, Function, Module, Range, Statement, TypeInner};

use crate::shader::rewrite::code::{Code, Value};
use crate::shader::rewrite::walk;

/// The type of each expression; none if one has no type.
pub fn types(module: &Module, function: &Function) -> Option<Vec<TypeInner>> {
    let types = walk::types(module, function);
    let is_whole = !types.is_empty() && types.len() == function.expressions.len();
    is_whole.then(|| types.iter().map(|ty| ty.inner_with(&module.types).clone()).collect())
}

/// For each function, its [`types`] if it has a wanted expression.
pub fn types_where(module: &Module, is_wanted: impl Fn(&Function, &Expression) -> bool) -> Vec<Option<Vec<TypeInner>>> {
    let has_wanted = |function: &Function| function.expressions.iter().any(|(_, found)| is_wanted(function, found));
    walk::functions(module).map(|function| has_wanted(function).then(|| types(module, function))?).collect()
}

/// Offers `with` each expression by its old handle and with its new operands. It may write another in its place.
pub fn replace(function: &mut Function, mut with: impl FnMut(&mut Code, Value, &Expression) -> Option<Value>) {
    let (mut moved, mut emits, mut prologue) = (Vec::<Value>::new(), Vec::new(), Block::new());
    for (old, mut expression, span) in function.expressions.take().drain() {
        walk::expression_operands(&mut expression).into_iter().for_each(|operand| *operand = moved[operand.index()]);
        let mut emit = Block::new();
        let block = if expression.needs_pre_emit() { &mut prologue } else { &mut emit };
        moved.push(with(&mut Code::new(&mut function.expressions, block), old, &expression).unwrap_or_else(|| {
            let kept = function.expressions.append(expression, span);
            emit.push(Statement::Emit(Range::new_from_bounds(kept, kept)), span);
            kept
        }));
        emits.push(emit);
    }
    walk::rebuild(&mut function.body, &mut |mut statement, span, block| match statement {
        Statement::Emit(range) => range.for_each(|old| block.append(&mut emits[old.index()])),
        _ => {
            walk::statement_operands(&mut statement).into_iter().for_each(|operand| *operand = moved[operand.index()]);
            block.push(statement, span);
        }
    });
    function.body.splice(0..0, prologue);
    for (_, local) in function.local_variables.iter_mut() {
        local.init = local.init.map(|init| moved[init.index()]);
    }
    let named = std::mem::take(&mut function.named_expressions);
    function.named_expressions = named.into_iter().map(|(old, name)| (moved[old.index()], name)).collect();
}

pub fn math(fun: naga::MathFunction, arg: Value, arg1: Option<Value>) -> Expression {
    Expression::Math { fun, arg, arg1, arg2: None, arg3: None }
}
