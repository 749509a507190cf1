//! From files to a validated naga module, with every problem placed in the user's own text.

pub mod directives;
mod glsl;
pub mod highlight;
pub mod hints;
mod include;
mod limits;
pub mod outline;
mod parse_errors;
mod prelude;
pub mod reads;
pub mod rewrite;
pub mod tokens;
pub mod translate;
mod type_errors;

use std::path::Path;

use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{Module, ShaderStage};

pub use self::include::{Composed, included_path};
pub use self::rewrite::walk::{functions as all_functions, statements as visit_statements};
use crate::diagnostic::{Diagnostic, causes};
pub use crate::jobs::on_compiler_stack;
use crate::sources::Reader;

#[derive(Debug)]
pub struct Shader {
    pub source: Composed,
    pub module: Module,
    pub info: ModuleInfo,
    /// It was written for a host that encodes its texture for the display.
    pub paints_linear_light: bool,
}

impl Shader {
    /// Needs a deep stack: see [`on_compiler_stack`].
    pub fn load(reader: &mut Reader, path: &Path) -> Result<Self, Diagnostic> {
        if glsl::is_glsl(path) {
            let (source, module) = glsl::parse(reader, path)?;
            return Self::checked(source, module);
        }
        let mut source = Composed::read(reader, path)?;
        let prelude = prelude::Prelude::of(&source.text);
        if !prelude.text.is_empty() {
            source.push_generated(&prelude.text);
        }
        Ok(Self { paints_linear_light: prelude.is_compute_toy, ..Self::compile(source)? })
    }

    /// The same shader with generated declarations after it.
    pub fn extended(mut self, wgsl: &str) -> Result<Self, Diagnostic> {
        self.source.push_generated(wgsl);
        Self::compile(self.source)
    }

    fn compile(source: Composed) -> Result<Self, Diagnostic> {
        limits::check_text(&source)?;
        let module =
            naga::front::wgsl::parse_str(&source.text).map_err(|error| parse_errors::explain(&error, &source))?;
        Self::checked(source, module)
    }

    fn checked(source: Composed, module: Module) -> Result<Self, Diagnostic> {
        let info = validate(&source, &module, Capabilities::all())?;
        limits::check_module(&source, &module)?;
        Ok(Self { source, module, info, paints_linear_light: false })
    }

    /// The module, at the cost of a second parse if naga has dropped the name of a `let`.
    pub fn with_every_name(&self) -> std::borrow::Cow<'_, Module> {
        use std::borrow::Cow;
        rewrite::separate_aliases(&self.source.text).map_or(Cow::Borrowed(&self.module), Cow::Owned)
    }

    pub fn error(&self, span: naga::Span, message: impl Into<String>) -> Diagnostic {
        self.source.error(span.to_range(), message)
    }

    /// A problem placed at the name of a function or entry point.
    pub fn error_at_function(&self, name: &str, message: impl Into<String>) -> Diagnostic {
        self.error(self.function_name_span(name), message)
    }

    pub fn function_name_span(&self, name: &str) -> naga::Span {
        tokens::declared_at(&self.source.text, "fn", name).map(naga::Span::from).unwrap_or_default()
    }

    /// The entry points of one stage, with their indices in the module.
    pub fn entry_points(&self, stage: ShaderStage) -> impl Iterator<Item = (usize, &naga::EntryPoint)> {
        self.module.entry_points.iter().enumerate().filter(move |(_, entry)| entry.stage == stage)
    }

    /// The value of a module-scope scalar, if it depends on no override.
    pub fn constant_value(&self, expression: naga::Handle<naga::Expression>) -> Option<f64> {
        use naga::{Expression, Literal};
        Some(match self.module.global_expressions[expression] {
            Expression::Literal(Literal::F32(value)) => value.into(),
            Expression::Literal(Literal::F16(value)) => value.into(),
            Expression::Literal(Literal::I32(value)) => value.into(),
            Expression::Literal(Literal::U32(value)) => value.into(),
            Expression::Literal(Literal::Bool(value)) => value.into(),
            Expression::Literal(Literal::AbstractFloat(value) | Literal::F64(value)) => value,
            Expression::Literal(Literal::AbstractInt(value) | Literal::I64(value)) => value as f64,
            Expression::ZeroValue(_) => 0.0,
            Expression::Constant(constant) => self.constant_value(self.module.constants[constant].init)?,
            _ => return None,
        })
    }

    /// The value of a `const` that has no type of its own, which naga leaves out of the module.
    pub fn abstract_constant(&self, name: &str) -> Option<f64> {
        tokens::declared_at(&self.source.text, "const", name)?;
        let mut source = self.source.clone();
        source.push_generated(&format!("const value_of_constant = f64({name});"));
        let probe = Self::compile(source).ok()?;
        let (_, constant) =
            probe.module.constants.iter().find(|(_, c)| c.name.as_deref() == Some("value_of_constant"))?;
        probe.constant_value(constant.init)
    }

    /// A type as WGSL writes it.
    pub fn type_name(&self, ty: naga::Handle<naga::Type>) -> String {
        naga::common::wgsl::TypeContext::type_to_string(&self.module.to_ctx(), ty)
    }
}

/// The values of a module's overrides, looked up by name and keyed as naga wants them.
pub fn override_values(module: &Module, value: impl Fn(&str) -> Option<f64>) -> naga::back::PipelineConstants {
    let entry = |(_, constant): (_, &naga::Override)| {
        let name = constant.name.as_ref()?;
        Some((constant.id.map_or_else(|| name.clone(), |id| id.to_string()), value(name)?))
    };
    module.overrides.iter().filter_map(entry).collect()
}

/// Validates a module whose spans point into `source`.
pub fn validate(source: &Composed, module: &Module, capabilities: Capabilities) -> Result<ModuleInfo, Diagnostic> {
    Validator::new(ValidationFlags::all(), capabilities).validate(module).map_err(|error| {
        // naga goes from the outermost cause and span to the innermost, which is the mistake itself.
        let mut messages = causes(error.as_inner());
        let place = error.spans().filter_map(|(span, _)| span.to_range()).last();
        let mut problem = source.error(place, messages.pop().unwrap_or_default());
        if let (None, ValidationError::EntryPoint { name, .. }) = (&problem.span, error.as_inner()) {
            problem = source.error(tokens::declared_at(&source.text, "fn", name), problem.message);
        }
        problem.hints.extend(messages.into_iter().take(1));
        type_errors::explain(problem, error.as_inner(), module, source.is_glsl)
    })
}

/// One input or output of an entry point.
pub struct Varying<'a> {
    pub name: &'a str,
    pub ty: naga::Handle<naga::Type>,
    pub binding: &'a naga::Binding,
}

impl Varying<'_> {
    pub fn location(&self) -> Option<u32> {
        match self.binding {
            naga::Binding::Location { location, .. } => Some(*location),
            naga::Binding::BuiltIn(_) => None,
        }
    }
}

pub fn inputs<'a>(module: &'a Module, entry: &'a naga::EntryPoint) -> Vec<Varying<'a>> {
    (entry.function.arguments.iter())
        .flat_map(|input| varyings(module, &input.name, input.ty, &input.binding))
        .collect()
}

pub fn outputs<'a>(module: &'a Module, entry: &'a naga::EntryPoint) -> Vec<Varying<'a>> {
    entry.function.result.iter().flat_map(|result| varyings(module, &None, result.ty, &result.binding)).collect()
}

fn varyings<'a>(
    module: &'a Module,
    name: &'a Option<String>,
    ty: naga::Handle<naga::Type>,
    binding: &'a Option<naga::Binding>,
) -> Vec<Varying<'a>> {
    match (binding, &module.types[ty].inner) {
        (Some(binding), _) => vec![Varying { name: name.as_deref().unwrap_or_default(), ty, binding }],
        (None, naga::TypeInner::Struct { members, .. }) => {
            members.iter().flat_map(|member| varyings(module, &member.name, member.ty, &member.binding)).collect()
        }
        _ => Vec::new(),
    }
}
