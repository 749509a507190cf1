//! Finding the variables that can be shown as the picture.

use std::collections::HashMap;

use naga::{Expression, Function, Handle, LocalVariable, Module, ScalarKind, ShaderStage, Span, TypeInner};

use super::code::Value;
use super::walk;

/// A `let` or `var` of scalar or vector type.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub function: String,
    /// Unique in its function: later declarations of `d` are `d#2`, `d#3` and so on.
    pub name: String,
    /// A `var`'s declaration, or a `let`'s value.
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
    #[error("there is no fragment entry point `{0}`")]
    NoEntry(String),
    #[error("no fragment shader has a scalar or vector variable `{name}`{}", list("; the nearest are", near))]
    Unknown { name: String, near: Vec<String> },
    #[error("several functions have a variable `{name}`{}", list("; choose one of", paths))]
    Ambiguous { name: String, paths: Vec<String> },
}

fn list(lead: &str, names: &[String]) -> String {
    if names.is_empty() { String::new() } else { format!("{lead} `{}`", names.join("`, `")) }
}

/// The variables of a fragment entry point, and then of the functions that it calls, each in source order.
pub fn variables(module: &Module, fragment_entry: &str) -> Vec<Variable> {
    let Ok(entry) = entry_index(module, fragment_entry) else {
        return Vec::new();
    };
    declarations(module, entry).into_iter().map(|declaration| declaration.variable).collect()
}

/// The one variable that `NAME` or `FUNCTION.NAME` stands for.
pub fn find<'a>(variables: &'a [Variable], query: &str) -> Result<&'a Variable, ShowError> {
    let spelling = |variable: &Variable| {
        if query.contains('.') { variable.path() } else { variable.name.clone() }
    };
    let paths = |found: Vec<&Variable>| found.into_iter().map(Variable::path).collect::<indexmap::IndexSet<_>>();
    let matches: Vec<_> = variables.iter().filter(|variable| spelling(variable) == query).collect();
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

/// After `let b = a;` naga remembers only the name `b`. This is `source` with each such
/// `let` as a `var`, which keeps both names and every span. `None` if there is nothing to gain.
pub fn separate_aliases(source: &str) -> Option<String> {
    let in_name = |c: char| c == '_' || c.is_alphanumeric();
    let is_name = |text: &str| !text.is_empty() && text.chars().all(in_name);
    let mut separated = source.to_owned();
    for (at, _) in source.match_indices("let") {
        let rest = &source[at + 3..];
        let statement = rest.split_once(';').and_then(|(statement, _)| statement.split_once('='));
        let is_keyword = !source[..at].ends_with(in_name) && rest.starts_with(char::is_whitespace);
        if is_keyword && statement.is_some_and(|(_, value)| is_name(value.trim())) {
            separated.replace_range(at..at + 3, "var");
        }
    }
    (separated != source).then_some(separated)
}

#[derive(Clone, Copy)]
pub(super) enum Storage {
    Let(Value),
    Var(Handle<LocalVariable>),
}

pub(super) struct Declaration {
    pub variable: Variable,
    /// `None` for the entry point itself.
    pub function: Option<Handle<Function>>,
    pub storage: Storage,
}

pub(super) fn entry_index(module: &Module, name: &str) -> Result<usize, ShowError> {
    let mut entries = module.entry_points.iter();
    let index = entries.position(|entry| entry.stage == ShaderStage::Fragment && entry.name == name);
    index.ok_or_else(|| ShowError::NoEntry(name.to_owned()))
}

pub(super) fn declarations(module: &Module, entry: usize) -> Vec<Declaration> {
    let entry = &module.entry_points[entry];
    let mut found = declared_in(module, &entry.function, &entry.name, None);
    for handle in walk::callees(module, &entry.function) {
        let function = &module.functions[handle];
        found.extend(declared_in(module, function, function.name.as_deref().unwrap_or_default(), Some(handle)));
    }
    found
}

fn declared_in(
    module: &Module,
    function: &Function,
    function_name: &str,
    handle: Option<Handle<Function>>,
) -> Vec<Declaration> {
    let context = naga::proc::ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
    let mut types = naga::front::Typifier::new();
    let mut found = Vec::new();
    for (&value, name) in &function.named_expressions {
        // naga also names arguments, and the right-hand side of `_ = …`.
        let is_argument = matches!(function.expressions[value], Expression::FunctionArgument(index)
            if function.arguments[index as usize].name.as_ref() == Some(name));
        if !is_argument && name != "phony" && types.grow(value, &function.expressions, &context).is_ok() {
            let ty = types.get(value, &module.types).clone();
            found.push((name, function.expressions.get_span(value), ty, Storage::Let(value)));
        }
    }
    for (local, variable) in function.local_variables.iter() {
        if let Some(name) = &variable.name {
            let ty = module.types[variable.ty].inner.clone();
            found.push((name, function.local_variables.get_span(local), ty, Storage::Var(local)));
        }
    }
    found.sort_by_key(|(_, span, ..)| span.to_range().map(|range| range.start));

    let mut uses = HashMap::<&str, u32>::new();
    let showable = found.into_iter().filter_map(|(name, span, ty, storage)| {
        let (components, kind) = match ty {
            TypeInner::Scalar(scalar) => (1, scalar.kind),
            TypeInner::Vector { size, scalar } => (size as u8, scalar.kind),
            _ => return None,
        };
        let name = match *uses.entry(name).and_modify(|count| *count += 1).or_insert(1) {
            1 => name.clone(),
            count => format!("{name}#{count}"),
        };
        let variable =
            Variable { function: function_name.to_owned(), name, span, components, kind, stage: ShaderStage::Fragment };
        Some(Declaration { variable, function: handle, storage })
    });
    showable.collect()
}
