//! From files to a validated naga module, with every problem placed in the user's own text.

pub mod directives;
pub mod frontend;
mod further;
pub(crate) mod glsl;
pub mod highlight;
pub mod hints;
mod hlsl;
mod include;
mod interface;
pub mod items;
mod limits;
pub mod lookalikes;
pub mod mistakes;
pub mod naga_mends;
mod other_dialects;
pub mod outline;
pub mod reads;
pub mod rewrite;
mod stages;
pub mod tokens;
pub mod translate;
mod type_errors;
mod wgsl;

use std::path::Path;

use naga::valid::{Capabilities, EntryPointError, ModuleInfo, ValidationError, Validator};
use naga::{Module, ShaderStage};

use self::frontend::{Conventions, Frontend, Parsed, Wanted};
pub(crate) use self::glsl::fold;
use self::hints::HintTable;
pub use self::include::{Composed, included_path};
pub use self::interface::{Varying, buffer_layout, inputs, outputs};
pub use self::rewrite::walk::{functions as all_functions, statements as visit_statements};
use crate::assumption::Assumption;
use crate::diagnostic::{Diagnostic, causes};
use crate::manifest::Manifest;
use crate::sources::Reader;

#[derive(Debug)]
pub struct Shader {
    pub source: Composed,
    pub module: Module,
    pub info: ModuleInfo,
    pub hints: HintTable,
    pub conventions: Conventions,
    /// The passes and resources that its host would give it, until a scene takes them.
    pub manifest: Option<Manifest>,
    pub warnings: Vec<Diagnostic>,
    pub assumptions: Vec<Assumption>,
    frontend: &'static dyn Frontend,
}

impl Shader {
    /// Needs a deep stack: see [`crate::jobs::on_compiler_stack`].
    pub fn load(reader: &mut Reader, path: &Path) -> Result<Self, Diagnostic> {
        Self::load_with(reader, path, Wanted::default())
    }

    pub fn load_with(reader: &mut Reader, path: &Path, wanted: Wanted) -> Result<Self, Diagnostic> {
        let frontend = frontend::of_file(reader, path);
        let parsed = frontend.parse_with(reader, path, wanted).map_err(|problem| {
            other_dialects::name(reader, path).unwrap_or_else(|| further::in_order(lookalikes::blame(problem, reader)))
        })?;
        Self::of(frontend, parsed)
    }

    /// Enough of it for the paths and types of its fields, and much sooner. Its hints may be missing.
    pub fn load_outside_functions(reader: &mut Reader, path: &Path) -> Result<Self, Diagnostic> {
        let frontend = frontend::of_file(reader, path);
        Self::of(frontend, frontend.parse_outside_functions(reader, path)?)
    }

    fn of(frontend: &'static dyn Frontend, parsed: Parsed) -> Result<Self, Diagnostic> {
        let Parsed { source, mut module, hints, conventions, manifest, warnings, assumptions } = parsed;
        let info = check(frontend, &source, &mut module).map_err(further::in_order)?;
        Ok(Self { source, module, info, hints, conventions, manifest, warnings, assumptions, frontend })
    }

    /// The same shader with generated declarations after it.
    pub fn extended(mut self, wgsl: &str) -> Result<Self, Diagnostic> {
        self.source.push_generated(wgsl);
        let mut module = self.frontend.extend(std::mem::take(&mut self.module), &self.source, wgsl)?;
        Ok(Self { info: check(self.frontend, &self.source, &mut module)?, module, ..self })
    }

    /// Validates a module that was made from this shader's.
    pub fn validate(&self, module: &Module, capabilities: Capabilities) -> Result<ModuleInfo, Diagnostic> {
        validate(self.frontend, &self.source, module, capabilities)
    }

    /// The module with a statement for each of its [declarations](rewrite::declarations), which may take a second parse.
    pub fn with_declarations(&self) -> Result<Module, Diagnostic> {
        if self.frontend.keeps_declarations() {
            return Ok(self.module.clone());
        }
        let mut module = rewrite::declarations::parse(&self.source.text, |text| {
            let mut source = self.source.clone();
            source.text = text;
            self.frontend.parse_extended(&source).map_err(|problem| self.source.error(None, problem.message))
        })?;
        check(self.frontend, &self.source, &mut module).map(|_| module)
    }

    pub fn error(&self, span: naga::Span, message: impl Into<String>) -> Diagnostic {
        self.source.error(span.to_range(), message)
    }

    /// A problem placed at the name of a function or entry point.
    pub fn error_at_function(&self, name: &str, message: impl Into<String>) -> Diagnostic {
        self.error(self.function_name_span(name), message)
    }

    pub fn function_name_span(&self, name: &str) -> naga::Span {
        // Outside WGSL, a function's span is its name.
        let functions = &self.module.functions;
        let in_module = || Some(functions.get_span(functions.fetch_if(|own| own.name.as_deref() == Some(name))?));
        tokens::declared_at(&self.source.text, "fn", name).map(naga::Span::from).or_else(in_module).unwrap_or_default()
    }

    /// Puts [`Frontend::how_to_draw`] in place of a problem that speaks WGSL.
    pub fn explain_no_picture(&self, problem: Diagnostic) -> Diagnostic {
        let Some(hint) = self.frontend.how_to_draw() else { return problem };
        Diagnostic { message: "nothing here draws a picture".into(), hints: vec![hint.into()], ..problem }
    }

    /// The entry points of one stage, with their indices in the module.
    pub fn entry_points(&self, stage: ShaderStage) -> impl Iterator<Item = (usize, &naga::EntryPoint)> {
        self.module.entry_points.iter().enumerate().filter(move |(_, entry)| entry.stage == stage)
    }

    /// The value of a module-scope scalar, if it depends on no override.
    pub fn constant_value(&self, expression: naga::Handle<naga::Expression>) -> Option<f64> {
        constant_value(&self.module, expression)
    }

    /// The value of a `const` that has no type of its own, which naga leaves out of the module.
    pub fn abstract_constant(&self, name: &str) -> Option<f64> {
        // Each name in `scene.ron` comes by here, so only what follows a `const` is read.
        let text = &self.source.text;
        let declared = |at: usize| tokens::tokens(&text[at..]).filter(|token| !token.is_comment()).nth(1);
        text.match_indices("const").find(|(at, _)| declared(*at).is_some_and(|token| token.text == name))?;
        let mut source = self.source.clone();
        source.push_generated(&format!("const value_of_constant = f64({name});"));
        let probe = self.frontend.parse_extended(&source).ok()?;
        let (_, constant) = probe.constants.iter().find(|(_, c)| c.name.as_deref() == Some("value_of_constant"))?;
        constant_value(&probe, constant.init)
    }

    /// A type as WGSL writes it.
    pub fn type_name(&self, ty: naga::Handle<naga::Type>) -> String {
        naga::common::wgsl::TypeContext::type_to_string(&self.module.to_ctx(), ty)
    }
}

fn constant_value(module: &Module, expression: naga::Handle<naga::Expression>) -> Option<f64> {
    use naga::{Expression, Literal};
    Some(match module.global_expressions[expression] {
        Expression::Literal(Literal::F32(value)) => value.into(),
        Expression::Literal(Literal::F16(value)) => value.into(),
        Expression::Literal(Literal::I32(value)) => value.into(),
        Expression::Literal(Literal::U32(value)) => value.into(),
        Expression::Literal(Literal::Bool(value)) => value.into(),
        Expression::Literal(Literal::AbstractFloat(value) | Literal::F64(value)) => value,
        Expression::Literal(Literal::AbstractInt(value) | Literal::I64(value)) => value as f64,
        Expression::ZeroValue(_) => 0.0,
        Expression::Constant(constant) => constant_value(module, module.constants[constant].init)?,
        _ => return None,
    })
}

fn check(frontend: &dyn Frontend, source: &Composed, module: &mut Module) -> Result<ModuleInfo, Diagnostic> {
    let refuse = |(span, message): naga_mends::Refusal| source.error(span.to_range(), message);
    let within_limits = limits::check_module(source, module);
    let mut validated = validate(frontend, source, module, Capabilities::all());
    // The limits also bound how many copies of a function the mends make.
    if validated.is_err() && within_limits.is_ok() {
        naga_mends::for_validator(module).map_err(refuse)?;
        validated = further::validate_all(frontend, source, module);
    }
    let info = validated?;
    within_limits.and_then(|()| limits::check_values(source, module, &info))?;
    naga_mends::check_workgroup_use(module, &info).map_err(refuse).map(|()| info)
}

fn validate(
    frontend: &dyn Frontend,
    source: &Composed,
    module: &Module,
    capabilities: Capabilities,
) -> Result<ModuleInfo, Diagnostic> {
    let validated = Validator::new(naga_mends::VALIDATION, capabilities).validate(module);
    validated.map_err(|error| explain_invalid(frontend, source, module, &error))
}

fn explain_invalid(
    frontend: &dyn Frontend,
    source: &Composed,
    module: &Module,
    error: &naga::WithSpan<ValidationError>,
) -> Diagnostic {
    // naga goes from the outermost cause and span to the innermost, which is the mistake itself.
    let mut messages = causes(error.as_inner());
    let place = error.spans().filter_map(|(span, _)| span.to_range()).last();
    let mut problem = source.error(place, messages.pop().unwrap_or_default());
    if let ValidationError::EntryPoint { name, source: EntryPointError::ForbiddenStageOperations, .. } =
        error.as_inner()
        && let Some(entry) = module.entry_points.iter().find(|entry| entry.name == *name)
        && let Some((span, stage)) = stages::forbidden_operation(module, entry)
    {
        let message = match stage {
            ShaderStage::Fragment => format!("this works only in a fragment stage, and `{name}` is not one"),
            _ => format!("this works only in a compute stage, and `{name}` is not one"),
        };
        problem = source.error(span.to_range(), message);
    }
    if let (None, ValidationError::EntryPoint { name, .. }) = (&problem.span, error.as_inner()) {
        problem = source.error(tokens::declared_at(&source.text, "fn", name), problem.message);
    }
    problem.hints.extend(messages.into_iter().take(1));
    type_errors::explain(problem, error.as_inner(), module, frontend)
}
