//! naga ends a function with a bare `return` even where that cannot be reached, as after a `loop` that only returns,
//! and then finds its value missing (wgpu#9501).

use naga::{Block, Expression, Module, Span, Statement};

use crate::shader::rewrite::code::Value;
use crate::shader::rewrite::walk;

pub fn fill_unreachable(module: &mut Module) {
    for function in walk::functions_mut(module) {
        if let Some(result) = &function.result {
            let zero = function.expressions.append(Expression::ZeroValue(result.ty), Span::UNDEFINED);
            fill(&mut function.body, true, zero);
        }
    }
}

/// The ways in which control may leave a block, other than by returning.
#[derive(Clone, Copy, Default)]
struct Exits {
    falls_through: bool,
    breaks: bool,
    continues: bool,
}

impl Exits {
    fn or(self, other: Self) -> Self {
        Self {
            falls_through: self.falls_through || other.falls_through,
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
        }
    }
}

fn fill(block: &mut Block, is_reached: bool, zero: Value) -> Exits {
    let mut exits = Exits { falls_through: is_reached, ..Exits::default() };
    for (statement, span) in block.span_iter_mut() {
        let (is_reached, none) = (std::mem::take(&mut exits.falls_through), Exits::default());
        exits = exits.or(match statement {
            Statement::Return { value } => {
                if !is_reached && span.is_none_or(|span| !span.is_defined()) {
                    value.get_or_insert(zero);
                }
                none
            }
            Statement::Break => Exits { breaks: is_reached, ..none },
            Statement::Continue => Exits { continues: is_reached, ..none },
            Statement::Block(inner) => fill(inner, is_reached, zero),
            Statement::If { accept, reject, .. } => fill(accept, is_reached, zero).or(fill(reject, is_reached, zero)),
            Statement::Switch { cases, .. } => cases.iter_mut().fold(none, |all, case| {
                let Exits { falls_through, breaks, continues } = fill(&mut case.body, is_reached, zero);
                all.or(Exits { falls_through: breaks || (falls_through && !case.fall_through), continues, ..none })
            }),
            Statement::Loop { body, break_if, .. } => {
                let body = fill(body, is_reached, zero);
                let tests = break_if.is_some() && (body.falls_through || body.continues);
                Exits { falls_through: body.breaks || tests, ..none }
            }
            _ => Exits { falls_through: is_reached, ..none },
        });
    }
    exits
}
