//! Goes through a function's statements, and says which of them are steps.

use naga::proc::TypeResolution;
use naga::{Block, Expression, Function, Handle, LocalVariable, Span, Statement, TypeInner};

use super::places::Place;
use super::script::{Kind, Part};
use super::writer::{Step, Writer};
use super::{forms, runs};
use crate::shader::rewrite::code::Value;

impl Writer<'_, '_> {
    /// The function's body with the code that records. If nothing in it branches, its run is left unwritten.
    pub fn body(&mut self, mut body: Block) -> Block {
        let is_return = |(statement, _): &(&Statement, &Span)| matches!(statement, Statement::Return { .. });
        let last = body.span_iter().last().filter(is_return).map(|(statement, span)| (statement.clone(), *span));
        body.cull(body.len() - usize::from(last.is_some())..);
        self.nested(|this| {
            this.parameters();
            this.statements(body);
            let Some((Statement::Return { value }, span)) = last else { return };
            this.give(value, this.own(span));
            if this.ends_of_runs == 0 && !this.is_entry() {
                this.unwritten = Some(std::mem::take(&mut this.run));
            }
            this.end_run();
            this.function.body.push(Statement::Return { value }, span);
        })
    }

    fn statements(&mut self, block: Block) {
        block.span_into_iter().for_each(|(statement, span)| self.statement(statement, span));
    }

    fn block(&mut self, block: &mut Block) {
        *block = self.nested(|this| this.statements(std::mem::take(block)));
    }

    /// The call that GLSL's host makes, and all around it, stands at the name of the function that it calls.
    fn own(&self, span: Span) -> Span {
        let is_hosts = span.to_range().is_some_and(|bytes| self.shared.function_spans.contains(&bytes));
        if is_hosts { Span::UNDEFINED } else { span }
    }

    fn parameters(&mut self) {
        let mut cell = self.cells.parameters;
        for (index, argument) in (0..).zip(self.function.arguments.clone()) {
            let (expression, expressions) = (Expression::FunctionArgument(index), &self.function.expressions);
            let uses: Vec<_> =
                expressions.iter().filter(|(_, known)| **known == expression).map(|(value, _)| value).collect();
            let span = uses.first().map(|&value| expressions.get_span(value)).filter(Span::is_defined);
            let span = span.unwrap_or(self.module.functions.get_span(self.handle));
            let (value, ty) = (self.code().add(expression), TypeResolution::Handle(argument.ty));
            let cells = cell..cell + forms::form(self.module, &ty).words() as usize;
            if !self.is_entry() {
                self.known.values.insert(value, cells.clone());
            }
            let span = if argument.name.is_some() { span } else { Span::UNDEFINED };
            let step = Step::named(Kind::Parameter, span, &argument.name.unwrap_or_default());
            self.add(Step { value: Some((value, ty)), cells: Some(cell), ..step });
            // What a pointer leads to may change.
            if self.module.types[argument.ty].inner.pointer_space().is_none() {
                self.known.values.extend(uses.into_iter().map(|value| (value, cells.clone())));
            }
            cell = cells.end;
        }
    }

    fn statement(&mut self, mut statement: Statement, written: Span) {
        if matches!(statement, Statement::Emit(_)) {
            return self.function.body.push(statement, written);
        }
        let span = self.own(written);
        let keyword = self.shared.lines.keyword(span);
        match &mut statement {
            Statement::Store { pointer, value } => self.store(*pointer, *value, span),
            Statement::Block(block) => match self.declared_by(block, span) {
                Some(local) => self.declare_unassigned(local, span),
                // What is worked out before a block can be used in it, so the run goes on.
                None => self.block(block),
            },
            Statement::If { condition, accept, reject } => {
                if keyword == "if" {
                    self.add(Step { value: self.typed(*condition), ..Step::named(Kind::Branch, span, keyword) });
                }
                self.branch(vec![accept, reject]);
            }
            Statement::Switch { selector, cases } => {
                self.add(Step { value: self.typed(*selector), ..Step::named(Kind::Branch, span, "switch") });
                self.branch(cases.iter_mut().map(|case| &mut case.body).collect());
            }
            Statement::Loop { body, continuing, break_if } => self.repeat(body, continuing, *break_if, span),
            Statement::Call { function, arguments, result } => return self.call(*function, arguments, *result, span),
            Statement::Return { value } => {
                self.give(*value, span);
                self.end_run();
            }
            Statement::Break | Statement::Continue => {
                if matches!(keyword, "break" | "continue") {
                    self.add(Step::named(Kind::Jump, span, keyword));
                }
                self.end_run();
            }
            Statement::Kill => {
                self.add(Step::named(Kind::Discard, span, "discard"));
                self.end_run();
            }
            Statement::ImageStore { image, coordinate, value, .. } => {
                if let Some((mut place, (_, ty))) = self.place(*image, span).zip(self.typed(*coordinate)) {
                    place.path.push(Part::Texel(forms::form(self.module, &ty).words()));
                    place.indices.push(*coordinate);
                    self.add(self.step(Kind::Effect, span, place, *value));
                }
            }
            Statement::Atomic { .. }
            | Statement::ImageAtomic { .. }
            | Statement::ControlBarrier(_)
            | Statement::MemoryBarrier(_) => {
                self.add(Step::named(Kind::Effect, span, keyword));
            }
            _ => {}
        }
        self.function.body.push(statement, written);
    }

    fn call(&mut self, function: Handle<Function>, arguments: &[Value], result: Option<Value>, span: Span) {
        let callee = self.shared.callees.get(&function).cloned();
        if let Some((callee, name)) = callee.as_ref().zip(self.module.functions[function].name.as_ref()) {
            let (sources, cells) = (arguments.to_vec(), Some(callee.cells.parameters));
            self.add(Step { sources, cells, ..Step::named(Kind::Call, span, name) });
        }
        let left = callee.as_ref().and_then(|callee| callee.left.as_ref());
        if left.is_none() {
            self.end_run();
        }
        self.function.body.push(Statement::Call { function, arguments: arguments.to_vec(), result }, span);
        if let Some(left) = left {
            let picked_up = runs::pick_up(&mut self.code(), left);
            self.run.extend(picked_up);
        }
        // The next call would take the place of this result.
        if let Some((callee, (value, ty))) = callee.zip(result.and_then(|result| self.typed(result))) {
            let first = callee.cells.result;
            self.known.values.insert(value, first..first + forms::form(self.module, &ty).words() as usize);
            let own = self.keep(Step { value: Some((value, ty)), ..Step::named(Kind::Declare, Span::UNDEFINED, "") });
            self.known.values.insert(value, own);
        }
        self.last_call = span;
        for &pointer in arguments {
            if let Some(place) = self.pointee(pointer).and_then(|_| self.place(pointer, span)) {
                self.add(self.step(Kind::Update, span, place, pointer));
            }
        }
    }

    fn give(&mut self, value: Option<Value>, span: Span) {
        let span = if self.shared.lines.keyword(span) == "return" { span } else { Span::UNDEFINED };
        let (sources, cells) = (Vec::from_iter(value), value.map(|_| self.cells.result));
        let value = value.and_then(|value| self.typed(value));
        self.add(Step { value, sources, cells, ..Step::named(Kind::Return, span, "return") });
    }

    /// The blocks of an `if` or a `switch`. Those that the front end made for `&&` seldom end the run.
    fn branch(&mut self, blocks: Vec<&mut Block>) {
        let (run, before) = (std::mem::take(&mut self.run), self.ends_of_runs);
        blocks.into_iter().for_each(|block| self.block(block));
        self.run = run;
        if before != self.ends_of_runs {
            self.end_run();
        }
    }

    fn repeat(&mut self, body: &mut Block, continuing: &mut Block, break_if: Option<Value>, span: Span) {
        let keyword = self.shared.lines.keyword(span);
        let (site, outer) = (self.add(Step::named(Kind::Loop, span, keyword)), self.within);
        self.end_run();
        self.within = site.or(outer);
        let is_test = |(statement, span): (&Statement, &Span)| {
            let Statement::If { accept, reject, .. } = statement else { return false };
            accept.is_empty() && matches!(reject[..], [Statement::Break]) && self.shared.lines.keyword(*span) != "if"
        };
        let start = body.span_iter().position(is_test).map_or(0, |test| test + 1);
        let mut statements = std::mem::take(body).span_into_iter();
        *body = self.nested(|this| {
            statements.by_ref().take(start).for_each(|(statement, span)| this.statement(statement, span));
            this.add(Step::named(Kind::Turn, span, keyword));
            statements.for_each(|(statement, span)| this.statement(statement, span));
        });
        *continuing = self.nested(|this| {
            this.statements(std::mem::take(continuing));
            // GLSL's `do` has turned its condition round.
            if let Some(condition) = break_if.filter(|_| keyword == "loop") {
                let span = this.function.expressions.get_span(condition);
                this.add(Step { value: this.typed(condition), ..Step::named(Kind::Branch, span, "break if") });
            }
        });
        self.within = outer;
    }

    fn store(&mut self, pointer: Value, value: Value, span: Span) {
        let Some(place) = self.place(pointer, span) else { return };
        let step = match self.function.expressions[pointer] {
            Expression::LocalVariable(local)
                if self.function.local_variables.get_span(local) == span && self.declared.insert(local) =>
            {
                return self.declare(local, self.step(Kind::Declare, span, place, value));
            }
            // The copy that a call was given in place of a part comes back.
            _ if !span.is_defined() => self.step(Kind::Update, self.last_call, place, value),
            _ if matches!(self.pointee(pointer), Some(TypeInner::Atomic(_))) => {
                self.step(Kind::Effect, span, place, value)
            }
            Expression::AccessIndex { base, .. } if matches!(self.pointee(base), Some(TypeInner::Vector { .. })) => {
                return self.add_component(self.step(Kind::Assign, span, place, value), base);
            }
            _ => self.step(Kind::Assign, span, place, value),
        };
        self.add(step);
    }

    fn declare(&mut self, local: Handle<LocalVariable>, mut step: Step) {
        let Function { expressions, local_variables, arguments, .. } = &self.function;
        let Some((value, ty)) = &mut step.value else { return };
        *ty = TypeResolution::Handle(local_variables[local].ty);
        // GLSL copies each parameter to a variable.
        if let Expression::FunctionArgument(index) = expressions[*value]
            && (expressions.get_span(*value), &arguments[index as usize].name)
                == (step.span, &local_variables[local].name)
        {
            step.span = Span::UNDEFINED;
        }
        let cells = self.keep(step);
        self.known.declare(local, cells);
    }

    /// The variable that an empty block stands for.
    fn declared_by(&self, block: &Block, span: Span) -> Option<Handle<LocalVariable>> {
        let locals = Some(&self.function.local_variables).filter(|_| block.is_empty())?;
        let mut named = locals.iter().filter(|(_, variable)| variable.name.is_some()).map(|(local, _)| local);
        named.find(|&local| locals.get_span(local) == span)
    }

    /// It is in no loop, so it still has its first value.
    fn declare_unassigned(&mut self, local: Handle<LocalVariable>, span: Span) {
        if !self.declared.insert(local) {
            return;
        }
        let LocalVariable { name, ty, init } = self.function.local_variables[local].clone();
        let value = init.unwrap_or_else(|| self.code().add(Expression::ZeroValue(ty)));
        let step = Step::named(Kind::Declare, span, &name.unwrap_or_default());
        self.add(Step { value: Some((value, TypeResolution::Handle(ty))), ..step });
    }

    /// One that has this value, and went by its operands.
    fn step(&self, kind: Kind, span: Span, place: Place, value: Value) -> Step {
        Step { kind, span, place, value: self.typed(value), sources: vec![value], cells: None }
    }

    fn pointee(&self, pointer: Value) -> Option<TypeInner> {
        let pointee = self.known.ty(pointer)?.inner_with(&self.module.types).pointer_base_type()?;
        Some(pointee.inner_with(&self.module.types).clone())
    }

    fn place(&self, pointer: Value, span: Span) -> Option<Place> {
        Place::of(self.module, &self.function, self.known.types(), pointer, self.shared.lines.letters(span))
    }
}
