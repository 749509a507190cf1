//! Adds to a function the code that writes its steps.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use naga::common::wgsl::TypeContext;
use naga::proc::TypeResolution;
use naga::{
    BinaryOperator as Op, Block, Expression, Function, Handle, LocalVariable, Module, ScalarKind, Span, Statement,
    TypeInner,
};

use super::Recorder;
use super::forms::{self, MAX_NUMBERS};
use super::places::{Lines, Place};
use super::script::{Form, Kind, LONGEST_RUN, Part, RUN_BITS, Script, Site};
use crate::shader::Composed;
use crate::shader::rewrite::code::{Code, Value};
use crate::shader::rewrite::walk;

/// Of an operand, only so many numbers are checked for being finite.
const CHECKED_NUMBERS: u32 = 32;
/// A float whose bits are at least these, without its sign, is an infinity or a NaN.
const INFINITY: u32 = f32::INFINITY.to_bits();

/// Writes the script, one function after another.
pub struct Author<'a> {
    recorder: Recorder,
    lines: Lines<'a>,
    /// The call that GLSL's host makes, and all around it, stands at the name of the function that it calls.
    function_spans: HashSet<Range<usize>>,
    sites: Vec<Site>,
    runs: Vec<Vec<usize>>,
}

impl<'a> Author<'a> {
    pub fn new(recorder: Recorder, source: &'a Composed, module: &Module) -> Self {
        let function_spans =
            module.functions.iter().filter_map(|(handle, _)| module.functions.get_span(handle).to_range()).collect();
        Self { recorder, lines: Lines::new(source), function_spans, sites: Vec::new(), runs: Vec::new() }
    }

    /// Returns a copy that records.
    pub fn instrument(&mut self, module: &Module, handle: Handle<Function>) -> Function {
        let mut function = module.functions[handle].clone();
        let Some(name) = function.name.as_deref().map(Arc::from) else { return function };
        let (types, body) = (walk::types(module, &function), std::mem::take(&mut function.body));
        let mut writer = Writer {
            author: self,
            module,
            handle,
            name,
            types,
            function,
            named: HashSet::new(),
            declared: HashSet::new(),
            run: Vec::new(),
            ends_of_runs: 0,
            within: None,
            last_call: Span::UNDEFINED,
        };
        let body = writer.block(body, Writer::parameters);
        Function { body, ..writer.function }
    }

    pub fn into_script(self) -> Script {
        Script { sites: self.sites.into_iter().map(Arc::new).collect(), runs: self.runs }
    }
}

struct Writer<'w, 'a> {
    author: &'w mut Author<'a>,
    module: &'w Module,
    handle: Handle<Function>,
    name: Arc<str>,
    /// Of the expressions that the function came with.
    types: Vec<TypeResolution>,
    /// Its body is the block that is being written.
    function: Function,
    /// The values that earlier steps have given a name.
    named: HashSet<Value>,
    declared: HashSet<Handle<LocalVariable>>,
    /// Steps whose words have been worked out, and not yet written.
    run: Vec<Pending>,
    ends_of_runs: usize,
    within: Option<usize>,
    last_call: Span,
}

struct Pending {
    site: usize,
    words: Vec<Value>,
    /// The bits of its operands' floats.
    operands: Vec<Value>,
    /// If it assigns a vector's component: the statement, and the pointer to the vector.
    component_of: Option<(Span, Value)>,
}

impl Writer<'_, '_> {
    fn code(&mut self) -> Code<'_> {
        Code::at_end_of(&mut self.function)
    }

    /// The block with its steps, after those that `start` adds.
    fn block(&mut self, block: Block, start: impl FnOnce(&mut Self)) -> Block {
        self.nested(|this| {
            start(this);
            block.span_into_iter().for_each(|(statement, span)| this.statement(statement, span));
        })
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Block {
        let (outer, first) = (std::mem::take(&mut self.function.body), self.author.sites.len());
        write(self);
        self.write_run();
        let end = self.author.sites.len();
        for site in self.author.sites[first..].iter_mut().filter(|site| site.scope_end == 0) {
            site.scope_end = end;
        }
        std::mem::replace(&mut self.function.body, outer)
    }

    fn parameters(&mut self) {
        for (index, argument) in (0..).zip(self.function.arguments.clone()) {
            let (expression, expressions) = (Expression::FunctionArgument(index), &self.function.expressions);
            let written = expressions.iter().find(|(_, known)| **known == expression);
            let span = written.map(|(value, _)| expressions.get_span(value)).filter(Span::is_defined);
            let span = span.unwrap_or(self.module.functions.get_span(self.handle));
            let (value, ty) = (self.code().add(expression), TypeResolution::Handle(argument.ty));
            if let Some(name) = &argument.name {
                self.step(Kind::Parameter, span, Place::named(name), Some((value, ty)), &[]);
            }
        }
    }

    fn statement(&mut self, mut statement: Statement, span: Span) {
        if span.to_range().is_some_and(|bytes| self.author.function_spans.contains(&bytes))
            && !matches!(statement, Statement::Emit(_))
        {
            self.end_run();
            return self.function.body.push(statement, span);
        }
        let keyword = if matches!(statement, Statement::Emit(_)) { "" } else { self.author.lines.keyword(span) };
        let mut changed = Vec::new();
        match &mut statement {
            Statement::Store { pointer, value } => self.store(*pointer, *value, span),
            Statement::Block(block) => match self.declared_by(block, span) {
                Some(local) => self.declare_unassigned(local, span),
                // What is worked out before a block can be used in it, so the run goes on.
                None => *block = self.block(std::mem::take(block), |_| {}),
            },
            Statement::If { condition, accept, reject } => {
                if keyword == "if" {
                    self.step(Kind::Branch, span, Place::named(keyword), self.typed(*condition), &[]);
                }
                self.branch(vec![accept, reject]);
            }
            Statement::Switch { selector, cases } => {
                self.step(Kind::Branch, span, Place::named("switch"), self.typed(*selector), &[]);
                self.branch(cases.iter_mut().map(|case| &mut case.body).collect());
            }
            Statement::Loop { body, continuing, break_if } => self.repeat(body, continuing, *break_if, span),
            Statement::Call { function, arguments, .. } => {
                if let Some(name) = &self.module.functions[*function].name {
                    self.step(Kind::Call, span, Place::named(name), None, arguments);
                }
                self.end_run();
                self.last_call = span;
                changed.extend(arguments.iter().copied().filter(|&argument| self.pointee(argument).is_some()));
            }
            Statement::Return { value } => {
                if keyword == "return" {
                    let typed = value.and_then(|value| self.typed(value));
                    self.step(Kind::Return, span, Place::named(keyword), typed, value.as_slice());
                }
                self.end_run();
            }
            Statement::Break | Statement::Continue => {
                if matches!(keyword, "break" | "continue") {
                    self.step(Kind::Jump, span, Place::named(keyword), None, &[]);
                }
                self.end_run();
            }
            Statement::Kill => {
                self.step(Kind::Discard, span, Place::named("discard"), None, &[]);
                self.end_run();
            }
            Statement::ImageStore { image, coordinate, value, .. } => {
                if let Some((mut place, (_, ty))) = self.place(*image, span).zip(self.typed(*coordinate)) {
                    place.path.push(Part::Texel(forms::form(self.module, &ty, MAX_NUMBERS).words()));
                    place.indices.push(*coordinate);
                    self.step(Kind::Effect, span, place, self.typed(*value), &[*value]);
                }
            }
            Statement::Atomic { .. }
            | Statement::ImageAtomic { .. }
            | Statement::ControlBarrier(_)
            | Statement::MemoryBarrier(_) => drop(self.step(Kind::Effect, span, Place::named(keyword), None, &[])),
            _ => {}
        }
        self.function.body.push(statement, span);
        for pointer in changed {
            if let Some(place) = self.place(pointer, span) {
                self.step(Kind::Update, span, place, self.typed(pointer), &[pointer]);
            }
        }
    }

    /// The blocks of an `if` or a `switch`. Those that the front end made for `&&` seldom end the run.
    fn branch(&mut self, blocks: Vec<&mut Block>) {
        let (run, before) = (std::mem::take(&mut self.run), (self.ends_of_runs, self.author.sites.len()));
        for block in blocks {
            *block = self.block(std::mem::take(block), |_| {});
        }
        self.run = run;
        if before != (self.ends_of_runs, self.author.sites.len()) {
            self.end_run();
        }
    }

    fn repeat(&mut self, body: &mut Block, continuing: &mut Block, break_if: Option<Value>, span: Span) {
        let keyword = self.author.lines.keyword(span);
        let (site, outer) = (self.step(Kind::Loop, span, Place::named(keyword), None, &[]), self.within);
        self.end_run();
        self.within = site.or(outer);
        let is_test = |(statement, span): (&Statement, &Span)| {
            matches!(statement, Statement::If { accept, reject, .. } if accept.is_empty() && matches!(reject[..], [Statement::Break]))
                && self.author.lines.keyword(*span) != "if"
        };
        let start = body.span_iter().position(is_test).map_or(0, |test| test + 1);
        let mut statements = std::mem::take(body).span_into_iter();
        *body = self.nested(|this| {
            statements.by_ref().take(start).for_each(|(statement, span)| this.statement(statement, span));
            this.step(Kind::Turn, span, Place::named(keyword), None, &[]);
            statements.for_each(|(statement, span)| this.statement(statement, span));
        });
        *continuing = self.nested(|this| {
            std::mem::take(continuing).span_into_iter().for_each(|(statement, span)| this.statement(statement, span));
            // GLSL's `do` has turned its condition round.
            if let Some(condition) = break_if.filter(|_| keyword == "loop") {
                let span = this.function.expressions.get_span(condition);
                this.step(Kind::Branch, span, Place::named("break if"), this.typed(condition), &[]);
            }
        });
        self.within = outer;
    }

    fn store(&mut self, pointer: Value, value: Value, span: Span) {
        let Some(place) = self.place(pointer, span) else { return };
        let Function { expressions, local_variables, arguments, .. } = &self.function;
        let mut typed = self.typed(value);
        let (kind, span) = match expressions[pointer] {
            Expression::LocalVariable(local)
                if local_variables.get_span(local) == span && self.declared.insert(local) =>
            {
                // GLSL copies each parameter to a variable.
                if matches!(expressions[value], Expression::FunctionArgument(index)
                    if expressions.get_span(value) == span && arguments[index as usize].name == local_variables[local].name)
                {
                    return;
                }
                typed = Some((value, TypeResolution::Handle(local_variables[local].ty)));
                (Kind::Declare, span)
            }
            // The copy that a call was given in place of a part comes back.
            _ if !span.is_defined() => (Kind::Update, self.last_call),
            _ if matches!(self.pointee(pointer), Some(TypeInner::Atomic(_))) => (Kind::Effect, span),
            _ => (Kind::Assign, span),
        };
        let component_of = match self.function.expressions[pointer] {
            Expression::AccessIndex { base, .. } if matches!(self.pointee(base), Some(TypeInner::Vector { .. })) => {
                Some((span, base))
            }
            _ => None,
        };
        if component_of.is_none() || !self.join_swizzle(component_of, &place, value) {
            self.step(kind, span, place, typed, &[value]);
            self.run.last_mut().into_iter().for_each(|step| step.component_of = component_of);
        }
        if kind == Kind::Declare {
            self.named.insert(value);
        }
    }

    /// An assignment to a swizzle is a store for each component. Returns whether this one went into the last step.
    fn join_swizzle(&mut self, component_of: Option<(Span, Value)>, place: &Place, value: Value) -> bool {
        let Some(mut step) = self.run.pop_if(|step| step.component_of == component_of) else { return false };
        let Site { path, form, type_name, .. } = &mut self.author.sites[step.site];
        let (mut picks, mut spelling) = match path.last() {
            Some(Part::Fixed(index, spelling)) => (vec![*index], spelling.clone()),
            Some(Part::Swizzle(picks, spelling)) => (picks.clone(), spelling.clone()),
            _ => Default::default(),
        };
        let joined = match (place.path.last(), &*form, path.last_mut()) {
            (Some(Part::Fixed(index, letter)), &(Form::Number(kind) | Form::Vector(kind, _)), Some(last))
                if !picks.contains(index) =>
            {
                picks.push(*index);
                spelling.push_str(&letter[1..]);
                let scalar = type_name.split(['<', '>']).nth(1).unwrap_or(type_name);
                (*form, *type_name) =
                    (Form::Vector(kind, picks.len() as u32), format!("vec{}<{scalar}>", picks.len()).into());
                *last = Part::Swizzle(picks, spelling);
                Some(Form::Number(kind))
            }
            _ => None,
        };
        if let Some(form) = &joined {
            forms::words(&mut self.code(), value, form, false, &mut |_, word| step.words.push(word));
            step.operands.extend(self.operands(&[value]));
        }
        self.run.push(step);
        joined.is_some()
    }

    /// The variable that an empty block stands for.
    fn declared_by(&self, block: &Block, span: Span) -> Option<Handle<LocalVariable>> {
        let locals = Some(&self.function.local_variables).filter(|_| block.is_empty())?;
        locals
            .iter()
            .find(|&(local, variable)| variable.name.is_some() && locals.get_span(local) == span)
            .map(|(local, _)| local)
    }

    fn declare_unassigned(&mut self, local: Handle<LocalVariable>, span: Span) {
        let LocalVariable { name, ty, .. } = self.function.local_variables[local].clone();
        let pointer = self.code().add(Expression::LocalVariable(local));
        let ty = TypeResolution::Value(TypeInner::Pointer { base: ty, space: naga::AddressSpace::Function });
        self.step(Kind::Declare, span, Place::named(&name.unwrap_or_default()), Some((pointer, ty)), &[]);
    }

    fn typed(&self, value: Value) -> Option<(Value, TypeResolution)> {
        self.types.get(value.index()).map(|ty| (value, ty.clone()))
    }

    fn pointee(&self, pointer: Value) -> Option<TypeInner> {
        let pointee = self.types.get(pointer.index())?.inner_with(&self.module.types).pointer_base_type()?;
        Some(pointee.inner_with(&self.module.types).clone())
    }

    fn place(&self, pointer: Value, span: Span) -> Option<Place> {
        Place::of(self.module, &self.function, &self.types, pointer, self.author.lines.letters(span))
    }

    /// Adds a step to the run, unless it stands in no file. `sources` are what its value is worked out from.
    fn step(
        &mut self,
        kind: Kind,
        span: Span,
        place: Place,
        value: Option<(Value, TypeResolution)>,
        sources: &[Value],
    ) -> Option<usize> {
        let ((file, line), module) = (self.author.lines.find(span)?, self.module);
        if self.run.len() == LONGEST_RUN {
            self.write_run();
        }
        let (mut words, mut form, mut type_name) = (Vec::new(), Form::None, String::new());
        let indices: Vec<_> = place.indices.iter().filter_map(|&index| self.typed(index)).collect();
        indices.iter().for_each(|index| drop(self.words(index, MAX_NUMBERS, &mut |_, word| words.push(word))));
        if let Some(typed @ (_, ty)) = &value {
            form = self.words(typed, MAX_NUMBERS, &mut |_, word| words.push(word));
            let pointee = ty.inner_with(&module.types).pointer_base_type();
            if form != Form::None {
                type_name = module.to_ctx().type_resolution_to_string(pointee.as_ref().unwrap_or(ty));
            }
        }
        let operands = if form.has_floats() || kind == Kind::Call { self.operands(sources) } else { Vec::new() };
        let index = self.author.sites.len();
        self.author.sites.push(Site {
            index,
            kind,
            file,
            line,
            function: self.name.clone(),
            name: place.name.into(),
            type_name: type_name.into(),
            is_global: place.is_global,
            path: place.path,
            form,
            body: self.handle.index(),
            within: self.within,
            scope_end: 0,
        });
        self.run.push(Pending { site: index, words, operands, component_of: None });
        Some(index)
    }

    fn words(
        &mut self,
        (value, ty): &(Value, TypeResolution),
        room: u32,
        take: &mut dyn FnMut(ScalarKind, Value),
    ) -> Form {
        let form = forms::form(self.module, ty, room);
        let is_pointer = ty.inner_with(&self.module.types).pointer_space().is_some();
        forms::words(&mut self.code(), *value, &form, is_pointer, take);
        form
    }

    fn operands(&mut self, sources: &[Value]) -> Vec<Value> {
        let mut floats = Vec::new();
        for operand in forms::operands(self.module, &self.function, &self.named, sources) {
            if let Some(typed) =
                self.typed(operand).filter(|(_, ty)| forms::form(self.module, ty, CHECKED_NUMBERS).has_floats())
            {
                self.words(&typed, CHECKED_NUMBERS, &mut |kind, word| {
                    floats.extend((kind == ScalarKind::Float).then_some(word))
                });
            }
        }
        floats
    }

    /// Before control goes elsewhere.
    fn end_run(&mut self) {
        self.ends_of_runs += 1;
        self.write_run();
    }

    fn write_run(&mut self) {
        let run = std::mem::take(&mut self.run);
        if run.is_empty() {
            return;
        }
        self.author.runs.push(run.iter().map(|step| step.site).collect());
        let (Recorder { buffer, cursor, limit, .. }, number) = (self.author.recorder, self.author.runs.len() as u32);
        let mut code = self.code();
        let (start, limit) = (code.get(cursor), code.get(limit));
        let has_room = code.binary(start, Op::Less, limit);
        code.when(has_room, |code| {
            let mut first = code.u32(number);
            for (bit, step) in (RUN_BITS..).zip(&run).filter(|(_, step)| !step.operands.is_empty()) {
                let mut largest = code.u32(0);
                for &bits in &step.operands {
                    let size = code.binary_u32(bits, Op::And, u32::MAX >> 1);
                    largest = code.max(largest, size);
                }
                let (is_not_finite, flag, none) =
                    (code.binary_u32(largest, Op::GreaterEqual, INFINITY), code.u32(1 << bit), code.u32(0));
                let flag = code.select(is_not_finite, flag, none);
                first = code.binary(first, Op::InclusiveOr, flag);
            }
            let (buffer, mut index) = (code.pointer(buffer), start);
            let base = code.index(buffer, 1);
            for (value, written) in
                std::iter::once(first).chain(run.iter().flat_map(|step| step.words.clone())).zip(1..)
            {
                let pointer = code.add(Expression::Access { base, index });
                code.push(Statement::Store { pointer, value });
                index = code.binary_u32(start, Op::Add, written);
            }
            code.set(cursor, index);
        });
    }
}
