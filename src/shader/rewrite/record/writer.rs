//! Writes the script's sites and entries, and the code that works out their words.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use naga::common::wgsl::TypeContext;
use naga::proc::TypeResolution;
use naga::{BinaryOperator as Op, Block, Function, Handle, LocalVariable, Module, ScalarKind, Span};

use super::known::Known;
use super::places::{Lines, Place};
use super::runs::{self, Pending};
use super::script::{Entry, Form, Kind, Part, Script, Site, Word};
use super::{Recorder, forms};
use crate::shader::Composed;
use crate::shader::rewrite::code::{Code, Global, Value};

/// Of an operand, the GPU checks only so many numbers for being finite.
const CHECKED_NUMBERS: usize = 32;

/// Writes the script, one function after another.
pub struct ScriptWriter<'a> {
    recorder: Recorder,
    pub lines: Lines<'a>,
    pub function_spans: HashSet<Range<usize>>,
    pub callees: HashMap<Handle<Function>, Callee>,
    sites: Vec<Site>,
    script: Script,
}

#[derive(Clone)]
pub struct Callee {
    pub cells: Cells,
    /// What it leaves for its caller to write.
    pub left: Option<Arc<[Pending<Global>]>>,
}

/// The first of those through which the host passes a function its arguments, and takes its result.
#[derive(Clone, Copy)]
pub struct Cells {
    pub parameters: usize,
    pub result: usize,
}

impl<'a> ScriptWriter<'a> {
    pub fn new(recorder: Recorder, source: &'a Composed, module: &Module) -> Self {
        let spans = module.functions.iter().filter_map(|(handle, _)| module.functions.get_span(handle).to_range());
        let (callees, sites, script) = Default::default();
        Self { recorder, lines: Lines::new(source), function_spans: spans.collect(), callees, sites, script }
    }

    /// Returns a copy that records. Its callees have come before.
    pub fn instrument(&mut self, module: &mut Module, handle: Handle<Function>) -> Function {
        let mut function = module.functions[handle].clone();
        let Some(name) = function.name.as_deref().map(Arc::from) else { return function };
        let words = |ty| forms::form(module, &TypeResolution::Handle(ty)).words() as usize;
        let cells = Cells {
            parameters: self.allocate(function.arguments.iter().map(|argument| words(argument.ty)).sum()).start,
            result: self.allocate(function.result.as_ref().map_or(0, |result| words(result.ty))).start,
        };
        let (known, body) = (Known::new(module, &function), std::mem::take(&mut function.body));
        let (declared, run, unwritten, ends_of_runs, within, last_call, last_component) = Default::default();
        let mut writer = Writer {
            shared: self,
            module,
            handle,
            name,
            cells,
            function,
            known,
            declared,
            run,
            unwritten,
            ends_of_runs,
            within,
            last_call,
            last_component,
        };
        let body = writer.body(body);
        let (mut function, unwritten) = (Function { body, ..writer.function }, writer.unwritten);
        let left = unwritten.map(|run| runs::leave(module, &mut function, &run).into());
        self.callees.insert(handle, Callee { cells, left });
        function
    }

    fn allocate(&mut self, cells: usize) -> Range<usize> {
        self.script.cells += cells;
        self.script.cells - cells..self.script.cells
    }

    pub fn into_script(self) -> Script {
        Script { sites: self.sites.into_iter().map(Arc::new).collect(), ..self.script }
    }
}

pub struct Writer<'w, 'a> {
    pub shared: &'w mut ScriptWriter<'a>,
    pub module: &'w Module,
    pub handle: Handle<Function>,
    name: Arc<str>,
    pub cells: Cells,
    /// Its body is the block that is being written.
    pub function: Function,
    pub known: Known,
    pub declared: HashSet<Handle<LocalVariable>>,
    pub run: Vec<Pending>,
    pub unwritten: Option<Vec<Pending>>,
    pub ends_of_runs: usize,
    /// The site of the innermost loop.
    pub within: Option<usize>,
    pub last_call: Span,
    /// Of the last assignment to a vector's component: its entry, its statement and the pointer to the vector.
    last_component: Option<(usize, Span, Value)>,
}

/// One that stands in no file has no site, and only passes words on to its `cells`.
pub struct Step {
    pub kind: Kind,
    pub span: Span,
    pub place: Place,
    pub value: Option<(Value, TypeResolution)>,
    /// What the value is worked out from; a call's arguments.
    pub sources: Vec<Value>,
    pub cells: Option<usize>,
}

impl Step {
    pub fn named(kind: Kind, span: Span, name: &str) -> Self {
        Self { kind, span, place: Place::named(name), value: None, sources: Vec::new(), cells: None }
    }
}

/// One of a value's numbers: its kind, where the host gets its word, and the word in the code.
type Number = (ScalarKind, Word, Value);

impl Writer<'_, '_> {
    pub fn code(&mut self) -> Code<'_> {
        Code::at_end_of(&mut self.function)
    }

    /// Then nothing that records calls it.
    pub fn is_entry(&self) -> bool {
        !self.module.functions.get_span(self.handle).is_defined()
    }

    pub fn typed(&self, value: Value) -> Option<(Value, TypeResolution)> {
        self.known.ty(value).map(|ty| (value, ty.clone()))
    }

    /// What `write` adds, as a block and a scope of its own.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Block {
        let (outer, first, known) =
            (std::mem::take(&mut self.function.body), self.shared.sites.len(), self.known.values.len());
        write(self);
        if !self.run.is_empty() {
            self.end_run();
        }
        self.known.values.truncate(known);
        let end = self.shared.sites.len();
        for site in self.shared.sites[first..].iter_mut().filter(|site| site.scope_end == 0) {
            site.scope_end = end;
        }
        std::mem::replace(&mut self.function.body, outer)
    }

    /// Before control goes elsewhere.
    pub fn end_run(&mut self) {
        self.ends_of_runs += 1;
        let (ScriptWriter { recorder, script, .. }, run) = (&mut *self.shared, std::mem::take(&mut self.run));
        recorder.write(&mut Code::at_end_of(&mut self.function), &run, &mut script.runs);
    }

    /// Adds a step to the run, and returns its site.
    pub fn add(&mut self, Step { kind, span, place, value, sources, cells }: Step) -> Option<usize> {
        let at = self.shared.lines.find(span);
        if at.is_none() && cells.is_none() {
            return None;
        }
        let form = value.as_ref().map_or(Form::None, |(_, ty)| forms::form(self.module, ty));
        let arguments = sources.iter().filter(|_| kind == Kind::Call);
        let parts: Vec<_> =
            place.indices.iter().chain(arguments).filter_map(|&part| self.typed(part)).chain(value.clone()).collect();
        let numbers: Vec<_> = parts.iter().flat_map(|part| self.numbers(part)).collect();
        let is_checked = at.is_some() && numbers.iter().any(|(kind, ..)| *kind == ScalarKind::Float);
        let site = at.map(|(file, line)| {
            let (index, module) = (self.shared.sites.len(), self.module);
            let type_name = value.filter(|_| form != Form::None).map(|(_, ty)| {
                let pointee = ty.inner_with(&module.types).pointer_base_type();
                module.to_ctx().type_resolution_to_string(&pointee.unwrap_or(ty))
            });
            self.shared.sites.push(Site {
                index,
                kind,
                file,
                line,
                function: self.name.clone(),
                name: place.name.into(),
                type_name: type_name.unwrap_or_default().into(),
                is_global: place.is_global,
                path: place.path,
                form,
                body: self.handle.index(),
                within: self.within,
                scope_end: 0,
            });
            index
        });
        let entries = &mut self.shared.script.entries;
        self.run.push(Pending { entry: entries.len(), words: Vec::new(), largest: None });
        entries.push(Entry { site, cells, ..Entry::default() });
        self.extend_last(&numbers, if is_checked { &sources } else { &[] });
        site
    }

    /// The same for a value that is used again, whose words the host then keeps. Returns their cells.
    pub fn keep(&mut self, step: Step) -> Range<usize> {
        let Some((value, ty)) = step.value.clone() else { return 0..0 };
        let cells = self.shared.allocate(forms::form(self.module, &ty).words() as usize);
        self.add(Step { cells: Some(cells.start), ..step });
        // An older name's cells outlast this one's scope.
        self.known.values.entry(value).or_insert(cells.clone());
        cells
    }

    /// An assignment to a swizzle is a store for each component of the `vector`, and one step.
    pub fn add_component(&mut self, step: Step, vector: Value) {
        let (span, last) = (step.span, self.run.last().map(|pending| pending.entry));
        let is_same = last.is_some_and(|entry| self.last_component == Some((entry, span, vector)));
        let site = last.filter(|_| is_same).and_then(|entry| self.shared.script.entries[entry].site);
        if let (Some(site), Some(Part::Fixed(index, letter)), Some(value)) = (site, step.place.path.last(), &step.value)
            && self.shared.sites[site].add_component(*index, letter)
        {
            let numbers = self.numbers(value);
            return self.extend_last(&numbers, &step.sources);
        }
        self.add(step);
        self.last_component = self.run.last().map(|pending| (pending.entry, span, vector));
    }

    fn extend_last(&mut self, numbers: &[Number], sources: &[Value]) {
        let Some(mut pending) = self.run.pop() else { return };
        let (mut cells, operands) = (Vec::new(), forms::operands(self.module, &self.function, &self.known, sources));
        for operand in operands.into_iter().filter_map(|operand| self.typed(operand)).collect::<Vec<_>>() {
            let floats = self.numbers(&operand).into_iter().filter(|(kind, ..)| *kind == ScalarKind::Float);
            for (index, (_, word, bits)) in floats.enumerate() {
                match word {
                    Word::Cell(cell) => cells.push(cell),
                    Word::Written if index < CHECKED_NUMBERS => {
                        let mut code = self.code();
                        let size = code.binary_u32(bits, Op::And, u32::MAX >> 1);
                        pending.largest = Some(pending.largest.map_or(size, |largest| code.max(largest, size)));
                    }
                    _ => {}
                }
            }
        }
        pending.words.extend(numbers.iter().filter(|(_, word, _)| *word == Word::Written).map(|&(.., bits)| bits));
        let entry = &mut self.shared.script.entries[pending.entry];
        entry.words.extend(numbers.iter().map(|&(_, word, _)| word));
        entry.operands.extend(cells);
        entry.is_checked = pending.largest.is_some();
        self.run.push(pending);
    }

    /// The code for those that are not written is dropped later, since nothing uses it.
    fn numbers(&mut self, (value, ty): &(Value, TypeResolution)) -> Vec<Number> {
        let (form, mut bits) = (forms::form(self.module, ty), Vec::new());
        let words = self.known.words(self.module, &self.function, *value, &form);
        let is_pointer = ty.inner_with(&self.module.types).pointer_space().is_some();
        forms::words(&mut self.code(), *value, &form, is_pointer, &mut |kind, word| bits.push((kind, word)));
        bits.into_iter().zip(words).map(|((kind, bits), word)| (kind, word, bits)).collect()
    }
}
