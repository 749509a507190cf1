//! Where a statement stands in the author's files, and what the author calls the place that it assigns.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use naga::proc::TypeResolution;
use naga::{Expression, Function, Module, Span, TypeInner};

use super::script::Part;
use crate::shader::Composed;
use crate::shader::rewrite::code::Value;
use crate::shader::tokens::tokens;

pub struct Lines<'a> {
    source: &'a Composed,
    /// For each file, where its lines end.
    ends: HashMap<Arc<Path>, Vec<usize>>,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a Composed) -> Self {
        Self { source, ends: HashMap::new() }
    }

    /// None for generated code.
    pub fn find(&mut self, span: Span) -> Option<(Arc<Path>, usize)> {
        let (file, bytes) = self.source.origin(span.to_range()?)?;
        let ends = self.ends.entry(file.path.clone());
        let ends = ends.or_insert_with(|| file.text.match_indices('\n').map(|(at, _)| at).collect());
        Some((file.path.clone(), 1 + ends.partition_point(|&end| end < bytes.start)))
    }

    fn text(&self, span: Span) -> &'a str {
        span.to_range().and_then(|bytes| self.source.text.get(bytes)).unwrap_or_default()
    }

    /// A statement's first word, which tells one that was written from one that the front end made.
    pub fn keyword(&self, span: Span) -> &'a str {
        let mut words = tokens(self.text(span)).filter(|token| !token.is_comment() && token.text != "else");
        words.next().map_or("", |token| token.text)
    }

    /// Those with which an assignment's target names a vector's components.
    pub fn letters(&self, span: Span) -> &'static str {
        let target = self.text(span).split('=').next().unwrap_or_default();
        let accessor =
            target.rsplit_once('.').and_then(|(_, rest)| tokens(rest).next()).map_or("x", |token| token.text);
        let spells_it = |letters: &&str| accessor.chars().all(|letter| letters.contains(letter));
        ["rgba", "stpq"].into_iter().find(spells_it).unwrap_or("xyzw")
    }
}

/// A variable, or a part of one.
#[derive(Default)]
pub struct Place {
    pub name: String,
    pub is_global: bool,
    pub path: Vec<Part>,
    /// Those of the path that are known only when it runs.
    pub indices: Vec<Value>,
}

impl Place {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// None if the variable has no name.
    pub fn of(
        module: &Module,
        function: &Function,
        types: &[TypeResolution],
        pointer: Value,
        letters: &str,
    ) -> Option<Self> {
        let within = |base| Self::of(module, function, types, base, letters);
        Some(match function.expressions[pointer] {
            Expression::LocalVariable(local) => Self::named(function.local_variables[local].name.as_ref()?),
            Expression::FunctionArgument(index) => Self::named(function.arguments[index as usize].name.as_ref()?),
            Expression::GlobalVariable(global) => {
                Self { is_global: true, ..Self::named(module.global_variables[global].name.as_ref()?) }
            }
            Expression::Access { base, index } => {
                let mut place = within(base)?;
                place.path.push(Part::Computed);
                place.indices.push(index);
                place
            }
            Expression::AccessIndex { base, index } => {
                let whole = types.get(base.index())?.inner_with(&module.types).pointer_base_type()?;
                let spelling = match whole.inner_with(&module.types) {
                    TypeInner::Struct { members, .. } => format!(".{}", members.get(index as usize)?.name.as_ref()?),
                    TypeInner::Vector { .. } => format!(".{}", letters.chars().nth(index as usize)?),
                    _ => format!("[{index}]"),
                };
                let mut place = within(base)?;
                place.path.push(Part::Fixed(index, spelling));
                place
            }
            _ => return None,
        })
    }
}
