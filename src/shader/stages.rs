//! Finds what a stage may not do. naga tells only that there is such a thing, in or under an entry point.

use naga::{EntryPoint, Expression, Function, Module, SampleLevel, ShaderStage, Span, Statement};

use super::reads::reached;
use super::rewrite::walk::statements;

/// The first one, and the only stage that could do it.
pub fn forbidden_operation(module: &Module, entry: &EntryPoint) -> Option<(Span, ShaderStage)> {
    reached(module, entry).flat_map(staged_operations).find(|(_, stage)| *stage != entry.stage)
}

fn staged_operations(function: &Function) -> Vec<(Span, ShaderStage)> {
    let compares_pixels = |expression: &Expression| {
        matches!(
            expression,
            Expression::Derivative { .. }
                | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. }
        )
    };
    let expressions = function.expressions.iter().filter(|(_, expression)| compares_pixels(expression));
    let mut found: Vec<_> =
        expressions.map(|(handle, _)| (function.expressions.get_span(handle), ShaderStage::Fragment)).collect();
    statements(&function.body, &mut |statement, span| match statement {
        Statement::Kill => found.push((span, ShaderStage::Fragment)),
        Statement::ControlBarrier(_) | Statement::MemoryBarrier(_) | Statement::WorkGroupUniformLoad { .. } => {
            found.push((span, ShaderStage::Compute))
        }
        _ => {}
    });
    found
}
