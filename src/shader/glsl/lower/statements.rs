//! Statements and the flow between them.

use std::collections::HashSet;

use naga::{BinaryOperator as Op, Block, Statement as Ir, SwitchCase, SwitchValue, UnaryOperator};

use super::Lowerer;
use super::values::Value;
use crate::shader::glsl::problem::{Outcome, Problem};
use crate::shader::glsl::syntax::tree::{Case, Expression, Loop, Statement, StatementKind as Kind};
use crate::shader::glsl::types::{Scalar, Type};

impl Lowerer {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        if !self.has_given_up() {
            let outcome = self.at(statement.span, |this| this.perform(&statement.kind));
            self.report(outcome);
        }
    }

    fn perform(&mut self, kind: &Kind) -> Outcome<()> {
        match kind {
            Kind::Variables(variables) => self.variables(variables)?,
            Kind::Function(function) => self.function(function)?,
            Kind::Expression(expression) => drop(self.operand(expression)?),
            Kind::Block(statements) => self.scoped(|this| this.statements(statements)),
            Kind::Several(statements) => self.statements(statements),
            Kind::If { condition, accept, reject } => {
                let condition = self.condition(condition).map(|condition| self.handle(&condition));
                let condition = self.report(condition);
                let [accept, reject] = [Some(accept), reject.as_ref()]
                    .map(|branch| branch.map(|branch| self.block(|this| this.inner(branch)).0).unwrap_or_default());
                if let Some(condition) = condition {
                    self.push(Ir::If { condition, accept, reject });
                }
            }
            Kind::Loop(own) => self.scoped(|this| this.repeat(own))?,
            Kind::DoWhile { body, condition } => {
                let (body, ()) = self.block(|this| this.loop_body(body));
                let (continuing, ends) = self.block(|this| {
                    let goes_on = this.condition(condition)?;
                    this.unary(Some(UnaryOperator::LogicalNot), goes_on).map(|ends| this.handle(&ends))
                });
                self.push(Ir::Loop { body, continuing, break_if: Some(ends?) });
            }
            Kind::Switch { selector, cases } => self.scoped(|this| this.switch(selector, cases))?,
            Kind::Break if !self.code.may_break => return Err(self.problem("this is outside any loop or `switch`")),
            Kind::Continue if !self.code.may_continue => return Err(self.problem("this is outside any loop")),
            Kind::Break => self.push(Ir::Break),
            Kind::Continue => self.push(Ir::Continue),
            Kind::Discard => self.push(Ir::Kill),
            Kind::Return(value) => self.give(value.as_ref())?,
        }
        Ok(())
    }

    /// The body of an `if` or a loop has a scope even without braces.
    fn inner(&mut self, statement: &Statement) {
        self.scoped(|this| this.statement(statement));
    }

    fn give(&mut self, written: Option<&Expression>) -> Outcome<()> {
        let ty = self.code.result.clone().unwrap_or(Type::Void);
        let value = written.map_or(Ok(Value::void()), |written| self.value(written))?;
        if value.ty.distance_to(&ty).is_none() {
            return Err(self.problem(format!("this returns {}, and the function's result is {ty}", value.ty)));
        }
        let value = self.convert(value, &ty)?;
        let value = (ty != Type::Void).then(|| self.handle(&value));
        self.push(Ir::Return { value });
        Ok(())
    }

    fn loop_body(&mut self, body: &Statement) {
        let outer = (self.code.may_break, self.code.may_continue);
        (self.code.may_break, self.code.may_continue) = (true, true);
        self.inner(body);
        (self.code.may_break, self.code.may_continue) = outer;
    }

    /// In the form that naga gives WGSL's `for`, which is the one whose turns the loop guard can count.
    fn repeat(&mut self, own: &Loop) -> Outcome<()> {
        own.start.iter().for_each(|start| self.statement(start));
        let (body, ()) = self.block(|this| {
            let tested = this.leave_unless(own);
            this.report(tested);
            this.loop_body(&own.body);
        });
        let (continuing, stepped) = self.block(|this| own.step.as_ref().map(|step| this.operand(step)).transpose());
        self.push(Ir::Loop { body, continuing, break_if: None });
        stepped.map(drop)
    }

    fn leave_unless(&mut self, own: &Loop) -> Outcome<()> {
        own.tested.iter().try_for_each(|variables| self.variables(variables))?;
        if let Some(condition) = &own.condition {
            let condition = self.condition(condition).map(|condition| self.handle(&condition))?;
            let (reject, ()) = self.block(|this| this.push(Ir::Break));
            self.push(Ir::If { condition, accept: Block::new(), reject });
        }
        Ok(())
    }

    fn switch(&mut self, written: &Expression, cases: &[Case]) -> Outcome<()> {
        let selector = self.value(written)?;
        if ![Scalar::Int.times(1), Scalar::Uint.times(1)].contains(&selector.ty) {
            return Err(Problem::new(written.span, format!("`switch` takes an int, and this is {}", selector.ty)));
        }
        let selector = self.cast(selector, Scalar::Int);
        let (mut lowered, mut seen) = (Vec::new(), HashSet::new());
        let may_break = std::mem::replace(&mut self.code.may_break, true);
        for Case { label, span, body } in cases {
            let label = label.as_ref().map(|label| self.whole_number(label)).transpose();
            let value = label.map(|label| label.map_or(SwitchValue::Default, |label| SwitchValue::I32(label as i32)));
            let value = value.and_then(|value| match seen.insert(value) {
                true => Ok(value),
                false => Err(Problem::new(*span, "an earlier case is the same as this one")),
            });
            let value = self.report(value).unwrap_or(SwitchValue::Default);
            let (body, fall_through) = self.block(|this| {
                this.statements(body);
                !this.code.is_unreachable
            });
            lowered.push(SwitchCase { value, body, fall_through });
        }
        self.code.may_break = may_break;
        lowered.last_mut().into_iter().for_each(|last| last.fall_through = false);
        if !seen.contains(&SwitchValue::Default) {
            lowered.push(SwitchCase { value: SwitchValue::Default, body: Block::new(), fall_through: false });
        }
        if lowered.iter().any(|case| case.fall_through && !case.body.is_empty()) {
            lowered = vec![self.as_one_case(&selector, lowered)];
        }
        let selector = self.handle(&selector);
        self.push(Ir::Switch { selector, cases: lowered });
        Ok(())
    }

    /// WGSL cannot fall through. In one case, each body runs if the chosen one is no later, until one breaks.
    fn as_one_case(&mut self, selector: &Value, cases: Vec<SwitchCase>) -> SwitchCase {
        let mut chosen = Value::int(cases.iter().position(|case| case.value == SwitchValue::Default).unwrap_or(0));
        for (index, case) in cases.iter().enumerate() {
            if let SwitchValue::I32(label) = case.value {
                let matches = self.on_each(Op::Equal, selector.clone(), Value::literal(naga::Literal::I32(label)));
                chosen = self.select(matches, Value::int(index), chosen);
            }
        }
        let (body, ()) = self.block(|this| {
            for (index, case) in cases.into_iter().enumerate().filter(|(_, case)| !case.body.is_empty()) {
                let is_reached = this.on_each(Op::LessEqual, chosen.clone(), Value::int(index));
                let condition = this.handle(&is_reached);
                this.push(Ir::If { condition, accept: case.body, reject: Block::new() });
            }
        });
        SwitchCase { value: SwitchValue::Default, body, fall_through: false }
    }
}
