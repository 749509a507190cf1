//! Appending expressions and statements to a function.

use naga::{Block, Expression, Function, Handle, Literal, LocalVariable, Range, Span, Statement};

use super::Lowerer;
use crate::shader::glsl::types::Type;
use crate::shader::rewrite::code::needs_emit;

pub type Id = Handle<Expression>;

#[derive(Default)]
pub struct Code {
    /// Its body is the innermost open block.
    pub function: Function,
    /// None in the entry point.
    pub result: Option<Type>,
    pub calls: Vec<(Handle<Function>, Span)>,
    /// Code here is checked, but leaves nothing.
    pub is_unreachable: bool,
    pub may_break: bool,
    pub may_continue: bool,
}

impl Lowerer {
    pub(super) fn add(&mut self, expression: Expression) -> Id {
        self.work += 1;
        let Function { expressions, body, .. } = &mut self.code.function;
        if self.code.is_unreachable && !expression.needs_pre_emit() {
            return expressions.append(Expression::Literal(Literal::Bool(false)), self.span);
        }
        let is_emitted = needs_emit(&expression);
        let added = expressions.append(expression, self.span);
        match body.last_mut() {
            _ if !is_emitted => {}
            Some(Statement::Emit(range)) if range.index_range().end as usize == added.index() => {
                *range = Range::new_from_bounds(range.first_and_last().map_or(added, |(first, _)| first), added);
            }
            _ => body.push(Statement::Emit(Range::new_from_bounds(added, added)), self.span),
        }
        added
    }

    pub(super) fn push(&mut self, statement: Statement) {
        if !self.code.is_unreachable {
            self.code.is_unreachable = statement.is_terminator();
            self.code.function.body.push(statement, self.span);
        }
    }

    /// What `write` adds, as a block of its own.
    pub(super) fn block<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let (outer, was_unreachable) = (std::mem::take(&mut self.code.function.body), self.code.is_unreachable);
        let result = write(self);
        self.code.is_unreachable = was_unreachable;
        (std::mem::replace(&mut self.code.function.body, outer), result)
    }

    /// Adds to a block that has been closed.
    pub(super) fn reopen(&mut self, block: Block, write: impl FnOnce(&mut Self)) -> Block {
        let reopened = self.block(|this| {
            this.code.function.body = block;
            write(this);
        });
        reopened.0
    }

    /// What `write` adds, as a block that is empty unless it `can_run`.
    pub(super) fn branch<T>(&mut self, can_run: bool, write: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        self.block(|this| {
            this.code.is_unreachable |= !can_run;
            write(this)
        })
    }

    /// A pointer to a new variable.
    pub(super) fn local(&mut self, name: Option<&str>, ty: &Type) -> Id {
        let variable = LocalVariable { name: name.map(str::to_owned), ty: self.ir_type(ty), init: None };
        let local = self.code.function.local_variables.append(variable, self.span);
        self.add(Expression::LocalVariable(local))
    }
}
