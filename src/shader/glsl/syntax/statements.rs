//! What a function's body is made of.

use super::Parser;
use super::tree::{Case, Expression, ExpressionKind, Loop, Statement, StatementKind as Kind, Variables};
use crate::shader::glsl::problem::Outcome;
use crate::shader::limits::MAX_NESTING;

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Outcome<Vec<Statement>> {
        self.expect("{")?;
        let statements = self.statements_until(self.closers[self.at - 1], Self::statement);
        self.at += 1;
        Ok(statements)
    }

    fn statement(&mut self) -> Outcome<Statement> {
        if self.nesting == MAX_NESTING {
            let message = format!("blocks and `else if`s nest more than {MAX_NESTING} deep here");
            return Err(self.peek().problem(message));
        }
        if self.is_at_declaration() {
            return self.declaration();
        }
        let start = self.at;
        (self.nesting, self.operators) = (self.nesting + 1, 0);
        let kind = if self.peek().is("{") {
            Kind::Block(self.block()?)
        } else if self.take("if") {
            let (condition, accept) = (self.bracketed()?, Box::new(self.statement()?));
            let reject = if self.take("else") { Some(Box::new(self.statement()?)) } else { None };
            Kind::If { condition, accept, reject }
        } else if self.peek().is_any(&["for", "while"]) {
            Kind::Loop(Box::new(self.repetition()?))
        } else if self.take("switch") {
            Kind::Switch { selector: self.bracketed()?, cases: self.cases()? }
        } else {
            let kind = self.before_semicolon()?;
            self.expect(";")?;
            kind
        };
        self.nesting -= 1;
        Ok(Statement { kind, span: self.span_from(start) })
    }

    fn before_semicolon(&mut self) -> Outcome<Kind> {
        Ok(if self.take("do") {
            let body = Box::new(self.statement()?);
            self.expect("while")?;
            Kind::DoWhile { body, condition: self.bracketed()? }
        } else if self.take("break") {
            Kind::Break
        } else if self.take("continue") {
            Kind::Continue
        } else if self.take("discard") {
            Kind::Discard
        } else if self.take("return") {
            Kind::Return(self.expression_before(";")?)
        } else {
            self.expression_before(";")?.map_or(Kind::Several(Vec::new()), Kind::Expression)
        })
    }

    fn expression_before(&mut self, end: &str) -> Outcome<Option<Expression>> {
        if self.peek().is(end) { Ok(None) } else { self.expression().map(Some) }
    }

    fn bracketed(&mut self) -> Outcome<Expression> {
        self.expect("(")?;
        let inside = self.expression()?;
        self.expect(")")?;
        Ok(inside)
    }

    fn repetition(&mut self) -> Outcome<Loop> {
        let is_for = self.peek().is("for");
        self.at += 1;
        self.expect("(")?;
        let start = if is_for { Some(self.statement()?) } else { None };
        let (tested, condition) = if is_for && self.peek().is(";") { (None, None) } else { self.loop_condition()? };
        let mut step = None;
        if is_for {
            self.expect(";")?;
            step = self.expression_before(")")?;
        }
        self.expect(")")?;
        Ok(Loop { start, tested, condition, step, body: self.statement()? })
    }

    fn loop_condition(&mut self) -> Outcome<(Option<Variables>, Option<Expression>)> {
        if !self.is_at_declaration() {
            return Ok((None, Some(self.expression()?)));
        }
        let (qualifiers, ty, variable) = (self.qualifiers()?, self.type_name()?, self.variable()?);
        let condition = Expression { span: variable.name.site, kind: ExpressionKind::Name(variable.name.clone()) };
        Ok((Some(Variables { qualifiers, ty, each: vec![variable], docs: Vec::new() }), Some(condition)))
    }

    fn cases(&mut self) -> Outcome<Vec<Case>> {
        self.expect("{")?;
        let mut cases: Vec<Case> = Vec::new();
        while !self.take("}") {
            let start = self.at;
            if self.peek().is_any(&["case", "default"]) {
                (self.at, self.operators) = (start + 1, 0);
                let label = if self.token(start).is("case") { Some(self.expression()?) } else { None };
                self.expect(":")?;
                cases.push(Case { label, span: self.span_from(start), body: Vec::new() });
            } else {
                cases.last_mut().ok_or_else(|| self.unexpected("`case` or `default`"))?.body.push(self.statement()?);
            }
        }
        Ok(cases)
    }
}
