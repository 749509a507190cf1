//! Finding the variables that can be shown as the picture.

use std::collections::HashMap;

use naga::{EntryPoint, Function, Handle, LocalVariable, Module, ScalarKind, ShaderStage, Span, TypeInner};

use super::walk;

/// A `let` or `var` of scalar or vector type.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub function: String,
    /// Unique in its function: later declarations of `d` are `d#2`, `d#3` and so on.
    pub name: String,
    /// Of its declaration.
    pub span: Span,
    /// 1 for a scalar.
    pub components: u8,
    pub kind: ScalarKind,
    /// A vertex stage's is interpolated across each triangle.
    pub stage: ShaderStage,
}

impl Variable {
    /// `FUNCTION.NAME`.
    pub fn path(&self) -> String {
        format!("{}.{}", self.function, self.name)
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ShowError {
    #[error("no vertex or fragment shader has a scalar or vector variable `{name}`{}", list("; the nearest are", near))]
    Unknown { name: String, near: Vec<String> },
    #[error("several functions have a variable `{name}`{}", list("; choose one of", paths))]
    Ambiguous { name: String, paths: Vec<String> },
}

fn list(lead: &str, names: &[String]) -> String {
    if names.is_empty() { String::new() } else { format!("{lead} `{}`", names.join("`, `")) }
}

/// The variables of an entry point, and then of the functions that it calls, each in source order. A `let` is among them
/// only if the module has a statement for each of its [declarations](super::declarations).
pub fn variables(module: &Module, entry: usize) -> Vec<Variable> {
    declarations(module, entry).into_iter().map(|declaration| declaration.variable).collect()
}

/// The one variable that `NAME` or `FUNCTION.NAME` stands for. A fragment stage's comes before a vertex stage's.
pub fn find<'a>(variables: &'a [Variable], query: &str) -> Result<&'a Variable, ShowError> {
    let spelling = |variable: &Variable| {
        if query.contains('.') { variable.path() } else { variable.name.clone() }
    };
    let paths = |found: Vec<&Variable>| found.into_iter().map(Variable::path).collect::<indexmap::IndexSet<_>>();
    let mut matches: Vec<_> = variables.iter().filter(|variable| spelling(variable) == query).collect();
    let is_fragments = |variable: &&Variable| variable.stage == ShaderStage::Fragment;
    if matches.iter().any(is_fragments) {
        matches.retain(is_fragments);
    }
    let name = query.to_owned();
    let Some(&first) = matches.first() else {
        let mut near: Vec<_> = variables.iter().collect();
        near.sort_by_cached_key(|variable| strsim::damerau_levenshtein(&spelling(variable), query));
        return Err(ShowError::Unknown { name, near: paths(near).into_iter().take(5).collect() });
    };
    match paths(matches) {
        paths if paths.len() == 1 => Ok(first),
        paths => Err(ShowError::Ambiguous { name, paths: paths.into_iter().collect() }),
    }
}

pub(super) struct Declaration {
    pub variable: Variable,
    /// `None` for the entry point itself.
    pub function: Option<Handle<Function>>,
    pub local: Handle<LocalVariable>,
}

pub(super) fn declarations(module: &Module, entry: usize) -> Vec<Declaration> {
    let entry = &module.entry_points[entry];
    let mut found = declared_in(module, entry, None);
    for handle in walk::callees(module, &entry.function) {
        found.extend(declared_in(module, entry, Some(handle)));
    }
    found
}

fn declared_in(module: &Module, entry: &EntryPoint, handle: Option<Handle<Function>>) -> Vec<Declaration> {
    let function = handle.map_or(&entry.function, |handle| &module.functions[handle]);
    let function_name = handle.map_or(Some(&entry.name), |_| function.name.as_ref()).cloned().unwrap_or_default();
    let mut locals: Vec<_> = function.local_variables.iter().collect();
    locals.sort_by_key(|&(local, _)| function.local_variables.get_span(local).to_range().map(|range| range.start));

    let mut uses = HashMap::<&str, u32>::new();
    let showable = locals.into_iter().filter_map(|(local, LocalVariable { name, ty, .. })| {
        let (components, kind) = match module.types[*ty].inner {
            TypeInner::Scalar(scalar) => (1, scalar.kind),
            TypeInner::Vector { size, scalar } => (size as u8, scalar.kind),
            _ => return None,
        };
        let name = name.as_ref()?;
        let name = match *uses.entry(name).and_modify(|count| *count += 1).or_insert(1) {
            1 => name.clone(),
            count => format!("{name}#{count}"),
        };
        let (span, stage) = (function.local_variables.get_span(local), entry.stage);
        let variable = Variable { function: function_name.clone(), name, span, components, kind, stage };
        Some(Declaration { variable, function: handle, local })
    });
    showable.collect()
}
