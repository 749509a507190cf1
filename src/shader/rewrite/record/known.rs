//! Which of a value's words the host has already, so that they need not be written.

use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexMap;
use naga::proc::TypeResolution;
use naga::{Expression, Function, Handle, Literal, LocalVariable, Module};

use super::forms;
use super::script::{Form, Word};
use crate::shader::rewrite::code::Value;
use crate::shader::rewrite::walk;

/// Of one function.
pub struct Known {
    /// Of the expressions that the function came with.
    types: Vec<TypeResolution>,
    /// The cells of the parameters, `let`s and results that are in scope, in order.
    pub values: IndexMap<Value, Range<usize>>,
    /// How many statements may change each variable.
    changes: HashMap<Handle<LocalVariable>, usize>,
    /// The cells of those that only their declaration does.
    variables: HashMap<Handle<LocalVariable>, Range<usize>>,
}

impl Known {
    pub fn new(module: &Module, function: &Function) -> Self {
        let changes = walk::changes(function);
        Self { types: walk::types(module, function), values: IndexMap::new(), changes, variables: HashMap::new() }
    }

    pub fn ty(&self, value: Value) -> Option<&TypeResolution> {
        self.types.get(value.index())
    }

    pub fn types(&self) -> &[TypeResolution] {
        &self.types
    }

    pub fn declare(&mut self, local: Handle<LocalVariable>, cells: Range<usize>) {
        if self.changes.get(&local) == Some(&1) {
            self.variables.insert(local, cells);
        }
    }

    /// One for each word of its form.
    pub fn words(&self, module: &Module, function: &Function, value: Value, form: &Form) -> Vec<Word> {
        let count = form.words() as usize;
        let found = self.find(module, function, value, count).filter(|words| words.len() == count);
        found.unwrap_or_else(|| vec![Word::Written; count])
    }

    fn find(&self, module: &Module, function: &Function, value: Value, count: usize) -> Option<Vec<Word>> {
        let form = |value| self.ty(value).map_or(Form::None, |ty| forms::form(module, ty));
        let of = |value| self.words(module, function, value, &form(value));
        let cells = |cells: &Range<usize>| cells.clone().map(Word::Cell).collect();
        if let Some(known) = self.values.get(&value) {
            return Some(cells(known));
        }
        Some(match function.expressions[value] {
            Expression::Literal(Literal::F32(number)) => vec![Word::Fixed(number.to_bits())],
            Expression::Literal(Literal::I32(number)) => vec![Word::Fixed(number as u32)],
            Expression::Literal(Literal::U32(number)) => vec![Word::Fixed(number)],
            Expression::Literal(Literal::Bool(truth)) => vec![Word::Fixed(truth.into())],
            Expression::ZeroValue(_) => vec![Word::Fixed(0); count],
            Expression::LocalVariable(local) => cells(self.variables.get(&local)?),
            Expression::Load { pointer } => of(pointer),
            Expression::Compose { ref components, .. } => components.iter().flat_map(|&part| of(part)).collect(),
            Expression::Splat { size, value } => of(value).repeat(size as usize),
            Expression::Swizzle { size, vector, pattern } => {
                let whole = of(vector);
                pattern[..size as usize].iter().map(|&pick| whole.get(pick as usize).copied()).collect::<Option<_>>()?
            }
            Expression::AccessIndex { base, index } => of(base).get(form(base).part(index)?)?.to_vec(),
            _ => return None,
        })
    }
}
