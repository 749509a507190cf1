//! Numbers: SPIR-V's constants as the literals that they were, and those that glslang was asked to work out.

use naga::{Constant, Expression, Literal, Module, Statement, TypeInner};

use super::listing::PROBE;
use super::outline::Outline;
use crate::shader::naga_mends::replace_expressions;
use crate::shader::rewrite::code::{self, Value};
use crate::shader::rewrite::walk;

/// Then an edit of a number needs no new pipeline, and a component is assigned by its name.
pub fn use_literals(module: &mut Module) {
    let Module { functions, constants, global_expressions, .. } = module;
    for (_, function) in functions.iter_mut() {
        replace_expressions(function, |code, _, expression| match *expression {
            Expression::Constant(constant) => {
                let Expression::Literal(literal) = global_expressions[constants[constant].init] else { return None };
                Some(code.add(Expression::Literal(literal)))
            }
            Expression::Access { base, index } => match code.expressions[index] {
                Expression::Literal(Literal::U32(index)) => Some(code.index(base, index)),
                Expression::Literal(Literal::I32(index @ 0..)) => Some(code.index(base, index as u32)),
                _ => None,
            },
            _ => None,
        });
    }
}

/// Declares the author's constants, and returns the workgroup size of each function of the outline; 0 where it has none.
pub fn take_probed(module: &mut Module, outline: &Outline) -> Vec<[u32; 3]> {
    let probe = module.functions.iter_mut().find(|(_, function)| function.name.as_deref() == Some(PROBE));
    let (probe, mut values) = (probe.map(|(_, function)| std::mem::take(function)).unwrap_or_default(), Vec::new());
    let number = |value: Value| match probe.expressions[value] {
        Expression::Literal(literal) => Some(literal),
        _ => None,
    };
    walk::statements(&probe.body, &mut |statement, _| {
        if let Statement::Store { value, .. } = *statement {
            values.push(number(value));
        }
    });
    let mut values = values.into_iter();
    let mut size = |count: usize| {
        let own: Vec<_> = values
            .by_ref()
            .take(count)
            .map(|side| if let Some(Literal::U32(side)) = side { side } else { 0 })
            .collect();
        own.try_into().unwrap_or([0; 3])
    };
    let sizes = outline.functions.iter().map(|function| size(function.threads.len())).collect();
    for (constant, value) in
        outline.constants().zip(values).filter_map(|((constant, _), value)| Some((constant, value?)))
    {
        let (ty, span) = (code::add_type(module, TypeInner::Scalar(value.scalar())), constant.name.site);
        let init = module.global_expressions.append(Expression::Literal(value), span);
        module.constants.append(Constant { name: Some(constant.name.text.to_string()), ty, init }, span);
    }
    sizes
}
